package date

import (
	"strings"
	"time"
	"unicode"
)

// Find returns the first date in a short text and where it begins, knowing nothing else about the page.
// The date is in RFC 3339 if it has a time and a sure zone, and like 2024-07-15 otherwise.
// It is "" if there is none with a four-digit year, or if the first could be read in two ways.
func Find(text string) (date string, at int) {
	if !strings.ContainsFunc(text, unicode.IsDigit) {
		return "", 0
	}
	var room [40]token
	t := tokenize(text, room[:0], len(room))
	for i := range t {
		w, ok := t.dateAt(i)
		if !ok || w.shortYear || w.names != nil && isAlsoWord(t[i+1].word) && !t[i+1].led {
			continue
		}
		var r Reader
		d, err := r.settle(&w)
		// The first day of 1970 is what a missing timestamp is printed as.
		if err != nil || d.year < 1500 || d.year > 2200 || d == (day{1970, 1, 1}) {
			return "", 0
		}
		if t.at(w.clockAt).word == "a" { // "à 10:15"
			w.clockAt++
		}
		if c, ok := t.clockAt(w.clockAt, true); ok && c.exists() {
			if zone := c.zone.sure(); zone != nil {
				if instants := instantsAt(d.midnight().Add(c.sinceMidnight()), zone); len(instants) == 1 {
					return instants[0].Format(time.RFC3339), t[i].at
				}
			}
		}
		return d.midnight().Format(time.DateOnly), t[i].at
	}
	return "", 0
}
