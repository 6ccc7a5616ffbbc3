// Package rank orders a spider's URLs on each host: the lowest rank goes first, and equal ranks
// go in the order that they were found.
package rank

import (
	"math"
	"net/url"
	"strings"
	"unicode"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/weburl"
)

// Seed is the rank of a URL that the user gave. It goes before all that are found.
const Seed float32 = -math.MaxFloat32

// Reused is the rank of a page that needs no request. In a batch it goes before any that waits for a permit.
var Reused = float32(math.Inf(-1))

// In a workflow a list's next page goes before its items, so that the list is read while it is
// still as it was, and the size of the job is known early.
const (
	NextPage float32 = -1
	Item     float32 = 0
)

// Last is the rank of a URL that failed while its host was down. Others try the host first, so an
// outage costs each URL one attempt and not all of them.
const Last float32 = math.MaxFloat32

// LastTry is the rank of a URL that has used up its attempts, and has been given one more.
var LastTry = float32(math.Inf(1))

// Ranker ranks by one spider's strategy.
type Ranker struct {
	strategy string
	terms    []string
}

// New returns the ranker for a spider.
func New(spider *config.Spider) Ranker {
	terms := strings.FieldsFunc(strings.ToLower(spider.Query), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
	})
	return Ranker{strategy: spider.Strategy, terms: terms}
}

// Page ranks a link with the given text.
func (r Ranker) Page(u weburl.URL, text string, depth int) float32 {
	switch r.strategy {
	case config.DepthFirst:
		return float32(-depth)
	case config.BestFirst:
		// Any match outweighs depth, which only breaks ties.
		return float32(depth) + plainness(u) - 1000*r.relevance(u, text)
	}
	return float32(depth)
}

// Sitemap ranks a sitemap just behind the pages that sitemaps yield, so that the next one is read
// only once the last one's pages are taken. A small job on a huge site then reads few.
func (r Ranker) Sitemap() float32 {
	if r.strategy == config.DepthFirst {
		return 0
	}
	return 1.99
}

// relevance counts the query's terms in the link's text and in its path and query.
func (r Ranker) relevance(u weburl.URL, text string) (score float32) {
	target := u.Target()
	if plain, err := url.QueryUnescape(target); err == nil {
		target = plain
	}
	target, text = strings.ToLower(target), strings.ToLower(text)
	for _, term := range r.terms {
		switch inURL, inText := strings.Contains(target, term), strings.Contains(text, term); {
		case inURL && inText:
			score += 1.25
		case inURL || inText:
			score++
		}
	}
	return score
}

// plainness is under 1, and lower for short paths with no query: a site's main pages.
func plainness(u weburl.URL) float32 {
	parts := strings.Count(strings.TrimSuffix(u.Path(), "/"), "/") + 2*strings.Count(u.Query(), "=")
	return float32(min(parts, 9)) / 10
}
