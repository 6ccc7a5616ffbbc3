package fingerprint

import (
	"iter"
	"math"
	"math/bits"
	"unicode"
	"unicode/utf8"
)

// likenessOf also returns the number of words.
func likenessOf(text string) (l Likeness, count int) {
	var (
		ones   [64]int
		lanes  [8]uint64 // lane k counts bits k, k+8, … of the hashes, a byte for each
		lowest [64]uint64
		run    [2]uint64
	)
	flush := func() {
		for bit := range ones {
			ones[bit] += int(lanes[bit%8] >> (bit / 8 * 8) & 0xff)
		}
		lanes = [8]uint64{}
	}
	for word := range words(text) {
		for k := range lanes {
			lanes[k] += word >> k & 0x0101010101010101
		}
		if count++; count%math.MaxUint8 == 0 {
			flush()
		}
		// One hash serves all 64 bins: its low bits pick the bin, which keeps the least.
		hash := mix(bits.RotateLeft64(run[0], 2) ^ bits.RotateLeft64(run[1], 1) ^ word)
		if bin := hash % 64; lowest[bin] == 0 || hash < lowest[bin] {
			lowest[bin] = hash
		}
		run = [2]uint64{run[1], word}
	}
	flush()
	for i := range 64 {
		if 2*ones[i] > count {
			l.Sim |= 1 << i
		}
		if lowest[i] != 0 { // 0 marks an empty bin
			l.Sketch[i] = byte(1 + lowest[i]>>6%255)
		}
	}
	return l, count
}

// words yields a hash of each word, in lower case. In scripts without spaces a character is a word.
func words(text string) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		var word uint64
		for _, r := range text {
			var inWord, alone bool
			if r < utf8.RuneSelf {
				if inWord = r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z'; inWord {
					r |= 0x20
				}
			} else if inWord = unicode.In(r, unicode.L, unicode.M, unicode.N); inWord {
				r, alone = unicode.ToLower(r), unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
			}
			if inWord {
				word = (word ^ uint64(r)) * 0x100000001b3
			}
			if word != 0 && (!inWord || alone) {
				if !yield(mix(word)) {
					return
				}
				word = 0
			}
		}
		if word != 0 {
			yield(mix(word))
		}
	}
}

// mix is SplitMix64's finaliser.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
