// Package date reads dates and times as pages write them, in many languages. It never guesses: what is ambiguous,
// and is settled by nothing that is known of the field or the page, is an error. It does no I/O and never asks
// what time it is, and its work is linear in the text.
package date

import (
	"cmp"
	"strconv"
	"strings"
	"time"
)

// Settings is what is known of a field and its page.
type Settings struct {
	Locale, Format string
	// Zone is nil if the field names none.
	Zone *time.Location
	// PageLanguage is like "de" or "en-GB", or "".
	PageLanguage string
	// Machine says that the texts come from JSON, XML or an attribute, where Unix seconds or milliseconds
	// and /Date(…)/ may stand.
	Machine bool
}

// Reader reads the texts of one field on one page. Its errors are short phrases for users, without the text.
type Reader struct {
	settings    Settings
	own, others []string
	format      *format
	formatErr   error
	hints       [sources]*hints
}

// NewReader returns a reader for one goroutine. own is all of the field's texts on the page, and others the
// page's other dates. They are read only when a text is ambiguous.
func NewReader(s Settings, own, others []string) *Reader {
	r := &Reader{settings: s, own: own, others: others}
	if s.Format != "" {
		r.format, r.formatErr = cachedFormat(s.Format)
	}
	return r
}

// Date returns the first date in text, like 2024-07-15. With a Zone, an instant gives its day in that zone.
func (r *Reader) Date(text string) (string, error) {
	m, err := r.read(text)
	if err != nil {
		return "", err
	}
	if r.settings.Zone == nil || !m.clock.zone.isGiven() {
		return m.day.midnight().Format(time.DateOnly), nil
	}
	instant, err := r.instant(&m)
	if err != nil {
		return "", err
	}
	return formatTime(instant.In(r.settings.Zone), time.DateOnly)
}

// DateTime returns the first date in text and its time in RFC 3339, with the text's own offset or else Zone's.
// With neither it has no offset, like 2024-07-15T14:30:00. A date alone is the start of its day.
func (r *Reader) DateTime(text string) (string, error) {
	m, err := r.read(text)
	switch {
	case err != nil:
		return "", err
	case m.hasUnreadTime:
		return "", errUnreadTime
	case !m.clock.exists():
		return "", errNoSuchTime
	case r.settings.Zone == nil && !m.clock.zone.isGiven():
		return formatTime(m.wall(), "2006-01-02T15:04:05.999999999")
	}
	instant, err := r.instant(&m)
	if err != nil {
		return "", err
	}
	return formatTime(instant, time.RFC3339Nano)
}

func formatTime(t time.Time, layout string) (string, error) {
	if t.Year() < 1 || t.Year() > 9999 {
		return "", errImpossible
	}
	return t.Format(layout), nil
}

// moment is a settled day, with its time as written.
type moment struct {
	day   day
	clock clock
	timed bool
	// hasUnreadTime is set if something like a time follows the date, so that midnight would be wrong.
	hasUnreadTime bool
	// inFeed is set for what a program wrote in the manner of RFC 822.
	inFeed bool
}

func (m *moment) wall() time.Time { return m.day.midnight().Add(m.clock.sinceMidnight()) }

func (r *Reader) read(text string) (m moment, err error) {
	if r.formatErr != nil {
		return m, r.formatErr
	}
	text = strings.TrimSpace(text)
	if r.format != nil {
		if match, ok := r.format.match(text); ok {
			return r.readFormatted(match)
		}
	}
	if r.settings.Machine {
		if instant, zone, ok := machineTime(text); ok {
			return r.momentOf(instant, zone)
		}
	}
	var room [24]token
	t := tokenize(spaced(withoutEra(text)), room[:0], len(text))
	w, ok := t.firstOfRange()
	if !ok {
		return m, t.whatIsMissing()
	}
	m.clock, m.timed = t.clockOf(&w)
	if !m.timed {
		m.clock, m.hasUnreadTime = clock{}, t.hintsAtTime(w.clockAt)
	}
	m.inFeed = r.settings.Machine && w.names != nil && t[w.from].isSmall() && m.clock.to == len(t)
	m.day, err = r.settle(&w)
	return m, err
}

func (r *Reader) readFormatted(match formatted) (m moment, err error) {
	if count := match.parts["s"]; count != "" {
		seconds, err := strconv.ParseInt(count, 10, 38) // which ends in the year 6325
		if err != nil {
			return m, errImpossible
		}
		return r.momentOf(time.Unix(seconds, 0), nil)
	}
	var w written
	w, m.clock, m.timed = match.read()
	m.day, err = r.settle(&w)
	return m, err
}

// momentOf shows an instant in its own zone, or else in the field's, or else in UTC.
func (r *Reader) momentOf(instant time.Time, zone *time.Location) (moment, error) {
	t := instant.In(cmp.Or(zone, r.settings.Zone, time.UTC))
	_, offset := t.Zone()
	m := moment{day: day{t.Year(), int(t.Month()), t.Day()}, timed: true, clock: clock{
		hour: t.Hour(), minute: t.Minute(), second: t.Second(), nanos: t.Nanosecond(), zone: writtenZone{offset: offset, hasOffset: true},
	}}
	if !m.day.exists() {
		return m, errImpossible
	}
	return m, nil
}

// instant needs a zone, from the text or the settings.
func (r *Reader) instant(m *moment) (instant time.Time, err error) {
	zone := r.settings.Zone
	switch {
	case !m.timed:
		return startOfDay(m.day, zone), nil
	case !m.clock.exists():
		return instant, errNoSuchTime
	case m.clock.zone.isGiven():
		if zone, err = r.zoneOf(m); err != nil {
			return instant, err
		}
	}
	switch instants := instantsAt(m.wall(), zone); len(instants) {
	case 0:
		return instant, errSkipped
	case 1:
		return instants[0], nil
	}
	return instant, errRepeated
}
