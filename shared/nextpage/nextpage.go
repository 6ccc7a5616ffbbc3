// Package nextpage finds the next page of a list, in any language, with no config.
//
// It wants two kinds of evidence: that a link leads onward, and that it leads to a page of this list
// and not to the next article, month or slide. Its time is in proportion to the page.
package nextpage

import (
	"net/http"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/shared/weburl"
)

// Page is a page to look at.
type Page struct {
	Root   *html.Node
	URL    weburl.URL
	Header http.Header
	// Link resolves a reference, and reports whether it leads to a page.
	Link func(ref string) (weburl.URL, bool)
	// Listing is set if the page is known to be a list, so that a bare "Next" is unlikely to mean an article.
	Listing bool
}

// Clue is a set of reasons to take a link for the next page's.
type Clue uint

// The clues.
const (
	Header    Clue = 1 << iota // the Link header
	Rel                        // rel=next
	Words                      // its text says "next", "older posts" or "load more"
	Described                  // its title, aria-label or image says so
	Named                      // its class or id, or its wrapper's, says so
	Arrow                      // it shows only an arrow
	Number                     // it is the number after the current one
	inPager                    // it is in an element that is named as a pager
	saysPage                   // its words are about pages or entries
	saysMore                   // its words ask for more
	isRange                    // it shows a range of items, such as "21-40"
	backward                   // its arrow points left
)

// Has reports whether any of some clues is in the set.
func (c Clue) Has(some Clue) bool { return c&some != 0 }

// Way is an element that leads to the next page.
type Way struct {
	Node  *html.Node
	Clues Clue
	// Current holds the current page's number, if Clues has Number.
	Current *html.Node
}

// Next is a page's next page.
type Next struct {
	// URL is zero if the way is a button with no link.
	URL weburl.URL
	// Sure is set if clues of different kinds agree.
	Sure  bool
	Clues Clue
	Ways  []Way
	// Counter is where the URL counts pages or items, if it plainly does.
	Counter Counter
}

// The least scores of a next page, and of a sure one.
const (
	likely = 4
	sure   = 6
)

var weights = map[Clue]int{Header: 6, Rel: 3, Words: 3, Described: 3, Named: 2, Arrow: 1, Number: 4, inPager: 2, saysPage: 2}

// Find returns the page after this one, if it has one.
func Find(p Page) (best Next, ok bool) {
	var top int
	for _, next := range candidates(p) {
		if score := next.judge(p); score > top || score == top && next.isNearerThan(&best) {
			best, top = *next, score
		}
	}
	if top < likely {
		return Next{}, false
	}
	best.Sure = top >= sure
	return best, true
}

func (n *Next) isNearerThan(other *Next) bool {
	return n.Counter.Param != "" && n.Counter.Param == other.Counter.Param && n.Counter.Value < other.Counter.Value
}

// candidates groups a page's controls by where they lead, in the page's order.
func candidates(p Page) (all []*Next) {
	byURL := map[string]*Next{p.URL.Canonical(): {}} // links to the page itself are gathered and left out
	at := func(u weburl.URL) *Next {
		key := u.Canonical()
		if byURL[key] == nil {
			byURL[key] = &Next{URL: u}
			all = append(all, byURL[key])
		}
		return byURL[key]
	}
	if target, found := InHeader(p.Header); found {
		if u, err := p.URL.Resolve(target); err == nil {
			at(u).Clues |= Header
		}
	}
	for _, c := range controlsOf(p) {
		next := &Next{}
		if c.url.IsZero() {
			all = append(all, next)
		} else {
			next = at(c.url)
		}
		next.Clues |= c.Clues
		next.Ways = append(next.Ways, c.Way)
	}
	return all
}

// judge scores a candidate, and notes its counter.
func (n *Next) judge(p Page) (score int) {
	for clue, weight := range weights {
		if n.Clues.Has(clue) {
			score += weight
		}
	}
	if n.URL.IsZero() {
		return n.judgeButton(p, score)
	}
	var rel relation
	rel, n.Counter = relate(p.URL, n.URL)
	c := n.Clues
	onward := c.Has(Rel | Words | Described | Named)
	switch {
	case c.Has(Header):
		return score
	case c == Rel && len(n.Ways) == 1 && n.Ways[0].Node.Data == "link":
		// Publishing systems put it in the head of front pages and articles that show no pager.
		if p.Listing && (rel == following || rel == laterOffset || rel == variant) {
			return sure - 1
		}
		return 0
	case rel == following && n.Counter.Param == "p" && !c.Has(inPager|Number|Words|Described|Arrow): // it may be an article's id
		return 0
	case rel == following:
		return score + 3
	case rel == pageOne && (c.Has(Number) || (onward || c.Has(Arrow)) && c.Has(inPager)) && !c.Has(backward):
		return score + 3
	case rel == elsewhere:
		return 0
	case c.Has(Number):
		if rel == unrelated && !onward && !c.Has(inPager|Arrow) {
			return 0
		}
		return score + 1
	case rel == earlier, rel == pageOne && !c.Has(Rel|Words|Described), rel == further && !c.Has(Rel|Words|Described):
		return 0
	case c.Has(saysMore) && !c.Has(inPager|Rel) && rel != laterOffset:
		return 0
	case rel == laterOffset && (onward || c.Has(Arrow) || c.Has(inPager) && c.Has(isRange)):
		return score + 2
	case rel != unrelated && rel != sibling && onward:
		return score + 1
	case rel == sibling && c.Has(inPager) && onward, c.Has(saysPage) && c.Has(Words|Described),
		p.Listing && c.Has(Words|Described) && !c.Has(saysMore):
		return min(score+1, sure-1)
	}
	return 0
}

// judgeButton scores a control with no link below any link that is sure, since a script may do anything.
func (n *Next) judgeButton(p Page, score int) int {
	c := n.Clues
	if c.Has(Number) || c.Has(Words|Described|Named) && c.Has(inPager|saysPage) || p.Listing && c.Has(Words) {
		return min(max(score, likely), sure-1)
	}
	return 0
}
