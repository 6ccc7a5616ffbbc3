package fingerprint

import (
	"math"
	"math/bits"
	"unicode"
	"unicode/utf8"
)

// batch holds as many words as a byte can count.
type batch [math.MaxUint8]uint64

// likenessOf also returns the number of words.
func likenessOf(text string) (l Likeness, count int) {
	const empty = math.MaxUint64
	var (
		ones         [64]int
		lowest       [64]uint64
		second, last uint64
		room         batch
	)
	for i := range lowest {
		lowest[i] = empty
	}
	for text != "" {
		var words []uint64
		words, text = room.read(text)
		for i, word := range words {
			word = mix(word)
			// One hash of three words serves all 64 bins: its low bits pick the bin, which keeps the least.
			hash := mix(bits.RotateLeft64(second, 2) ^ bits.RotateLeft64(last, 1) ^ word)
			lowest[hash%64] = min(lowest[hash%64], hash)
			words[i], second, last = word, last, word
		}
		countBits(&ones, words)
		count += len(words)
	}
	for i := range 64 {
		if 2*ones[i] > count {
			l.Sim |= 1 << i
		}
		if lowest[i] != empty { // 0 marks an empty bin
			l.Sketch[i] = byte(1 + lowest[i]>>6%255)
		}
	}
	return l, count
}

// countBits adds how many of a batch's hashes have each bit set.
func countBits(ones *[64]int, hashes []uint64) {
	const everyByte = 0x0101010101010101
	for k := 0; k < 8; k += 4 {
		var a, b, c, d uint64 // a counts bits k, k+8, … in a byte each, b those after them, and so on
		for _, hash := range hashes {
			hash >>= k
			a, b, c, d = a+hash&everyByte, b+hash>>1&everyByte, c+hash>>2&everyByte, d+hash>>3&everyByte
		}
		for lane, sums := range [...]uint64{a, b, c, d} {
			for at := 0; at < 64; at += 8 {
				ones[at+k+lane] += int(sums >> at & 0xff)
			}
		}
	}
}

// read fills the batch with a hash of each word that text starts with, in lower case. In scripts
// without spaces a character is a word.
func (b *batch) read(text string) (words []uint64, rest string) {
	const prime = 0x100000001b3
	var word uint64
	i, n := 0, 0
	for i < len(text) && n < len(b) {
		if c := text[i]; c < utf8.RuneSelf {
			// No branch, as the end of a word cannot be foretold. keep is all ones within a word, and else 0.
			letter := uint64(asciiLetters[c])
			keep := uint64(-int64(letter) >> 63)
			b[n] = word
			n += int((word | -word) &^ keep >> 63)
			word = (word ^ letter) * (prime & keep)
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		letter, alone := letterOf(r)
		if i += size; letter != 0 {
			word = (word ^ uint64(letter)) * prime
		}
		if word != 0 && (letter == 0 || alone) {
			b[n], n, word = word, n+1, 0
		}
	}
	if word != 0 { // only the text's end leaves one, so the batch has room
		b[n], n = word, n+1
	}
	return b[:n], text[i:]
}

// asciiLetters has each letter in lower case and each digit, and 0 for what ends a word.
var asciiLetters = func() (table [utf8.RuneSelf]byte) {
	for _, c := range []byte("0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") {
		table[c] = c | 0x20
	}
	return table
}()

// letterOf is asciiLetters for other characters. It also reports whether one is a word by itself.
func letterOf(r rune) (letter rune, alone bool) {
	const thai = 0x0E00 // the first script without spaces
	switch {
	case 'а' <= r && r <= 'я', 'ء' <= r && r <= 'ي':
		return r, false
	case '一' <= r && r <= '鿿', 'ぁ' <= r && r <= 'ゖ', 'ァ' <= r && r <= 'ヺ':
		return r, true
	case !unicode.IsLetter(r) && !unicode.IsMark(r) && !unicode.IsNumber(r):
		return 0, false
	}
	return unicode.ToLower(r), r >= thai && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// mix is SplitMix64's finaliser.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
