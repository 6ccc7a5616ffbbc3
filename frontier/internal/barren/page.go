package barren

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/trawl/trawl/shared/weburl"
)

// Page is what a spider got from a URL.
type Page struct {
	// URL was asked for, and Final answered. Parent linked to it, and is zero for a seed.
	URL, Final, Parent weburl.URL
	Title, Text        string
	// Canonical is zero if the page names none.
	Canonical weburl.URL
	// ShortPrint is the same for short pages that read alike, and 0 for others.
	ShortPrint uint64
	// Copy is set if the job has a page with the same text, and NearCopy if it has one that is close.
	Copy, NearCopy bool
	// NoFollow is set if it has no link that may be followed.
	NoIndex, NoFollow bool
	NotFound          bool
	HasDocuments      bool
	// LinksToOwnQuery is set if it links to its own path with a query.
	LinksToOwnQuery bool
}

// Cause is why a page was nothing new. Its values are stored.
type Cause string

// The causes.
const (
	NotFound Cause = "not_found"
	// Closed is a page that is noindex and leads nowhere.
	Closed  Cause = "closed"
	NoIndex Cause = "noindex"
	// Copy is a known page under a query, and Mirror one under another path.
	Copy   Cause = "copy"
	Mirror Cause = "mirror"
	// Filtered is several choices away from its canonical URL, and Variant just one.
	Filtered Cause = "filtered"
	Variant  Cause = "variant"
	Empty    Cause = "empty"
	// Reordered is a known page with its lines in another order.
	Reordered Cause = "reordered"
)

// Pages in a row that must give nothing before their shape is refused.
const (
	// deadEndPatience is for pages that cannot lead to anything new.
	deadEndPatience = 20
	// disownedPatience is for pages that their site says are of no interest, though their links may be.
	disownedPatience = 60
	// longPatience is ten years of empty months, in both directions.
	longPatience = 240
	// pagerPatience is for a list whose first pages may only have items that a sitemap gave.
	pagerPatience = 1000
)

var causes = map[Cause]struct {
	words    string
	patience int
}{
	NotFound:  {"not-found pages", deadEndPatience},
	Closed:    {"marked noindex", deadEndPatience},
	Copy:      {"duplicates", deadEndPatience},
	Reordered: {"one list in other orders", deadEndPatience},
	NoIndex:   {"marked noindex", disownedPatience},
	Filtered:  {"variants of one canonical URL", disownedPatience},
	Variant:   {"variants of one canonical URL", longPatience},
	Mirror:    {"duplicates", longPatience},
	Empty:     {"empty or all alike", longPatience},
}

// Words completes "the pages were".
func (c Cause) Words() string { return causes[c].words }

// weak reports whether such a page says little of the next, as with the empty months of an archive.
func (c Cause) weak() bool { return causes[c].patience >= longPatience }

// causeOf returns why p is nothing new, or "".
func (m *Memory) causeOf(p *Page) Cause {
	noIndex := m.heedsNoIndex(p)
	variant := m.variant(p)
	switch {
	case p.NotFound:
		return NotFound
	case m.reorders(p):
		return Reordered
	case p.HasDocuments:
		return ""
	case noIndex && p.NoFollow:
		return Closed
	case p.Copy && p.Final.Query() != "":
		return Copy
	case noIndex:
		return NoIndex
	case variant != "":
		return variant
	case p.Copy, p.NearCopy && choices(p.Final) > 1:
		return Mirror
	case len(p.Text) <= maxCalendarText && isDated(p.Final):
		if m.isEmptyDate(p) {
			return Empty
		}
	case p.ShortPrint != 0 && m.repeats(p.ShortPrint):
		return Empty
	}
	return ""
}

// isEmptyDate reports whether p reads as others do, but for its dates. Its figures must be those of its shape's
// very last page, since real ones, such as a day's rain, soon come round again.
func (m *Memory) isEmptyDate(p *Page) bool {
	words, figures := withoutDates(p.Final, p.Title+"\n"+p.Text)
	last := &m.Figures[xxh3.HashString(ShapeOf(p.Final))%uint64(len(m.Figures))]
	hash := uint32(xxh3.HashString(figures) >> 32)
	same := figures == "" || *last == hash
	*last = hash
	return m.repeats(xxh3.HashString(p.Final.Host()+words)) && same
}

// variant wants more than the page's word, since many sites give all their pages one canonical URL by mistake.
func (m *Memory) variant(p *Page) Cause {
	if p.Canonical.IsZero() || p.Canonical.Canonical() == p.Final.Canonical() {
		return ""
	}
	path, own := strings.TrimSuffix(p.Canonical.Path(), "/"), strings.TrimSuffix(p.Final.Path(), "/")
	samePath := path == own && p.Final.Query() != p.Canonical.Query()
	if !samePath && (path == "" || !strings.HasPrefix(own, path+"/")) {
		return ""
	}
	sameTitle, extra := m.repeats(xxh3.HashString(path+"\n"+p.Title)), choices(p.Final)-choices(p.Canonical)
	switch {
	case samePath && (extra > 2 || extra == 2 && sameTitle):
		return Filtered
	case sameTitle:
		return Variant
	}
	return ""
}

const (
	// minIndexed is how many of a host's pages must lack noindex for it to set the others apart.
	minIndexed = 5
	// noIndexSeed stands for the count of a host whose seed is noindex: its user wants such pages.
	noIndexSeed = -1
	maxHosts    = 32
	// maxPrints holds a year of month names in a language that withoutDates does not know.
	maxPrints = 32
)

// heedsNoIndex counts p among its host's pages, and reports whether it has a noindex that means something.
func (m *Memory) heedsNoIndex(p *Page) bool {
	host := p.Final.Host()
	n, known := m.Indexed[host]
	if p.NotFound || !known && len(m.Indexed) == maxHosts {
		return false
	}
	if m.Indexed == nil {
		m.Indexed = map[string]int{}
	}
	if p.NoIndex && p.Parent.IsZero() {
		m.Indexed[host] = noIndexSeed
	} else if !p.NoIndex && n != noIndexSeed {
		m.Indexed[host] = min(n+1, minIndexed)
	}
	return p.NoIndex && m.Indexed[host] == minIndexed
}

// repeats reports whether hash is among the last that were seen, and makes it the latest.
func (m *Memory) repeats(hash uint64) bool {
	short := uint32(hash >> 32)
	at := slices.Index(m.Prints, short)
	if at >= 0 || len(m.Prints) == maxPrints {
		m.Prints = slices.Delete(m.Prints, max(at, 0), max(at, 0)+1)
	}
	m.Prints = append(m.Prints, short)
	return at >= 0
}
