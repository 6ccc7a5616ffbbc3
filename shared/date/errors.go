package date

import (
	"errors"
	"slices"
)

var (
	errNoDate      = errors.New("no date found")
	errNoYear      = errors.New("the date has no year")
	errNoDay       = errors.New("the date has no day")
	errAge         = errors.New("an age, not a date")
	errImpossible  = errors.New("no such date")
	errNoSuchTime  = errors.New("no such time of day")
	errOrder       = errors.New("the order of day, month and year is ambiguous; set locale or format")
	errMixedOrders = errors.New("the page writes day and month in both orders; set locale or format")
	errMonth       = errors.New("the month's name means different months in different languages; set locale")
	errBuddhist    = errors.New("the year may be a Buddhist one; set locale")
	errCalendar    = errors.New("the year may be in another calendar")
	errZone        = errors.New("the time zone's abbreviation is ambiguous; set timezone or locale")
	errUnknownZone = errors.New("the time zone's abbreviation is not known; set timezone to its zone")
	errZoneName    = errors.New("the time zone's name is not known; cut it off with regex, and set timezone")
	errUnreadTime  = errors.New("the time of day cannot be read; set format")
	errSkipped     = errors.New("the clocks skip that time in the time zone")
	errRepeated    = errors.New("the clocks show that time twice in the time zone")
)

// whatIsMissing explains a text with no whole date.
func (t tokens) whatIsMissing() error {
	if slices.ContainsFunc(t, func(word token) bool { return isAgeWord(word.word) }) {
		return errAge
	}
	for i, part := range t {
		before, after := t.at(i-1), t.at(i+1)
		switch {
		case part.months() == nil && part.unit != months:
		case before.isYear() || after.isYear():
			return errNoDay
		case before.isSmall() || after.isSmall():
			return errNoYear
		}
	}
	return errNoDate
}

func isAgeWord(word string) bool {
	switch word {
	case "ago", "today", "yesterday", "tomorrow", "vor", "heute", "gestern", "hace", "hoy", "ayer", "hier", "geleden", "lalu", "temu", "sedan", "назад", "前", "전":
		return true
	}
	return false
}
