package discover

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/elem"
	"github.com/trawl/trawl/controlplane/internal/learn/locate"
	"github.com/trawl/trawl/controlplane/internal/learn/naming"
	"github.com/trawl/trawl/controlplane/internal/learn/typing"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/workflow"
)

// maxFacts bounds the elements of a page for which a selector is looked for.
const maxFacts = 12

// factNames are the names in markup that say what a value is on a page about one thing.
var factNames = wordSet(`author brand sku availability location address company salary status phone email
	gtin gtin13 isbn mpn date_published date_modified start_date end_date rating_value review_count telephone`)

var remarkWords = wordSet("review reviews comment testimonial testimonials faq shipping returns legal disclaimer privacy")

// noFact matches the labels of a text's numbered parts, and of a site's own buttons.
var noFact = regexp.MustCompile(`(?i)^(?:\d+ |(?:step|chapter|part|share|follow|subscribe|sort by)\b(?: \d| one| two| three| four| five| six| on| this| us|$))`)

// pages is like pages, each about one thing.
type pages []*page

// Details returns the fields of one to three like pages, but for those that a list's columns already give.
func Details(docs []*workflow.Document, known []draft.Column) (found []draft.Column) {
	var all pages
	for _, doc := range docs {
		if doc.Root != nil && !doc.IsXML {
			all = append(all, measure(doc))
		}
	}
	if len(all) == 0 {
		return nil
	}
	given, taken := givenBy(known), naming.Taken{}
	for _, c := range known {
		taken[c.Name] = true
	}
	var kept []*column
	for _, c := range all.settlePrice(slices.Concat(all.title(), all.labelled(), all.facts(), all.metadata(), all.content(), all.documents())) {
		name := c.names[0]
		if c.texts = reader(all.read).texts(c.field); c.filled() == 0 || name == "" || all.isFurniture(c) {
			continue
		}
		// A shop's page is dated by when it was made, which says nothing of the product.
		if name == "date" && c.field.Attribute != "" && slices.ContainsFunc(kept, func(other *column) bool {
			return slices.Contains([]string{"price", "sku", "published", "posted", "date_published"}, other.names[0])
		}) {
			continue
		}
		// Two labels may well have one value, such as "Yes".
		if slices.ContainsFunc(kept, func(other *column) bool {
			return other.names[0] == name || (c.label == "" || other.label == "") && name != "content" && c.repeats(other)
		}) {
			continue
		}
		if kept = append(kept, c); !given[name] {
			f := c.field
			f.As = reader(all.read).typeOf(c, name, all[0].Language())
			found = append(found, draft.Column{Name: taken.Claim(name), Field: f})
		}
	}
	return found
}

// givenBy returns the names of a list's columns, and the names that a detail page would have for the same.
func givenBy(known []draft.Column) map[string]bool {
	given := map[string]bool{}
	for _, c := range known {
		given[c.Name] = true
		// The words of an item's link are its page's heading.
		linked := slices.ContainsFunc(known, func(link draft.Column) bool {
			return link.Name == "url" && c.Name != "url" && c.Field.As == "" && c.Field.Label != "" && link.Field.Label == c.Field.Label
		})
		if linked || c.Name == "name" {
			given["title"] = true
		} else if c.Field.As == config.AsPrice && c.Name != "old_price" {
			given["price"] = true
		}
	}
	return given
}

func (all pages) read(f config.Field) (values []any) {
	for _, p := range all {
		values = append(values, p.Values(f, p.Whole())...)
	}
	return values
}

// isFurniture reports whether a column is the same on several pages, with nothing to show that it is a value.
func (all pages) isFurniture(c *column) bool {
	return c.filled() > 1 && c.distinct() == 1 && c.label == "" && !factNames[c.names[0]] && c.names[0] != "price" && c.names[0] != "date"
}

// fit returns the column that finds, on the most pages, the element that pick gives there.
func (all pages) fit(name string, shape config.Field, pick func(*page) *html.Node) []*column {
	targets := make([]*html.Node, len(all))
	for i, p := range all {
		targets[i] = pick(p)
	}
	var best []*column
	top := 0
	for i, p := range all {
		if targets[i] == nil || p.stopped() {
			continue
		}
		for _, c := range locate.Field(p.Document, nil, targets[i]) {
			if factNames[name] && c.Cost >= locate.Weak { // not worth a selector that will break
				break
			}
			f, score := located(c.Field, shape), 0
			for j, other := range all {
				if got := other.firstFilled(f, other.Root); got != nil && targets[j] != nil && (got == targets[j] || elem.Text(got) == elem.Text(targets[j])) {
					score += 2
				} else if got != nil && other.extents[got] != nil && !other.extents[got].furniture {
					score++
				}
			}
			if score > top {
				best, top = []*column{{field: f, names: []string{name}, node: targets[i]}}, score
			}
			if top == 2*len(all) {
				return best
			}
		}
	}
	return best
}

