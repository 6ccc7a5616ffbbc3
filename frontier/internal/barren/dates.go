package barren

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trawl/trawl/shared/weburl"
)

// maxCalendarText is more than the grid of a month has, with nothing in it.
const maxCalendarText = 2000

var (
	token       = regexp.MustCompile(`\pL+|\d+`)
	number      = regexp.MustCompile(`\d+`)
	escape      = regexp.MustCompile(`%[[:xdigit:]]{2}`)
	year        = regexp.MustCompile(`^(?:1[6-9]|2[0-4])\d\d$`)
	ordinal     = regexp.MustCompile(`\b(\d\d?)(?:(?:st|nd|rd|th|er)(?: of)?| de)\b`)
	numericDate = regexp.MustCompile(`\b(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d{4}[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d{4})\b`)
	// dateWord matches the name of a month or a day in the commonest languages of the Latin script.
	// Stored prints depend on just these words, so they do not follow the table of package date.
	dateWord = regexp.MustCompile(`^(?:jan(?:uary?|vier|eiro|uari)?|feb(?:ruary?|rero|braio|ruari)?|mar(?:ch|s|zo|ço)?|apr(?:ile?)?|ma[yi]o?|` +
		`jun[eio]*|jul[yio]*|aug(?:ust)?|sep(?:t|tember|tembre|tiembre)?|o[ck]t(?:ober|obre|ubre)?|nov(?:ember|i?embre)?|d[eé][cz](?:ember|embre)?|` +
		`märz|février|avril|juin|juillet|août|enero|abril|agosto|dici?embre|` +
		`(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|` +
		`(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|lunes|martes|miércoles|jueves|viernes|sábado|domingo)$`)
)

// minRun is how many days in a row make a grid.
const minRun = 7

// ownDate is what a URL says of its date.
type ownDate struct {
	years []int
	// parts are the numbers that may be its month, week or day.
	parts []int
}

func dateOf(u weburl.URL) (d ownDate) {
	for _, digits := range number.FindAllString(escape.ReplaceAllString(u.Target(), " "), -1) {
		if n := len(digits); (n == 4 || n == 6 || n == 8) && year.MatchString(digits[:4]) {
			d.years, digits = append(d.years, valueOf(digits[:4])), digits[4:]
		} else if n > 2 {
			continue
		}
		for ; digits != ""; digits = digits[min(2, len(digits)):] {
			d.parts = append(d.parts, valueOf(digits[:min(2, len(digits))]))
		}
	}
	return d
}

// valueOf returns -1 for a word that is no number.
func valueOf(word string) int {
	if n, err := strconv.Atoi(word); err == nil {
		return n
	}
	return -1
}

func (d ownDate) nearYear(n int) bool {
	return slices.ContainsFunc(d.years, func(y int) bool { return y-1 <= n && n <= y+1 })
}

// nearDay reports whether n may be a day within a week of the URL's. Any may, if the URL names none.
func (d ownDate) nearDay(n int) bool {
	return n >= 1 && n <= 31 && (len(d.parts) == 0 || slices.ContainsFunc(d.parts, func(part int) bool {
		apart := max(n-part, part-n)
		return apart <= 7 || apart >= 28-7
	}))
}

// withoutDates returns the words and the figures of u's text, less a grid's days and the dates that u names
// or neighbours. Other numbers stay, since a day's figures may be all that its page is for.
func withoutDates(u weburl.URL, text string) (words, figures string) {
	own := dateOf(u)
	text = numericDate.ReplaceAllStringFunc(strings.ToLower(text), func(date string) string {
		if len(own.years) == 0 || slices.ContainsFunc(number.FindAllString(date, -1), func(n string) bool { return own.nearYear(valueOf(n)) }) {
			return " "
		}
		return date
	})
	tokens := token.FindAllString(ordinal.ReplaceAllString(text, "$1 "), -1)
	dropped := own.mark(tokens)
	markGrid(tokens, dropped)
	var letters, digits strings.Builder
	for i, word := range tokens {
		switch {
		case dropped[i]:
		case isNumber(word):
			digits.WriteString(word + " ")
		default:
			letters.WriteString(word + " ")
		}
	}
	return letters.String(), digits.String()
}

// mark returns which tokens spell out a date near d.
func (d ownDate) mark(tokens []string) []bool {
	dropped := make([]bool, len(tokens))
	drop := func(i int, fits func(int) bool) bool {
		ok := i >= 0 && i < len(tokens) && fits(valueOf(tokens[i]))
		if ok {
			dropped[i] = true
		}
		return ok
	}
	for i, word := range tokens {
		switch {
		case dateWord.MatchString(word):
			dropped[i] = true
			_ = drop(i-1, d.nearDay) || drop(i+1, d.nearDay)
		case len(d.years) == 0 && year.MatchString(word):
			dropped[i] = slices.Contains(dropped[max(i-2, 0):i], true)
		case drop(i, d.nearYear): // in a language that dateWord does not know, only the URL's own numbers are sure
			for _, near := range []int{i - 2, i - 1, i + 2, i + 4} {
				drop(near, func(n int) bool { return slices.Contains(d.parts, n) })
			}
		}
	}
	return dropped
}

// markGrid marks the runs of days, which the names of weekdays do not break.
func markGrid(tokens []string, dropped []bool) {
	var run []int
	last := -1
	for i, word := range tokens {
		n := valueOf(word)
		if n < 0 && dropped[i] {
			continue
		}
		if n != last+1 && (n != 1 || last < 28) {
			run = run[:0]
		}
		if last = n; n < 1 || n > 31 {
			run = run[:0]
			continue
		}
		if run = append(run, i); len(run) >= minRun {
			for _, day := range run[len(run)-minRun:] {
				dropped[day] = true
			}
		}
	}
}
