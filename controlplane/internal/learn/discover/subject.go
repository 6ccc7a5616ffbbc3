package discover

// This file tells a page that is a list from one that only has one.

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/elem"
	"github.com/trawl/trawl/controlplane/internal/learn/few"
	"github.com/trawl/trawl/controlplane/internal/learn/typing"
)

var (
	asideHeading = regexp.MustCompile(`(?i)\b(?:related|similar|recommended|also (?:like|bought|viewed)|see also|recently viewed|references|more from|read next|further reading|faqs?|questions)\b`)
	oneProduct   = regexp.MustCompile(`"@type"\s*:\s*"(?:Product|ProductGroup|JobPosting|Recipe)"`)
	oneArticle   = regexp.MustCompile(`"@type"\s*:\s*"(?:NewsArticle|BlogPosting|Article)"`)
	manyThings   = regexp.MustCompile(`"@type"\s*:\s*\[?"(?:ItemList|CollectionPage|SearchResultsPage|OfferCatalog)"`)
)

// setting is what stands around a group.
type setting struct {
	// before and after count the letters of running text outside it.
	before, after int
	// priced is set if a price stands between the main heading and the first item.
	priced bool
	// heading is the last before it, and main is set if that is the page's own.
	heading string
	main    bool
	// early is set if the page's own heading comes only after it.
	early bool
}

// isSubject reports whether a group is what the page is for.
func (p *page) isSubject(g group) bool {
	s, count := p.settingOf(g), len(g.items)
	share := float64(g.letters) / float64(max(p.extents[p.Root].content, 1))
	product, article := p.declared()
	switch {
	case asideHeading.MatchString(s.heading) && share < 0.8 && !s.main, p.arePairs(g), g.alike < 0.5:
		return false
	case product && (count < 6 || g.linked < 0.5 || s.priced || !p.arePriced(g)): // its pictures, its reviews or a menu
		return false
	case g.parts < 2 && s.early: // a menu
		return false
	case (product && (count < 20 || share < 0.5) || s.priced && count <= 12) && share < 0.75:
		return false
	case g.items[0].Parent.Data == "pre": // a directory's index
		return g.linked > 0.8 && 2*p.extents[g.items[0].Parent].letters > p.extents[p.Root].content
	case g.isTable() && g.parts >= 3 && g.linked > 0.8 && !article && count >= 5:
		return g.letters > s.before
	case g.isTable() && g.parts >= 2:
		// The rows of a table that only lays a page out are unlike.
		return share > 0.2 && (g.alike > 0.8 || count >= 20 || p.hasHeader(g.items[0])) && (g.letters > (s.before+s.after)/2 || count >= 20 && !article)
	case g.linked < 0.5: // paragraphs and sections repeat too
		return g.parts >= 2 && g.items[0].Data != "p" && g.alike > 0.7 && share > 0.6 && (count >= 3 && !article || share > 0.9) && !p.isProse(g)
	case g.items[0].Data != "li" && g.linked < 0.9 && p.isProse(g):
		return false
	case g.parts < 2:
		return g.letters > s.before+s.after && share > 0.3 || count >= 20 && !article && 3*g.letters > s.before+s.after && share > 0.15
	case article:
		return g.letters > s.before+s.after && share > 0.3
	case count < 6:
		return g.letters > s.before+s.after && share > 0.4
	}
	// A shop's list is often followed by an essay for search engines.
	return g.letters > s.before && (share > 0.25 || count >= 10 && share > 0.1) || count >= 10 && share > 0.1 && p.arePriced(g)
}

func (p *page) arePriced(g group) bool {
	items := few.Spread(g.items, maxStudied)
	return 2*countOf(items, func(item *html.Node) bool {
		return slices.ContainsFunc(p.within(item, maxItemNodes), func(n *html.Node) bool { return typing.IsPrice(p.brief(n)) })
	}) > len(items)
}

