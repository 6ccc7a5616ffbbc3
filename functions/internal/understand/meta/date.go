package meta

import (
	"strconv"
	"strings"
	"time"
	"unicode"
)

// token is a run of digits or of letters, in lower case, with the signs that come before it.
type token struct {
	gap, text string
	at        int
	// number is -1 for a word.
	number int
}

type tokens []token

// at returns an empty word past the end.
func (t tokens) at(i int) token {
	if i < len(t) {
		return t[i]
	}
	return token{number: -1}
}

func tokenize(text string, out tokens) tokens {
	isDigit := func(c rune) bool { return '0' <= c && c <= '9' }
	for at := 0; len(out) < cap(out); {
		gap := strings.IndexFunc(text[at:], func(c rune) bool { return isDigit(c) || unicode.IsLetter(c) })
		if gap < 0 {
			break
		}
		rest := text[at+gap:]
		t, within := token{gap: text[at : at+gap], at: at + gap, number: -1}, unicode.IsLetter
		if isDigit(rune(rest[0])) {
			within = isDigit
		}
		size := len(rest) - len(strings.TrimLeftFunc(rest, within))
		t.text, at = strings.ToLower(rest[:size]), at+gap+size
		if isDigit(rune(rest[0])) {
			t.number, _ = strconv.Atoi(t.text[:min(size, 9)]) // nine digits always parse
		}
		if !isFiller(t.text) {
			out = append(out, t)
		}
	}
	return out
}

// isFiller reports whether a word may stand between the parts of a date and its time.
func isFiller(word string) bool {
	switch word {
	case "st", "nd", "rd", "th", "er", "º", "of", "de", "del", "年", "月", "日", "년", "월", "일", "at", "um", "uhr", "à", "las", "pukul":
		return true
	}
	return false
}

// findDate returns the first date in text, as insight.Page.PublishedAt has it, and where it begins.
// It returns "" if there is none, or if the first could be read in two ways.
func findDate(text string) (date string, at int) {
	var room [40]token
	t := tokenize(text[:min(len(text), maxName)], room[:0])
	for i := range t {
		year, month, day, size := dayAt(t, i)
		if size == 0 {
			continue
		}
		midnight := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
		// The first day of 1970 is what a missing timestamp is printed as.
		if year < 1500 || year > 2200 || int(midnight.Month()) != month || midnight.Day() != day || midnight.Unix() == 0 {
			return "", 0
		}
		if clock, zone := clockAt(t, i+size); zone != nil {
			return time.Date(year, time.Month(month), day, 0, 0, clock, 0, zone).Format(time.RFC3339), t[i].at
		}
		return midnight.Format(time.DateOnly), t[i].at
	}
	return "", 0
}

func dateIn(text string) string {
	date, _ := findDate(text)
	return date
}

// dayAt reads a date of size tokens, which is 0 if none is at i. An ambiguous one has no month.
func dayAt(t tokens, i int) (year, month, day, size int) {
	a, b, c := t.at(i), t.at(i+1), t.at(i+2)
	isYear := func(t token) bool { return t.number >= 0 && len(t.text) == 4 }
	isSmall := func(t token) bool { return t.number >= 0 && len(t.text) <= 2 }
	switch {
	case i == 0 && a.number >= 0 && len(a.text) == 8:
		return a.number / 10000, a.number / 100 % 100, a.number % 100, 1
	case isYear(a) && isSmall(b) && isSmall(c) && b.gap == c.gap && b.gap != ":":
		return a.number, b.number, c.number, 3
	case isYear(a) && monthOf(b.text) > 0 && isSmall(c) && !isYear(t.at(i+3)):
		return a.number, monthOf(b.text), c.number, 3
	case !isYear(c):
	case isSmall(a) && monthOf(b.text) > 0:
		return c.number, monthOf(b.text), a.number, 3
	case monthOf(a.text) > 0 && isSmall(b):
		return c.number, monthOf(a.text), b.number, 3
	case !isSmall(a) || !isSmall(b) || b.gap != c.gap || strings.Trim(b.gap, "./- ") != "" || b.gap == " ":
	case b.number > 12:
		return c.number, a.number, b.number, 3
	case a.number > 12 || a.number == b.number || strings.HasPrefix(b.gap, "."): // with points the day comes first
		return c.number, b.number, a.number, 3
	default:
		return c.number, 0, 0, 3
	}
	return 0, 0, 0, 0
}

// clockAt reads a time of day in seconds. The zone is nil unless both are there.
func clockAt(t tokens, i int) (clock int, zone *time.Location) {
	exact := t.at(i).text == "t"
	if exact {
		i++
	}
	hour, minute, second := t.at(i).number, t.at(i+1), 0
	if hour < 0 || hour > 23 || minute.gap != ":" && minute.gap != "." || minute.number < 0 || minute.number > 59 {
		return 0, nil
	}
	if i += 2; t.at(i).gap == ":" && t.at(i).number >= 0 && t.at(i).number < 60 {
		second, exact = t.at(i).number, true
		if i++; t.at(i).gap == "." && t.at(i).number >= 0 {
			i++
		}
	}
	if half := t.at(i).text; half == "am" || half == "pm" || (half == "a" || half == "p") && t.at(i+1).text == "m" {
		if hour %= 12; half[0] == 'p' {
			hour += 12
		}
		i += 3 - len(half)
	}
	clock = hour*3600 + minute.number*60 + second
	hours, isNamed := zoneOf(t.at(i).text)
	if isNamed {
		i++
	}
	// Without seconds or a zone's name, "10:00-11:00" is a span of time.
	if offset, ok := offsetAt(t, i); ok && hours == 0 && (exact || isNamed || strings.HasSuffix(t.at(i).gap, "+")) {
		return clock, time.FixedZone("", offset)
	}
	if isNamed {
		return clock, time.FixedZone("", hours*3600)
	}
	return 0, nil
}

// offsetAt reads "+07:00", "-0500" or "+7" as seconds.
func offsetAt(t tokens, i int) (seconds int, ok bool) {
	first := t.at(i)
	sign, hours, minutes := strings.TrimLeft(first.gap, " "), first.number, 0
	if len(first.text) == 4 {
		hours, minutes = first.number/100, first.number%100
	} else if t.at(i+1).gap == ":" {
		minutes = t.at(i + 1).number
	}
	if seconds = hours*3600 + minutes*60; sign == "-" {
		seconds = -seconds
	}
	return seconds, (sign == "+" || sign == "-") && first.number >= 0 && hours <= 14 && minutes >= 0 && minutes < 60
}
