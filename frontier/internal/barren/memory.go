package barren

import (
	"maps"
	"slices"

	"github.com/zeebo/xxh3"
)

const (
	// maxShapes bounds what is written with each of a job's commits. Past it, new shapes are just followed.
	maxShapes = 100
	// filterBytes has room for some hundreds of shapes. As it fills, fewer links are refused.
	filterBytes = 512
	// maxHops is through how many barren shapes a new page's credit goes back.
	maxHops = 4
	// A shape is taken last after so many barren pages in a row: few if it has never given anything.
	doubtUnproven = 2
	doubtProven   = 10
	// A shape that has come back after a gap is given gapFactor times as long, up to maxPatience.
	gapFactor   = 4
	maxPatience = 3000
	// One in sampleShare of a shape's waiting links is tried besides.
	sampleShare = 50
)

// Lead says what speaks for a link. The lower, the more.
type Lead int16

// The leads.
const (
	// Vouched is a seed, a sitemap's page, or a link that has been picked to try its shape.
	Vouched Lead = iota
	// FromNew is a link on a page that was worth having. There are only so many of those.
	FromNew
	// FromBarren is a link that only barren pages have, which is how a trap goes on without end.
	FromBarren
)

// Verdict is what to do with a link.
type Verdict int

// The verdicts. None is final while the job has other pages to read, since those may clear the shape.
const (
	Take Verdict = iota
	TakeLast
	Refuse
)

// Memory is what one job has learnt. It is stored as JSON, and its size is bounded.
type Memory struct {
	// Shapes holds those that have given a barren page.
	Shapes []*Shape `json:"shapes,omitempty"`
	// Fruitful is a Bloom filter of the shapes that have given or led to a new page.
	Fruitful []byte `json:"fruitful,omitempty"`
	// Indexed counts, by host, the pages without noindex.
	Indexed map[string]int `json:"indexed,omitempty"`
	// Prints are of the last pages that may prove to be all alike.
	Prints []uint32 `json:"prints,omitempty"`
	// Figures has a hash of the numbers on the last dated page, by a hash of its shape.
	Figures [16]uint32 `json:"figures,omitzero"`
	// Listings are prints of the last pages that a query may reorder.
	Listings []uint32 `json:"listings,omitempty"`
}

// Shape has the counts of one shape of URL.
type Shape struct {
	Name string `json:"name"`
	// Streak counts its barren pages since the last new one, and Gap is the longest streak that has ended.
	Streak int `json:"streak,omitempty"`
	Gap    int `json:"gap,omitempty"`
	// Cause, Paged and From, the shape that linked to it, are of its last barren page.
	Cause Cause  `json:"cause"`
	Paged bool   `json:"paged,omitempty"`
	From  string `json:"from,omitempty"`
	// Weak is set if any of its pages had a weak cause.
	Weak bool `json:"weak,omitempty"`
	// Held counts, by Lead, its links that are not being taken.
	Held [FromBarren + 1]int `json:"held,omitzero"`
}

// Refused counts the shape's links that are not being taken.
func (s *Shape) Refused() int { return s.Held[FromNew] + s.Held[FromBarren] }

// Find returns the counts of a shape, or nil if it has given no barren page.
func (m *Memory) Find(name string) *Shape {
	if i := slices.IndexFunc(m.Shapes, func(s *Shape) bool { return s.Name == name }); i >= 0 {
		return m.Shapes[i]
	}
	return nil
}

// Learn takes in a page, and returns the lead of its links.
func (m *Memory) Learn(p *Page) Lead {
	name, cause := ShapeOf(p.URL), m.causeOf(p)
	if p.Parent.IsZero() {
		if cause == "" {
			m.credit(name)
		}
		return FromNew
	}
	from := ShapeOf(p.Parent)
	if cause == "" {
		m.credit(name)
		for hop := 0; hop < maxHops && from != ""; hop++ {
			from = m.credit(from)
		}
		return FromNew
	}
	if p.Final != p.URL && ShapeOf(p.Final) != name { // a redirect says nothing of where the next one leads
		return FromBarren
	}
	if s := m.track(name); s != nil {
		s.Streak++
		s.Cause, s.Paged, s.Weak = cause, isPaged(p.URL), s.Weak || cause.weak()
		if from != name {
			s.From = from
		}
	}
	return FromBarren
}

