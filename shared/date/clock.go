package date

import (
	"strings"
	"time"
)

// clock is a time of day as written, which may be an impossible one.
type clock struct {
	hour, minute, second, nanos int
	half                        half
	zone                        writtenZone
	// to is the token after it.
	to int
	// exact is set by seconds or ISO's "T", and marked by anything that a bare number would not have.
	exact, marked bool
}

type half byte

const (
	noHalf half = iota
	morning
	afternoon
)

func (c *clock) exists() bool {
	return (c.hour < 24 || c.hour == 24 && c.minute+c.second == 0) && c.minute < 60 && c.second <= 60
}

func (c *clock) sinceMidnight() time.Duration {
	hour := c.hour
	switch {
	case c.half == morning && hour == 12:
		hour = 0
	case c.half == afternoon && hour < 12:
		hour += 12
	}
	// A leap second stays in its minute.
	return time.Duration(hour*3600+c.minute*60+min(c.second, 59))*time.Second + time.Duration(c.nanos)
}

// clockReach is how many words may stand between a date and its time.
const clockReach = 6

// clockOf finds the time that belongs to a date: after it, or else before it.
func (t tokens) clockOf(w *written) (clock, bool) {
	for i := w.clockAt; i <= w.clockAt+clockReach && i < len(t); i++ {
		if _, another := t.dateAt(i); another {
			break
		}
		if c, ok := t.clockAt(i, i == w.clockAt || t[i].led || t[i-1].word == "a"); ok {
			return c, true
		}
	}
	return t.clockBefore(w.from)
}

func (t tokens) clockBefore(end int) (clock, bool) {
	for i := max(0, end-2*clockReach); i < end; i++ {
		if c, ok := t[:end].clockAt(i, false); ok && end-c.to <= clockReach/2 {
			return c, true
		}
	}
	return clock{}, false
}

// clockAt reads a time and its zone. Where one is expected, "14.30" and "14h" count too. Of a span it takes the start.
func (t tokens) clockAt(i int, expected bool) (clock, bool) {
	c, ok := t.bareClockAt(i)
	if !ok {
		return c, false
	}
	c.zone, c.to = t.zoneAt(c.to, c.exact)
	for next := c.to; next <= c.to+1 && !c.zone.isGiven(); next++ {
		before, joined := t.joins(next)
		if end, ok := t.bareClockAt(next); ok && joined && before < c.to && (end.marked || end.minute > 0 || t.at(next+1).gap == ".") {
			if c.half == noHalf && end.half != noHalf && c.hour <= 12 {
				if c.half = end.half; c.hour%12 > end.hour%12 { // "11-1pm"
					c.half = morning + afternoon - end.half
				}
			}
			c.marked = c.marked || end.marked
			c.zone, c.to = t.zoneAt(end.to, false)
			break
		}
	}
	pointed := t.at(i+1).gap == "." && t.at(i+1).digits == 2 && strings.Trim(t[i].gap, " ,.-|@") == ""
	switch {
	case t[i].isSmall() && t[i].unit == hours && t.at(i+1).digits != 2 && c.half == noHalf: // may as well be a duration
		return c, expected || isEastAsianTime(t, i)
	case c.marked:
		return c, true
	case pointed:
		return c, expected && (t[i].led || c.to >= len(t)) || c.zone.hasOffset || zones[c.zone.name] != nil || c.zone.place != nil
	}
	return c, t[i].led && expected && c.to >= len(t)
}

// isEastAsianTime reports whether an hour has its minutes, or comes after a date's day and weekday.
func isEastAsianTime(t tokens, i int) bool {
	return t.at(i+1).unit == minutes || t.at(i-2).unit == days
}

