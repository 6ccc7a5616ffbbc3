// Package naming turns headers, labels, keys and class names into the names of fields.
package naming

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	maxWords   = 5
	maxLetters = 40
)

var signs = strings.NewReplacer("#", " number ", "№", " number ", "%", " percent ", "&", " and ", "(s)", "s", "'", "", "’", "", "\u00ad", "")

// Name returns words in snake_case, or "" if they have no letter or digit. Latin letters lose their
// accents, and other scripts keep theirs.
func Name(words string) string {
	var name []string
	size := 0
	for _, word := range Words(signs.Replace(words)) {
		letters := []rune(word)
		if size += len(letters); len(name) == maxWords || len(name) > 0 && size > maxLetters {
			break
		}
		name = append(name, string(letters[:min(len(letters), maxLetters)]))
	}
	return strings.Join(name, "_")
}

// Words returns the words of a text in lower case. A capital starts one, as in "unitPrice" and "HTMLBody".
func Words(text string) (words []string) {
	letters := []rune(norm.NFD.String(text))
	var word []rune
	end := func() {
		if len(word) > 0 {
			words, word = append(words, norm.NFC.String(string(word))), word[:0]
		}
	}
	for i, r := range letters {
		switch {
		case unicode.IsMark(r):
			if len(word) > 0 && !unicode.Is(unicode.Latin, word[len(word)-1]) {
				word = append(word, r)
			}
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			if startsWord(letters, i) {
				end()
			}
			word = append(word, unicode.ToLower(r))
		default:
			end()
		}
	}
	end()
	return words
}

func startsWord(letters []rune, i int) bool {
	if i == 0 || !unicode.IsUpper(letters[i]) {
		return false
	}
	// One small letter after capitals is a plural, as in "URLs".
	goesOn := i+2 < len(letters) && unicode.IsLower(letters[i+1]) && unicode.IsLower(letters[i+2])
	return unicode.IsLower(letters[i-1]) || unicode.IsUpper(letters[i-1]) && goesOn
}

// Taken is the names that a step has so far.
type Taken map[string]bool

// Claim takes the first of the choices that is free, or else the first with a number after it.
// Blank choices are passed over, and with no other the name is "text".
func (t Taken) Claim(choices ...string) string {
	stem := ""
	for _, name := range choices {
		if name != "" && !t[name] {
			t[name] = true
			return name
		} else if stem == "" {
			stem = name
		}
	}
	if stem == "" {
		return t.Claim("text")
	}
	for n := 2; ; n++ {
		if name := stem + "_" + strconv.Itoa(n); !t[name] {
			return t.Claim(name)
		}
	}
}