// credit clears a shape, and returns the one that led to its barren pages, if any did.
func (m *Memory) credit(name string) (from string) {
	if len(m.Fruitful) == 0 {
		m.Fruitful = make([]byte, filterBytes)
	}
	for _, bit := range bitsOf(name) {
		m.Fruitful[bit/8] |= 1 << (bit % 8)
	}
	s := m.Find(name)
	if s == nil {
		return ""
	}
	s.Gap, s.Streak = max(s.Gap, s.Streak), 0
	return s.From
}

func (m *Memory) proven(name string) bool {
	bits := bitsOf(name)
	return len(m.Fruitful) > 0 && !slices.ContainsFunc(bits[:], func(bit uint64) bool { return m.Fruitful[bit/8]&(1<<(bit%8)) == 0 })
}

func bitsOf(name string) [2]uint64 {
	hash := xxh3.HashString(name)
	return [2]uint64{hash % (8 * filterBytes), (hash >> 32) % (8 * filterBytes)}
}

// track returns a shape's counts. To make room it forgets the shortest streak that holds no link, if there is one.
func (m *Memory) track(name string) *Shape {
	if s := m.Find(name); s != nil {
		return s
	}
	if len(m.Shapes) == maxShapes {
		least := -1
		for i, s := range m.Shapes {
			if s.Refused() == 0 && (least < 0 || s.Streak < m.Shapes[least].Streak) {
				least = i
			}
		}
		if least < 0 {
			return nil
		}
		m.Shapes = slices.Delete(m.Shapes, least, least+1)
	}
	s := &Shape{Name: name}
	m.Shapes = append(m.Shapes, s)
	return s
}

// Lessons returns a copy of m that holds no link.
func (m *Memory) Lessons() Memory {
	c := Memory{Fruitful: slices.Clone(m.Fruitful), Indexed: maps.Clone(m.Indexed), Prints: slices.Clone(m.Prints), Figures: m.Figures, Listings: slices.Clone(m.Listings)}
	for _, s := range m.Shapes {
		c.Adopt(s)
	}
	return c
}

// Adopt returns the counts of another job's shape, or nil if there is no room for them.
func (m *Memory) Adopt(other *Shape) *Shape {
	s := m.track(other.Name)
	if s != nil && s.Cause == "" {
		*s = *other
		clear(s.Held[:])
	}
	return s
}

// Judge returns the verdict on a link of a shape, which may be nil.
func (m *Memory) Judge(s *Shape, lead Lead) Verdict {
	if s == nil || lead == Vouched || s.Streak < doubtUnproven {
		return Take
	}
	switch trusted := s.Weak || m.proven(s.Name); {
	case trusted && (lead == FromNew || s.Streak < doubtProven):
		return Take
	case s.Trials(lead) > 0:
		return TakeLast
	}
	return Refuse
}

// Trials returns how many more of the shape's pages must be barren for such a link to be refused.
func (s *Shape) Trials(lead Lead) int {
	patience := causes[s.Cause].patience
	if s.Paged && patience > deadEndPatience {
		patience = pagerPatience
	}
	if lead == FromNew {
		patience += s.Held[lead] / sampleShare
	}
	return min(patience+gapFactor*s.Gap, maxPatience) - s.Streak
}

// Doubts reports whether any link would not be taken at once.
func (m *Memory) Doubts() bool {
	return slices.ContainsFunc(m.Shapes, func(s *Shape) bool { return m.Judge(s, FromBarren) != Take })
}

// Undecided reports whether any link is held that is not refused.
func (m *Memory) Undecided() bool {
	return slices.ContainsFunc(m.Shapes, func(s *Shape) bool {
		return s.Held[FromNew] > 0 && m.Judge(s, FromNew) != Refuse || s.Held[FromBarren] > 0 && m.Judge(s, FromBarren) != Refuse
	})
}

// Refusing returns the shapes that hold links, those with the most first.
func (m *Memory) Refusing() []*Shape {
	shapes := slices.DeleteFunc(slices.Clone(m.Shapes), func(s *Shape) bool { return s.Refused() == 0 })
	slices.SortStableFunc(shapes, func(a, b *Shape) int { return b.Refused() - a.Refused() })
	return shapes
}
