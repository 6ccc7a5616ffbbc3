package filter

import (
	"bytes"
	"container/heap"
	"encoding/base64"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/trawl/trawl/frontier/records"
)

// sortedText is how many bytes of a text decide its place. It bounds a cursor, and the memory of a sort.
const sortedText = 500

// nullRank is after the first byte of any value, inverted or not.
const nullRank = 0xff

type order struct {
	field      int
	kind       kind
	descending bool
}

// appendRank appends bytes that sort as the cell does. A list goes by its value that would come first.
// A value that is not of the field's kind counts as null.
func (o order) appendRank(b []byte, values cell) []byte {
	var first value
	for len(values) > 0 {
		var v value
		if v, values = values.cut(); v.kind() == object || o.kind != anyKind && v.kind() != o.kind {
			continue
		}
		if first == nil || (bytes.Compare(v, first) > 0) == o.descending {
			first = v
		}
	}
	start := len(b)
	switch {
	case first == nil:
		return append(b, nullRank)
	case first.kind() == text:
		// The end mark must sort before any byte, a zero included.
		for rest, more := []byte(first[:min(len(first), 1+sortedText)]), true; more; {
			var part []byte
			part, rest, more = bytes.Cut(rest, []byte{0})
			b = append(append(b, part...), 0, 1)
		}
		b[len(b)-1] = 0
	default:
		b = append(b, first...)
	}
	if o.descending {
		invert(b[start:])
	}
	return b
}

// Hit is a record that a query selects.
type Hit struct {
	records.Place
	// rank sorts as the record does, and no other record has it.
	rank []byte
}

// Cursor returns the cursor that goes on after a hit.
func (q *Query) Cursor(after Hit) string {
	return base64.RawURLEncoding.EncodeToString(append(q.signature(), after.rank...))
}

// After returns the hit of which Cursor made a cursor. It is false if that was for another order.
func (q *Query) After(cursor string) (Hit, bool) {
	raw, err := base64.RawURLEncoding.DecodeString(cursor)
	rank, ok := bytes.CutPrefix(raw, q.signature())
	return Hit{rank: rank}, cursor == "" || ok && err == nil
}

func (q *Query) signature() []byte {
	sum := fnv.New32a()
	for _, o := range q.order {
		fmt.Fprintln(sum, q.fields[o.field], o.descending)
	}
	return sum.Sum(nil)
}

// leaders keeps the first of the hits that it is offered, in a heap with the last of them on top.
type leaders struct {
	hits  []Hit
	limit int
}

// offer does not keep rank.
func (l *leaders) offer(at records.Place, rank []byte) {
	if len(l.hits) < l.limit {
		heap.Push(l, Hit{at, bytes.Clone(rank)})
	} else if last := &l.hits[0]; bytes.Compare(rank, last.rank) < 0 {
		*last = Hit{at, append(last.rank[:0], rank...)}
		heap.Fix(l, 0)
	}
}

func (l *leaders) sorted() []Hit {
	slices.SortFunc(l.hits, func(a, b Hit) int { return bytes.Compare(a.rank, b.rank) })
	return l.hits
}

func (l *leaders) Len() int           { return len(l.hits) }
func (l *leaders) Less(i, j int) bool { return bytes.Compare(l.hits[i].rank, l.hits[j].rank) > 0 }
func (l *leaders) Swap(i, j int)      { l.hits[i], l.hits[j] = l.hits[j], l.hits[i] }
func (l *leaders) Push(hit any)       { l.hits = append(l.hits, hit.(Hit)) }

func (l *leaders) Pop() any {
	last := l.hits[len(l.hits)-1]
	l.hits = l.hits[:len(l.hits)-1]
	return last
}
