package fingerprint

import (
	"math/bits"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func plainLetter(r rune) (letter rune, alone bool) {
	if !unicode.In(r, unicode.L, unicode.M, unicode.N) {
		return 0, false
	}
	return unicode.ToLower(r), unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// plainLikeness is the definition of a stored likeness, written with no thought of speed.
func plainLikeness(text string) (l Likeness, count int) {
	words := []uint64{0, 0}
	var word uint64
	for _, r := range text + " " {
		letter, alone := plainLetter(r)
		if letter != 0 {
			word = (word ^ uint64(letter)) * 0x100000001b3
		}
		if word != 0 && (letter == 0 || alone) {
			words, word = append(words, mix(word)), 0
		}
	}
	count = len(words) - 2
	for i := range uint64(64) {
		var ones, lowest uint64
		for at, word := range words[2:] {
			ones += word >> i & 1
			hash := mix(bits.RotateLeft64(words[at], 2) ^ bits.RotateLeft64(words[at+1], 1) ^ word)
			if hash%64 == i && (lowest == 0 || hash < lowest) {
				lowest = hash
			}
		}
		if 2*int(ones) > count {
			l.Sim |= 1 << i
		}
		if lowest != 0 {
			l.Sketch[i] = byte(1 + lowest>>6%255)
		}
	}
	return l, count
}

func TestLikenessKeepsToItsDefinition(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		part := rapid.OneOf(rapid.String(), rapid.StringMatching(`[a-cA-C0-9 .é語]{0,12}`), rapid.Just("\xff"))
		text := strings.Repeat(strings.Join(rapid.SliceOf(part).Draw(t, "parts"), ""), rapid.IntRange(1, 300).Draw(t, "times"))
		want, wantCount := plainLikeness(text)
		got, count := likenessOf(text)
		require.Equal(t, want, got)
		require.Equal(t, wantCount, count)
	})
}

func TestEveryCharacterIsReadAsUnicodeSays(t *testing.T) {
	t.Parallel()
	for r := rune(utf8.RuneSelf); r <= 0x1FFFF; r++ {
		want, wantAlone := plainLetter(r)
		if got, alone := letterOf(r); got != want || alone != wantAlone {
			t.Fatalf("%U is read as %U, alone: %t", r, got, alone)
		}
	}
}