// title is the highest heading that is not the site's own.
func (all pages) title() []*column {
	uses := map[string]int{}
	for _, p := range all {
		seen := map[string]bool{}
		for _, n := range p.elements {
			if text := p.brief(n); isHeading(n) && text != "" && !seen[text] {
				uses[text], seen[text] = uses[text]+1, true
			}
		}
	}
	return all.fit("title", config.Field{}, func(p *page) *html.Node {
		return p.heading(func(n *html.Node) bool { return len(all) == 1 || uses[p.brief(n)] < len(all) })
	})
}

func (p *page) heading(own func(*html.Node) bool) (best *html.Node) {
	title, top := strings.ToLower(asText(p.Values(config.Field{Selector: "title"}, p.Whole())[0])), 0
	for _, n := range p.elements {
		if e := p.extents[n]; !isHeading(n) || e.letters == 0 || e.letters > 300 || !own(n) {
			continue
		}
		score := 2 * int('7'-n.Data[1])
		if text := strings.ToLower(p.brief(n)); len(text) > 5 && strings.HasPrefix(title, text) {
			score += 3
		}
		if score > top && !p.leadsHome(n) {
			best, top = n, score
		}
	}
	return best
}

// leadsHome reports whether an element is a link to the site's front page, as a logo is.
func (p *page) leadsHome(n *html.Node) bool {
	return slices.ContainsFunc(append(p.within(n, 4), n.Parent), func(a *html.Node) bool {
		to, ok := p.Link(elem.Attr(a, "href"))
		return isLink(a) && ok && to.Target() == "/" && to != p.URL
	})
}

// labelled returns the values that have a label on at least half of the pages.
func (all pages) labelled() (columns []*column) {
	uses := map[string]int{}
	for _, p := range all {
		own, body := p.own(), p.body()
		// In a long text, a colon is part of a sentence.
		if body != nil && p.extents[body].letters > 1500 && len(all) == 1 {
			own = slices.DeleteFunc(own, func(n *html.Node) bool {
				return p.holds(body, n) && p.isUnder(n, "p", "li", "h4") && !p.isUnder(n, "td", "th")
			})
		}
		options := p.labelsAmong(p.inQueryForms(own))
		for _, label := range p.labelsAmong(own) {
			if uses[label]++; uses[label] != min(len(all), 2) || p.stopped() {
				continue
			}
			c := &column{field: config.Field{Label: label}, label: label, names: []string{labelName(label)}}
			if c.texts = reader(all.read).texts(c.field); c.filled() > 1 && c.distinct() == 1 && slices.Contains(options, label) {
				continue
			} else if (c.meanLetters() < 100 || c.meanLetters() < 300 && c.filled() > 1) && !noFact.MatchString(label) && !c.mostly(func(text string) bool { return strings.HasSuffix(text, ":") }) {
				columns = append(columns, c)
			}
		}
	}
	return columns
}

// inQueryForms returns those of some elements that are in a form which only chooses how the page is shown.
func (p *page) inQueryForms(nodes []*html.Node) (inside []*html.Node) {
	var form *html.Node
	for _, n := range nodes {
		if n.Data == "form" && strings.EqualFold(elem.Attr(n, "method"), "get") && !p.extents[n].central {
			form = n
		} else if p.holds(form, n) {
			inside = append(inside, n)
		}
	}
	return inside
}

