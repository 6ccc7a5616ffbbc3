package workflow

// This file estimates the memory that a reading takes, before it is taken. The sizes are those of Go's
// values, and BenchmarkItems shows whether they still hold.

import (
	"bytes"
	"fmt"

	"github.com/trawl/trawl/shared/outcome"
)

const (
	// maxItems is as many as one transaction stores in good time.
	maxItems = 500_000

	// textCopies counts a body, its parser's buffer, and the strings cut from it.
	textCopies = 3
	// A text under smallText is not worth counting through, and is taken to grow as pages usually do.
	smallText, usualGrowth = 64 << 10, 8

	nodeBytes, attributeBytes = 160, 48
	// objectBytes is a map of up to eight keys, and keyBytes a key of a larger one.
	objectBytes, keyBytes = 340, 64
	valueBytes, lineBytes = 40, 48
	// entryBytes is an Item or a Task in a Yield, apart from its texts. recordBytes and taskBytes are
	// the most that each takes on its way to being committed.
	entryBytes, recordBytes, taskBytes = 260, 560, 900
)

// Weigh returns about how many bytes of memory a body takes once it is parsed as what it seems to be.
func Weigh(text []byte) int64 {
	if len(text) < smallText {
		return usualGrowth * int64(len(text))
	}
	weight := textCopies * int64(len(text))
	switch start := bytes.TrimSpace(text); {
	case bytes.HasPrefix(start, []byte("<")):
		return weight + markupWeight(text)
	case bytes.HasPrefix(start, []byte("{")), bytes.HasPrefix(start, []byte("[")):
		return weight + jsonWeight(text)
	}
	return weight + max(markupWeight(text), tableWeight(text))
}

func occurrences(text []byte, marks ...string) (n int64) {
	for _, mark := range marks {
		n += int64(bytes.Count(text, []byte(mark)))
	}
	return n
}

// markupWeight counts the start tags, and the runs of text before any tag.
func markupWeight(text []byte) int64 {
	var nodes int64
	for at := 0; ; at++ {
		next := bytes.IndexByte(text[at:], '<')
		if next < 0 {
			return nodeBytes*nodes + attributeBytes*occurrences(text, "=")
		}
		if at += next; at == 0 || text[at-1] != '>' {
			nodes++
		}
		if at+1 == len(text) || text[at+1] != '/' {
			nodes++
		}
	}
}

func jsonWeight(text []byte) int64 {
	return objectBytes*occurrences(text, "{") + valueBytes*occurrences(text, ",", "[")
}

func tableWeight(text []byte) int64 {
	return lineBytes*max(occurrences(text, "\n"), occurrences(text, "\r")) + valueBytes*occurrences(text, ",", ";", "\t", "|")
}

func rowWeight(width int) int64 { return int64(max(objectBytes, keyBytes*width) + valueBytes*width) }

// scale adds up what a reading needs, and asks for room.
type scale struct {
	room func(bytes int64) error
	// reading is needed while the page is read, and yield from then on. granted is the most that room has allowed.
	reading, yield, granted int64
	// err is set once the page has been found too large.
	err *Error
}

// add reports whether there is room for that much more.
func (s *scale) add(reading, yield int64) bool {
	s.reading, s.yield = s.reading+reading, s.yield+yield
	if need := max(s.reading, s.yield); s.err == nil && s.room != nil && need > s.granted {
		s.granted = need + 64<<10 // so as not to ask for each item
		if err := s.room(s.granted); err != nil {
			s.err = &Error{outcome.TooLarge, err.Error() + "; ask the site for fewer items at a time, select fewer fields, or give Trawl more memory"}
		}
	}
	return s.err == nil
}

// addRows reports whether a page may have n rows, and there is room for their weight.
func (s *scale) addRows(n int, weight int64) bool {
	if n > maxItems && s.err == nil {
		s.err = &Error{outcome.TooLarge, fmt.Sprintf("it has %d items, and a page may have %d; ask the site for fewer at a time", n, maxItems)}
	}
	return s.add(weight, 0)
}

func (s *scale) addItem(item *Item) bool {
	texts := len(item.Key) + len(item.Title) + len(item.Content) + len(item.Metadata) + len(item.Fields) + len(item.Extra) + len(item.Markup)
	for _, u := range item.Documents {
		texts += recordBytes + len(u.String())
	}
	return s.add(int64(entryBytes+texts), int64(recordBytes+texts))
}

func (s *scale) addTask(t *Task) bool {
	texts := 2*len(t.URL.String()) + len(t.Identity) + len(t.Input)
	return s.add(int64(entryBytes+texts), int64(taskBytes+texts))
}

// treeWeight is Weigh, with the JSON that the step finds in markup, or the markup in JSON.
func (e *extraction) treeWeight() int64 {
	x, text := &e.step.extractor, e.answer.Text
	weight := Weigh(text)
	if x.from != nil {
		weight += jsonWeight(text)
	} else if x.json && x.elements != nil && !bytes.HasPrefix(bytes.TrimSpace(text), []byte("<")) {
		weight += markupWeight(text)
	}
	return weight
}

// shed lets go of one of the rows that are being yielded, so that a page's rows and items are never both whole.
func (r *reading) shed(rows []row, i int) {
	if r.step.pager != nil && r.step.extractor.where != nil { // continueList goes by the rows
		return
	}
	if !r.shedding {
		r.shedding = true
		clear(r.rows)
	}
	r.scale.add(-rowWeight(len(rows[i])), 0)
	rows[i] = nil
}