func (t tokens) bareClockAt(i int) (c clock, ok bool) {
	switch t.at(i).word {
	case "noon", "midday", "midi":
		return clock{hour: 12, marked: true, to: i + 1}, true
	case "midnight", "minuit":
		return clock{marked: true, to: i + 1}, true
	case "t":
		i++
		c.exact, c.marked = true, true
	}
	first := t.at(i)
	switch {
	case c.exact && first.digits == 6:
		c.hour, c.minute, c.second = first.number/10000, first.number/100%100, first.number%100
	case c.exact && first.digits == 4:
		c.hour, c.minute = first.number/100, first.number%100
	case t.isCompactClock(i):
		c.hour, c.minute, c.marked = first.number/100, first.number%100, true
		if t.at(i+1).word == "hours" {
			i++
		}
	case first.isSmall() && (first.unit == noUnit || first.unit == hours):
		c.hour, c.half, c.marked = first.number, halfBefore(t.at(i-1).word), c.marked || first.unit == hours
		if m := t.at(i + 1); m.digits == 2 && (m.gap == ":" || m.gap == ".") || m.isSmall() && first.unit == hours && m.sign() == "" {
			i++
			c.minute, c.marked = m.number, c.marked || m.gap == ":" || m.unit == hours
			if s := t.at(i + 1); s.digits == 2 && s.gap == m.gap && s.sign() != "" || s.unit == seconds {
				i++
				c.second, c.exact = s.number, true
			}
		} else if first.unit == hours && m.word == "半" || m.word == "반" {
			i++
			c.minute = 30
		}
	default:
		return c, false
	}
	if f := t.at(i + 1); c.exact && f.digits > 0 && (f.gap == "." || f.gap == ",") {
		i++
		c.nanos = f.number
		for range 9 - min(f.digits, 9) {
			c.nanos *= 10
		}
	}
	c.to = i + 1
	if h, size := t.halfAt(c.to); size > 0 {
		c.half, c.to, c.marked = h, c.to+size, true
	}
	return c, true
}

// isCompactClock reports whether a number is a time with no colon, as in "1430 hrs", "1430Z" and "230pm".
func (t tokens) isCompactClock(i int) bool {
	n, next := t.at(i), t.at(i+1)
	if n.digits != 3 && n.digits != 4 || n.sign() == "+" || t.at(i-1).digits > 0 && !strings.Contains(n.gap, " ") {
		return false
	}
	if _, size := t.halfAt(i + 1); size > 0 {
		return n.number < 1300
	}
	return n.digits == 4 && (n.unit == hours || next.sign() == "" && (next.word == "hours" || zones[next.word] != nil && t.isZoneName(i+1)))
}

// hintsAtTime reports whether what follows a date, from the token at from, looks like a time of day.
func (t tokens) hintsAtTime(from int) bool {
	first, next := t.at(from), t.at(from+1)
	if first.digits > 0 && strings.Trim(first.gap, " ,@") == "" {
		isCompact := first.digits == 3 || first.digits == 4 || first.digits == 6
		if _, another := t.dateAt(from); another {
			return false
		}
		if isCompact && next.word == "" || first.isSmall() && (next.digits == 2 && next.gap != "," || next.word == "h") || zones[next.word] != nil && t.isZoneName(from+1) {
			return true
		}
	}
	for i := from; i <= from+clockReach && i < len(t); i++ {
		if _, another := t.dateAt(i); another {
			break
		}
		if i > from && t[i].digits > 0 && t[i].gap == ":" && t[i-1].digits > 0 ||
			among(t[i].word, "oclock uhr") || t[i].word == "clock" && t.at(i-1).word == "o" || i > from && i == len(t)-1 && among(t[i].word, "am pm") {
			return true
		}
	}
	return false
}

// halfAt reads "pm" and its like, in size tokens.
func (t tokens) halfAt(i int) (h half, size int) {
	if t.at(i).sign() != "" {
		return noHalf, 0
	}
	word, next := t.at(i).word, t.at(i+1)
	switch {
	case word == "am" && !t.at(i).capitals && t.at(i).gap != "" && next.isSmall() && next.gap == " " && strings.HasPrefix(t.at(i+2).gap, "."):
		return noHalf, 0 // German: "12:30 am 15. Juli"
	case word == "am", word == "ص", word == "πμ", word == "утра", word == "midnight":
		return morning, 1
	case word == "pm", word == "م", word == "μμ", word == "вечера", word == "abends", word == "nachmittags", word == "noon":
		return afternoon, 1
	case word == "a" && next.word == "m", word == "π" && next.word == "μ", word == "in" && next.word == "morning":
		return morning, 2
	case word == "p" && next.word == "m", word == "μ" && next.word == "μ", word == "in" && (next.word == "afternoon" || next.word == "evening"),
		(word == "la" || word == "da") && next.word == "tarde", word == "du" && next.word == "soir":
		return afternoon, 2
	case (word == "la" && next.word == "noche" || word == "da" && next.word == "noite") && t.at(i-1).number != 12 && t.at(i-2).number != 12:
		return afternoon, 2
	}
	return noHalf, 0
}

// halfBefore reads the half of the day where it comes before the hour.
func halfBefore(word string) half {
	if isASCII(word) {
		return noHalf
	}
	for _, name := range [...]string{"午前", "上午", "凌晨", "早上", "오전"} {
		if strings.HasSuffix(word, name) {
			return morning
		}
	}
	for _, name := range [...]string{"午後", "下午", "晚上", "오후"} {
		if strings.HasSuffix(word, name) {
			return afternoon
		}
	}
	return noHalf
}