func (p *page) settingOf(g group) (s setting) {
	inside := map[*html.Node]bool{}
	for _, item := range g.items {
		for _, n := range g.scopes(item) {
			inside[n] = true
		}
	}
	start, skipTo, titled := p.extents[g.items[0]].start, 0, false
	for _, n := range p.elements {
		e := p.extents[n]
		switch {
		case e.start < skipTo:
		case inside[n]:
			skipTo = e.end
		case n.Data == "h1" && e.start > start:
			s.early = !titled
		case isHeading(n) && e.start < start:
			s.heading, s.main, titled = p.brief(n), n.Data == "h1", titled || n.Data == "h1"
		case p.ownLetters(n) > 80 && e.start < start:
			s.before += p.ownLetters(n)
		case p.ownLetters(n) > 80:
			s.after += p.ownLetters(n)
		case titled && e.start < start && e.linked == 0 && !s.priced:
			s.priced = typing.IsPrice(p.brief(n)) && !p.isUnder(n, "label", "a")
		}
	}
	return s
}

func (p *page) ownLetters(n *html.Node) int {
	count := p.extents[n].letters
	for _, child := range p.children(n) {
		count -= p.extents[child].letters
	}
	return count
}

// isUnder reports whether n or one of its nearest ancestors has one of some tags.
func (p *page) isUnder(n *html.Node, tags ...string) bool {
	for up := 0; up < 4 && n != nil; up, n = up+1, n.Parent {
		if slices.Contains(tags, n.Data) {
			return true
		}
	}
	return false
}

// declared reports whether the page's metadata says that it is about one product or the like, or is an article.
func (p *page) declared() (product, article bool) {
	products, many, headed := 0, false, false
	for n := range p.Root.Descendants() {
		if n.Data == "script" && n.FirstChild != nil && elem.Attr(n, "type") == "application/ld+json" {
			text := n.FirstChild.Data
			products += len(oneProduct.FindAllStringIndex(text, 3))
			article, many = article || oneArticle.MatchString(text), many || manyThings.MatchString(text)
		} else if e := p.extents[n]; e != nil && e.central && strings.HasSuffix(elem.Attr(n, "itemtype"), "schema.org/Product") {
			headed = true
		} else if n.Data == "meta" && elem.Attr(n, "property") == "og:type" {
			product = slices.Contains([]string{"product", "og:product", "product.item"}, elem.Attr(n, "content"))
		}
	}
	return (product || headed || products == 1) && !many, article && !many
}

// arePairs reports whether the items are labels with their values: the facts of one thing.
func (p *page) arePairs(g group) bool {
	items := few.Spread(g.items, maxStudied)
	pairs := countOf(items, func(item *html.Node) bool {
		parts := p.children(item)
		switch item.Data {
		case "dt":
			return p.extents[item].links == 0 && len(g.items) < 20
		case "tr":
			return len(parts) == 2 && p.extents[parts[0]].links == 0 && (parts[0].Data == "th" || strings.HasSuffix(p.brief(parts[0]), ":") || g.parts < 4 && g.linked < 0.8 && len(g.items) < 20)
		}
		return p.extents[item].texts <= 2 && g.linked < 0.5 && labelled.MatchString(p.brief(item))
	})
	return 2*pairs > len(items) && (!g.isTable() || !p.hasHeader(items[0]))
}

// hasHeader reports whether a row's table starts with a row that names several columns.
func (p *page) hasHeader(row *html.Node) bool {
	for _, n := range p.within(row.Parent.Parent, maxStudied) {
		if n.Data == "tr" && len(p.children(n)) > 1 {
			return p.isNoItem(n)
		}
	}
	return false
}

// isProse reports whether the items are the paragraphs or sections of one text.
func (p *page) isProse(g group) bool {
	items := few.Spread(g.items, maxStudied)
	return 2*countOf(items, func(item *html.Node) bool {
		e := p.extents[item]
		if item.Data == "p" || item.Data == "li" && hasOwnText(item) {
			return e.letters > 100 && 4*e.linked < e.letters
		}
		return isHeading(item) || item.Data == "section" && e.letters > fullItem || e.links == 0 && e.letters > 2*fullItem
	}) > len(items)
}