// own returns the elements that are about the page's subject: no furniture, and no cards of other things.
func (p *page) own() []*html.Node {
	if p.subject != nil {
		return slices.Clone(p.subject)
	}
	cards := map[*html.Node]bool{}
	for _, items := range p.repeats() {
		linked := countOf(items, func(n *html.Node) bool { e := p.extents[n]; return e.links > 0 && e.texts+e.images > 2 && !e.central })
		if len(items) > 2 && linked == len(items) && items[0].Data != "tr" && items[0].Data != "p" && p.extents[items[0]].letters < 2*fullItem {
			for _, item := range items {
				cards[item] = true
			}
		}
	}
	skipTo := 0
	p.subject = slices.DeleteFunc(slices.Clone(p.elements), func(n *html.Node) bool {
		if e := p.extents[n]; cards[n] || !e.central && (isHidden(n) || p.isRemark(n)) {
			skipTo = max(skipTo, e.end)
		}
		return p.extents[n].start < skipTo
	})
	return slices.Clone(p.subject)
}

// isRemark reports whether an element holds what customers say, or what a site says on every page.
func (p *page) isRemark(n *html.Node) bool {
	names := elem.Attr(n, "class") + " " + elem.Attr(n, "id")
	return n != p.Root && (elem.Attr(n, "itemprop") == "review" || hasAny(naming.Words(names), remarkWords) && 2*p.extents[n].content < p.extents[p.Root].content ||
		unread.MatchString(names) && p.extents[n].letters < fullItem)
}

// facts returns the price, the date, and the values that markup names.
func (all pages) facts() (columns []*column) {
	var names []string
	found := map[*page]map[string]*html.Node{}
	for _, p := range all {
		found[p] = map[string]*html.Node{}
		start := 0
		if heading := p.heading(func(*html.Node) bool { return true }); heading != nil {
			start = p.extents[heading].start
		}
		for _, n := range p.own() {
			// What is said of the subject stands near its heading.
			const before, after = 30, 600
			if at := p.extents[n].start - start; elem.Attr(n, "itemprop") == "" && (at < -before || at > after) {
				continue
			}
			if name := p.factName(n); name != "" && found[p][name] == nil {
				if found[p][name] = n; !slices.Contains(names, name) && len(names) < maxFacts {
					names = append(names, name)
				}
			}
		}
	}
	for _, name := range names {
		columns = append(columns, all.fit(name, config.Field{}, func(p *page) *html.Node { return found[p][name] })...)
	}
	return columns
}

func (p *page) factName(n *html.Node) string {
	text := p.brief(n)
	if text == "" || isHeading(n) && n.Data == "h1" || strings.HasSuffix(text, ":") || labelled.MatchString(text) || callToAction.MatchString(text) {
		return ""
	}
	if typing.IsPrice(text) && strings.ContainsAny(text, "123456789") && (hasOwnText(n) || p.extents[n].texts > 1) {
		if isStruck(n) {
			return "old_price"
		} else if known, _ := p.markupNames(n, nil); slices.Contains(known, "price") || strings.ContainsFunc(text, isCurrencySign) && !p.isUnder(n, "td", "li", "b", "strong", "em") {
			return "price"
		}
	}
	if !hasOwnText(n) {
		return ""
	} else if n.Data == "time" {
		return "date"
	}
	known, _ := p.markupNames(n, nil)
	switch {
	case len(known) == 0 || len(text) < 3:
	case known[0] == "date" && typing.Guess("date", p.Language(), []string{text}) != "":
		return "date"
	case factNames[known[0]] && (elem.Attr(n, "itemprop") != "" || p.extents[n].texts == 1 && p.isNamed(n) || isLink(n)):
		return known[0]
	}
	return ""
}

func isCurrencySign(r rune) bool { return unicode.Is(unicode.Sc, r) }

// metadata returns what the page tells machines, for what it has not been seen to tell readers.
func (all pages) metadata() (columns []*column) {
	for _, m := range [][2]string{
		{"title", `meta[property="og:title"]`}, {"price", "[itemprop=price][content]"}, {"price", `meta[property$="price:amount"]`},
		{"sku", "meta[itemprop=sku]"}, {"date", `meta[property="article:published_time"]`}, {"image", `meta[property="og:image"]`},
	} {
		columns = append(columns, &column{names: []string{m[0]}, field: config.Field{Selector: m[1], Attribute: "content"}})
	}
	for _, m := range [][2]string{{"price", "float(value.offers.price)"}, {"price", "float(value.offers[0].price)"},
		{"sku", "value.sku"}, {"brand", "value.brand.name"}, {"author", "value.author.name"}} {
		f := config.Field{Selector: `script[type="application/ld+json"]`, As: config.AsJSON, Expr: m[1]}
		columns = append(columns, &column{names: []string{m[0]}, field: f})
	}
	return columns
}
