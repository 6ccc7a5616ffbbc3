package product

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trawl/trawl/shared/number"
)

// isLetter leaves out the scripts that have no case, since most of them set no space between words.
func isLetter(c rune) bool { return unicode.IsLower(c) || unicode.IsUpper(c) }

// joins reports whether two texts meet within a word.
func joins(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return isLetter(last) && isLetter(next)
}

// indexWord is strings.Index for a word or a phrase that is no part of a longer word.
func indexWord(text, word string) int {
	for from := 0; ; {
		i := strings.Index(text[from:], word)
		if i < 0 {
			return -1
		}
		at := from + i
		if from = at + len(word); !joins(text[:at], word) && !joins(word, text[from:]) {
			return at
		}
	}
}

func hasAnyWord(text string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return indexWord(text, phrase) >= 0 })
}

func startsWithAny(text string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool {
		return strings.HasPrefix(text, phrase) && !joins(phrase, text[len(phrase):])
	})
}

// folded returns text as the lists of phrases have it.
func folded(text string) string {
	return strings.Map(func(c rune) rune {
		switch c {
		case '\u00a0', seam:
			return ' '
		case '’':
			return '\''
		}
		return unicode.ToLower(c)
	}, text)
}

// endsWithAny compares only the ASCII letters of name, in any case.
func endsWithAny(name string, suffixes ...string) bool {
	var room [maxCode]byte
	letters := room[:0]
	for _, c := range []byte(name[max(0, len(name)-len(room)):]) {
		if c|0x20-'a' < 26 {
			letters = append(letters, c|0x20)
		}
	}
	for _, ending := range suffixes {
		if len(letters) >= len(ending) && string(letters[len(letters)-len(ending):]) == ending {
			return true
		}
	}
	return false
}

func isDigit(c byte) bool { return c-'0' < 10 }

func digits(text string) int { return len(text) - len(strings.TrimLeft(text, "0123456789")) }

func trimGapLeft(text string) string  { return strings.TrimLeft(text, number.Gaps) }
func trimGapRight(text string) string { return strings.TrimRight(text, number.Gaps) }
