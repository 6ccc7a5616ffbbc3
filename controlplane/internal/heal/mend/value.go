package mend

// This file compares values.

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/trawl/trawl/shared/weburl"
)

// mark is a value without its white space, which new markup moves. It is "" for no value.
func mark(value any) string {
	var parts []string
	switch value := value.(type) {
	case nil:
	case string:
		if isAddress(value) {
			if u, err := weburl.Parse(value); err == nil {
				return u.Canonical()
			}
		}
		return squeeze(value)
	case []any:
		for _, one := range value {
			if m := mark(one); m != "" {
				parts = append(parts, m)
			}
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if m := mark(value[name]); m != "" {
				parts = append(parts, name+"="+m)
			}
		}
	default:
		return fmt.Sprint(value)
	}
	return strings.Join(parts, "\x00")
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

func isAddress(text string) bool {
	return (strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")) && !strings.Contains(text, " ")
}

// first returns a value, or that with which a list starts.
func first(value any) any {
	if list, ok := value.([]any); ok {
		if i := slices.IndexFunc(list, func(one any) bool { return mark(one) != "" }); i >= 0 {
			return list[i]
		}
		return nil
	}
	return value
}

// form is what a value keeps when it changes in the ordinary way, as a price that moves does.
type form string

const (
	formNumber, formTruth, formDate, formLink form = "number", "truth", "date", "link"
	formFigure, formWords, formProse          form = "figure", "words", "prose"
)

var isoDate = regexp.MustCompile(`^\d{4}-\d\d-\d\d(T|$)`)

func formOf(value any) form {
	const longestPhrase = 150
	switch value := first(value).(type) {
	case json.Number:
		return formNumber
	case bool:
		return formTruth
	case map[string]any: // one that has lost a part has another form
		return form(strings.Join(slices.DeleteFunc(slices.Sorted(maps.Keys(value)), func(name string) bool { return mark(value[name]) == "" }), ","))
	case string:
		switch {
		case isAddress(value):
			return formLink
		case isoDate.MatchString(value):
			return formDate
		case len([]rune(value)) > longestPhrase:
			return formProse
		case 2*countRunes(value, unicode.IsDigit) >= countRunes(value, unicode.IsLetter):
			return formFigure
		}
		return formWords
	}
	return ""
}

func (f form) isQuantity() bool {
	return f == formNumber || f == formFigure || f == formDate || f == formTruth
}

func countRunes(text string, is func(rune) bool) (n int) {
	for _, r := range text {
		if is(r) {
			n++
		}
	}
	return n
}
