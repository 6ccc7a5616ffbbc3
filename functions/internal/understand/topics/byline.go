package topics

import (
	"strings"
	"unicode/utf8"
)

// mostCredits is how often a text may name its author and not be about them.
const mostCredits = 3

// Unsigned returns as much of text as Of reads, without the names of its authors, which commas part.
func Unsigned(text, authors string) string {
	text = start(text, maxText)
	for name := range strings.SplitSeq(authors, ", ") {
		if name != "" && strings.Count(text, name) <= mostCredits {
			text = without(without(text, name), strings.ToUpper(name))
		}
	}
	return text
}

// without puts a line break for each use of name that is no part of a longer word.
func without(text, name string) string {
	before, after, found := strings.Cut(text, name)
	if !found {
		return text
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	if isWordRune(last) || isWordRune(next) {
		return before + name + without(after, name)
	}
	return before + "\n" + without(after, name)
}
