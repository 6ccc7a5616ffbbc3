package date

import (
	"strings"
	"time"
)

// order is a set of the ways to read three numbers.
type order byte

const (
	dayFirst order = 1 << iota
	monthFirst
	yearFirst
)

// day is a day of the calendar, which may be an impossible one.
type day struct{ year, month, day int }

func (d day) midnight() time.Time {
	return time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC)
}

func (d day) exists() bool {
	return d.year >= 1 && 1 <= d.month && d.month <= 12 && d.midnight().Day() == d.day && d.day <= 31
}

// written is a date as a text has it, before anything ambiguous is settled.
type written struct {
	// from and to are its tokens. Only in a date such as "Jul 15 14:30:00 2024" does clockAt differ from to.
	from, to, clockAt int
	day
	// names stands in for the month.
	names     []monthMeaning
	shortYear bool
	// separator is set if the order of numbers is open. They are then held as if the day came first.
	separator string
	// start is the beginning of a range that takes its year, and perhaps its month, from this date.
	start *written
}

// in reads the numbers in one order.
func (w *written) in(o order) day {
	d := w.day
	switch o {
	case monthFirst:
		d.month, d.day = d.day, d.month
	case yearFirst:
		d.year, d.day = d.day, d.year
	default:
	}
	if w.shortYear {
		d.year = fullYear(d.year)
	}
	return d
}

// orders returns those in which the numbers make a day.
func (w *written) orders() (possible order) {
	for _, o := range [...]order{dayFirst, monthFirst, yearFirst} {
		if (o != yearFirst || w.shortYear) && w.in(o).exists() {
			possible |= o
		}
	}
	return possible
}

// usualOrders leaves out the year in front, which with points and slashes is only written where the language asks for it.
func (w *written) usualOrders() order {
	possible := w.orders()
	if w.separator != "-" && possible != yearFirst {
		return possible &^ yearFirst
	}
	return possible
}

// fullYear follows POSIX.
func fullYear(short int) int {
	if short >= 69 {
		return 1900 + short
	}
	return 2000 + short
}

// dateAt reads a date that has a year, a month and a day.
func (t tokens) dateAt(i int) (w written, ok bool) {
	if i >= len(t) || t[i].digits == 0 && (i+1 == len(t) || t[i+1].digits == 0) {
		return w, false
	}
	a, b, c := t[i], t.at(i+1), t.at(i+2)
	w = written{from: i, to: i + 3}
	switch {
	case i == 0 && a.digits == 8:
		w.day, w.to = day{a.number / 10000, a.number / 100 % 100, a.number % 100}, 1
	case b.unit == months && c.isSmall():
		year, known := eraYear(t.at(i-1), a)
		if !known {
			return w, false
		}
		w.day, w.shortYear = day{year, b.number, c.number}, year < 100
	case a.isYear() && b.isSmall() && c.isSmall() && b.sign() == c.sign() && b.sign() != ":" && b.unit == noUnit:
		w.day = day{a.number, b.number, c.number}
	case a.isYear() && c.isSmall() && b.months() != nil && !t.at(i+3).isYear():
		w.day, w.names = day{a.number, 0, c.number}, b.months()
	case a.isSmall() && b.months() != nil && (c.isYear() || t.isShortYear(i+2)) && !t.endsClock(i) && !t.beginsISO(i+2):
		w.day, w.names, w.shortYear = day{c.number, 0, a.number}, b.months(), !c.isYear()
	case b.isSmall() && a.months() != nil && !isAlsoWord(a.word) && !t.beginsISO(i+2):
		w.day, w.names, w.shortYear = day{c.number, 0, b.number}, a.months(), !c.isYear()
		if !c.isYear() && !t.isShortYear(i+2) {
			return t.withYearAfterClock(w)
		}
	case a.isSmall() && b.word == "thang" && c.isSmall() && t.at(i+3).word == "nam" && t.at(i+4).isYear():
		w.day, w.to = day{t.at(i + 4).number, c.number, a.number}, i+5
	case a.isSmall() && b.isSmall() && isSeparator(b.sign()) && b.sign() == c.sign() && (c.isYear() || c.digits == 2 && t.standsAlone(i, i+3)):
		w.day, w.separator, w.shortYear = day{c.number, b.number, a.number}, b.sign(), !c.isYear()
	case a.digits == 2 && b.isSmall() && c.digits == 1 && b.gap == ". " && c.gap == ". " && t.standsAlone(i, i+3): // Korean: "24. 7. 5."
		w.day, w.shortYear = day{a.number, b.number, c.number}, true
	default:
		return w, false
	}
	w.clockAt = w.to
	return w, true
}

func isSeparator(sign string) bool { return sign == "/" || sign == "." || sign == "-" }

// endsClock reports whether a number is the minutes or seconds of a time.
func (t tokens) endsClock(i int) bool { return t.at(i).gap == ":" && t.at(i-1).isSmall() }

// beginsISO reports whether a year is that of a date such as 2024-07-15.
func (t tokens) beginsISO(i int) bool {
	month, day := t.at(i+1), t.at(i+2)
	return t.at(i).isYear() && month.digits == 2 && day.digits == 2 && month.gap == "-" && day.gap == "-"
}

// standsAlone reports whether numbers are no part of a longer chain, such as a telephone number.
func (t tokens) standsAlone(from, to int) bool {
	gap := t.at(from + 1).gap
	return (t.at(from).gap != gap || t.at(from-1).digits == 0) && (t.at(to).gap != gap || t.at(to).digits == 0 || t.endsClock(to+1)) && t.at(to).gap != ":"
}

// isShortYear tells the "24" of "15 Jul 24" from an hour, the end of a range, or a count of something.
func (t tokens) isShortYear(i int) bool {
	year, next := t.at(i), t.at(i+1)
	switch {
	case year.digits != 2 || year.unit != noUnit || next.digits > 0 && (next.gap == ":" || next.gap == "." || next.gap == "/"):
		return false
	case strings.HasSuffix(year.gap, "'"), isSeparator(year.gap) && year.gap == t.at(i-1).gap:
		return true
	case year.led || strings.Trim(year.gap, " .,") != "":
		return false
	}
	return i+1 == len(t) || next.isSmall() && t.at(i+2).gap == ":" && next.sign() != "-"
}

// withYearAfterClock reads "Jul 15 14:30:00 UTC 2024", as C and many programs print it.
func (t tokens) withYearAfterClock(w written) (written, bool) {
	c, ok := t.clockAt(w.from+2, false)
	year := t.at(c.to)
	w.year, w.shortYear, w.clockAt, w.to = year.number, false, w.from+2, c.to+1
	return w, ok && year.isYear()
}

// eras gives the year before the first of each.
var eras = map[string]int{"令和": 2018, "平成": 1988, "昭和": 1925, "大正": 1911, "明治": 1867, "民國": 1911, "民国": 1911}

// eraYear reads the year of an East Asian date, which the name of an era may come before.
func eraYear(before, year token) (int, bool) {
	for name, base := range eras {
		if strings.HasSuffix(year.word, name+"元年") {
			return base + 1, true
		}
		if strings.HasSuffix(before.word, name) && year.unit == years && year.digits <= 3 {
			return base + year.number, true
		}
	}
	return year.number, year.isYear() || year.digits == 2 && year.unit == years
}
