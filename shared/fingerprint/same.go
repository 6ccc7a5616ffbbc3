package fingerprint

import (
	"regexp"
	"strings"
	"time"
)

const (
	// reach is how far, in bytes, a stamp or an age may extend on each side of a difference.
	reach = 56
	// maxDifferences bounds the work on one text. One with more of them has changed.
	maxDifferences = 1000
)

// Reading is a text as a site served it.
type Reading struct {
	Text      string
	FetchedAt time.Time
}

// Same reports whether two readings differ only in what tells when they were served: ages, and
// stamps near the time of their fetch. No hash of one text could tell, since 14:30 is the time of the
// fetch in some zone, and is a stamp only if it has moved with the clock.
func Same(before, after Reading) bool {
	a, b := cursor{Reading: before}, cursor{Reading: after}
	for range maxDifferences {
		equal := 0
		for a.at < len(a.Text) && b.at < len(b.Text) && a.Text[a.at] == b.Text[b.at] {
			a.at, b.at, equal = a.at+1, b.at+1, equal+1
		}
		if a.at == len(a.Text) && b.at == len(b.Text) {
			return true
		}
		back := min(equal, reach)
		if !passBoth(&a, &b, back, agePattern(), bothAges) && !passBoth(&a, &b, back, stampPattern(), bothStamps) {
			return false
		}
	}
	return false
}

// cursor is a place in a reading.
type cursor struct {
	Reading
	at int
}

// phrase is a part of a reading that a pattern matched.
type phrase struct {
	Reading
	start, end int
}

func (p phrase) String() string { return p.Text[p.start:p.end] }

// around returns the match that the cursor is in or touches. It starts no more than back bytes before.
func (c cursor) around(pattern *regexp.Regexp, back int) (found phrase, ok bool) {
	// The patterns are slow, so they are shown no more than the line or the JSON string.
	const bounds = "\n\""
	from, to := c.at-back, min(c.at+reach, len(c.Text))
	from += strings.LastIndexAny(c.Text[from:c.at], bounds) + 1
	if end := strings.IndexAny(c.Text[c.at:to], bounds); end >= 0 {
		to = c.at + end
	}
	for _, match := range pattern.FindAllStringIndex(c.Text[from:to], -1) {
		if start, end := from+match[0], from+match[1]; start <= c.at && c.at <= end {
			return phrase{c.Reading, start, end}, true
		}
	}
	return phrase{}, false
}

// passBoth moves two cursors past a difference, if it lies in phrases that start at the same place and are excused.
func passBoth(a, b *cursor, back int, pattern *regexp.Regexp, excused func(a, b phrase) bool) bool {
	x, inA := a.around(pattern, back)
	if !inA {
		return false
	}
	y, inB := b.around(pattern, back)
	if !inB || a.at-x.start != b.at-y.start || x.String() == y.String() || !excused(x, y) {
		return false
	}
	a.at, b.at = x.end, y.end
	return true
}

// longest compiles a pattern that ignores case and takes as much as it can.
func longest(pattern string) *regexp.Regexp {
	compiled := regexp.MustCompile(`(?i)` + pattern)
	compiled.Longest()
	return compiled
}
