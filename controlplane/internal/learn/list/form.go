package list

// This file judges whether a value could be of the same column as the examples'.

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trawl/trawl/controlplane/internal/learn/spot"
)

type kind int

const (
	isWords kind = iota
	// isCode is a text with many digits.
	isCode
	isDate
	isAddress
	// isTyped is a number or a boolean.
	isTyped
)

// form is what a value looks like.
type form struct {
	kind kind
	size int
	// pattern is the text with one mark for each run of digits or letters.
	pattern string
	digits  bool
	// file is the type of the file that an address leads to, or "".
	file string
	// ancient is set for a year that other figures were likelier taken for, and loose for a text with a separator at an end.
	ancient, loose bool
}

var isoDay = regexp.MustCompile(`^\d{4}-\d\d-\d\d(?:$|T)`)

func formOf(value any) form {
	if list, ok := value.([]any); ok && len(list) > 0 {
		value = list[0]
	}
	text, ok := value.(string)
	switch {
	case !ok:
		return form{kind: isTyped}
	case isoDay.MatchString(text):
		return form{kind: isDate, ancient: text < "1500"}
	case strings.HasPrefix(text, "http://"), strings.HasPrefix(text, "https://"):
		parts := strings.FieldsFunc(text, func(r rune) bool { return r == '/' || r == '?' })
		f := form{kind: isAddress, pattern: fmt.Sprint(parts[1:max(1, min(3, len(parts)-1))])}
		if path, _, _ := strings.Cut(text, "?"); len(parts) > 2 {
			f.file = strings.ToLower(linkEnd.FindString(path))
		}
		return f
	}
	f := form{size: len(text), loose: strings.Trim(text, ",;") != text}
	var pattern []rune
	digits, letters := 0, 0
	for _, r := range text {
		if unicode.IsDigit(r) {
			r, digits = '0', digits+1
		} else if unicode.IsLetter(r) {
			r, letters = 'a', letters+1
		}
		if len(pattern) == 0 || pattern[len(pattern)-1] != r {
			pattern = append(pattern, r)
		}
	}
	if f.pattern, f.digits = string(pattern), digits > 0; f.digits && 2*digits >= letters {
		f.kind = isCode
	}
	return f
}

// fitness is 0 for no value, at least fits for one that may be of the column, and 1 for one just like an example's.
func fitness(known []form, value any) (best float64) {
	if spot.IsBlank(value) {
		return 0
	}
	f := formOf(value)
	for _, k := range known {
		best = max(best, k.fitness(f))
	}
	return best
}

const (
	fits = 0.6
	// foreign is the fitness of a link to another type of file in another folder.
	foreign = 0.7
)

func (k form) fitness(f form) float64 {
	const ratio, slack, unlike = 4, 40, 0.2
	switch {
	case f.ancient && !k.ancient:
		return fits
	case k.kind == isAddress && f.kind == isAddress && k.file != f.file && k.file != "":
		if k.pattern == f.pattern {
			return 0.92
		}
		return foreign
	case k.kind == f.kind && k.pattern == f.pattern:
		return 1
	case k.kind == isAddress && f.kind == isAddress:
		return 0.9
	case k.kind > isCode || f.kind > isCode, k.kind == isCode && !f.digits:
		return unlike
	case k.kind != f.kind, f.size > ratio*k.size+slack, k.size > ratio*f.size+slack:
		return fits
	case f.pattern == "0/0/0": // another column's date
		return fits
	case f.loose && !k.loose:
		return 0.8
	case k.kind == isCode:
		return 0.94
	case slices.ContainsFunc([]string{"()", "[]"}, func(pair string) bool { // a cut through brackets
		return strings.Count(f.pattern, pair[:1]) != strings.Count(f.pattern, pair[1:])
	}):
		return 0.7
	case k.digits != f.digits:
		return 0.94
	}
	return 1
}

// edges returns what stands before and after a part of a text: a mark, a space, 'a' for more of a word, or 0 for nothing.
func edges(whole, part any) (before, after rune) {
	text, _ := whole.(string)
	cut, _ := part.(string)
	left, right, found := strings.Cut(text, cut)
	if !found || cut == "" {
		return 0, 0
	}
	edge := func(rest string, next func(string) (rune, int)) rune {
		touching, _ := next(rest)
		switch r, _ := next(strings.TrimSpace(rest)); {
		case strings.Trim(rest, " ,;:-–—") == "":
			return 0
		case !unicode.IsLetter(r) && !unicode.IsDigit(r) && touching != r:
			return -r // set apart, a dash is not a hyphen
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			return r
		case touching == r:
			return 'a'
		}
		return ' '
	}
	return edge(left, utf8.DecodeLastRuneInString), edge(right, utf8.DecodeRuneInString)
}

// sequel returns the pattern of what follows a part of a text, from its first word to its third.
func sequel(whole, part any) string {
	const marks = 5
	text, _ := whole.(string)
	cut, _ := part.(string)
	_, rest, _ := strings.Cut(text, cut)
	rest = strings.TrimLeft(rest, " ,;:-–—")
	pattern := []rune(formOf(" " + strings.ReplaceAll(rest[:min(len(rest), 60)], ". ", ".")).pattern)[1:]
	return string(pattern[:min(len(pattern), marks)])
}
