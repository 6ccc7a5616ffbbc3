package namematch

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var (
	// marks would otherwise decompose into letters, or part a word.
	marks = strings.NewReplacer("™", " ", "®", " ", "℠", " ", "º", " ", "°", " ", "'", "", "’", "", "‘", "", "ʼ", "", "´", "", "`", "")
	// plainLetters are the Latin letters that Unicode does not take apart.
	plainLetters = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ð", "d", "þ", "th", "ı", "i")
	// token is a word, a number, or a plus that ends a name ("S24+").
	token = regexp.MustCompile(`[\pL\pM]+|\d{1,3}(?:,\d{3})+\b|\d+(?:\.\d+)?|\b\+\B`)
)

// fold returns text in lower case and without accents. Outside Latin and Greek, a mark makes
// another letter, and stays.
func fold(text string) string {
	accented := false
	bare := strings.Map(func(r rune) rune {
		if !unicode.Is(unicode.Mn, r) {
			accented = unicode.In(r, unicode.Latin, unicode.Greek)
		} else if accented {
			return -1
		}
		if unicode.Is(unicode.Cf, r) { // such as a soft hyphen
			return -1
		}
		return r
	}, norm.NFKD.String(marks.Replace(text)))
	return plainLetters.Replace(strings.ToLower(bare))
}

// tokens splits folded text.
func tokens(folded string) []string {
	found := token.FindAllString(folded, -1)
	for i, t := range found {
		if t == "+" {
			found[i] = "plus"
		}
	}
	return found
}

// Words returns the words and numbers of a text, in lower case and without accents.
func Words(text string) []string { return tokens(fold(text)) }
