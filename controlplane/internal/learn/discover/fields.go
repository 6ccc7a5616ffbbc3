package discover

// This file chooses a list's columns from its slots and labels, each value once.

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/elem"
	"github.com/trawl/trawl/controlplane/internal/learn/few"
	"github.com/trawl/trawl/controlplane/internal/learn/locate"
	"github.com/trawl/trawl/controlplane/internal/learn/naming"
	"github.com/trawl/trawl/controlplane/internal/learn/typing"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/field"
)

var callToAction = regexp.MustCompile(`(?i)^\W*(?:(?:read|learn|see|view|show) (?:more|details|all|product)|continue reading|add to |buy now|shop now|(?:choose|select) options|quick (?:view|shop))`)

var cutShort = regexp.MustCompile(`[. ]*(?:\.\.[.>]|…)$`)

func matchOf(n *html.Node) field.Match { return field.Match{Node: n} }

func (p *page) readerOf(items []*html.Node) reader {
	matches := field.Elements(items)
	return func(f config.Field) []any { return p.Values(f, matches...) }
}

// columns returns the columns of a group's items, and the one of them that is their own link, if any.
func (p *page) columns(g group) (all []*column, link *column) {
	samples := few.Spread(g.items, maxStudied)
	read, s := p.readerOf(samples), p.survey(g, samples)
	byKind := map[kind][]*column{kindText: p.labelledColumns(samples)}
	for _, one := range s.slots {
		if p.stopped() {
			return nil, nil
		} else if c := s.column(one); c != nil {
			c.texts = read.texts(c.field)
			if cell := cellOf(c.node, c.scope); cell != nil && p.hasHeader(c.scope) {
				c.label = p.headerOf(cell)
			}
			c.label = cmp.Or(c.label, c.field.Label)
			byKind[c.kind] = append(byKind[c.kind], c)
		}
	}
	link = p.ownLink(byKind[kindLink])
	texts := joinPrices(p.distinctTexts(byKind[kindText]), read)
	prefixes := p.prefixesOf(texts)
	title := p.titleAmong(texts, link, byKind[kindLink])
	for _, c := range texts {
		if c.node != nil {
			c.names = p.textNames(c, prefixes)
			// With no name and few values, it is a stray remark.
			if c.label == "" && c != title && cmp.Or(c.names...) == "text" && !elem.IsCell(c.node) && (2*c.filled() < len(samples) || 4*c.distinct() < c.filled() && len(all) > 3) {
				continue
			}
		}
		if c == title {
			c.names = []string{"title"}
			p.untruncate(c, read)
		}
		if c.label != "" && (c.node == nil || elem.IsCell(c.node) || !slices.ContainsFunc(all, func(other *column) bool { return other.label == c.label })) {
			c.names = []string{labelName(c.label), c.fallback()}
		}
		all = append(all, c)
	}
	if i := slices.Index(all, title); i > 0 && (!g.isTable() || all[0].node == nil) {
		all = slices.Insert(slices.Delete(all, i, i+1), 0, title)
	}
	all = slices.Concat(all, p.indexColumns(samples), p.iconColumns(samples), p.keptLinks(byKind[kindLink], link))
	for _, c := range byKind[kindImage] {
		if 2*c.distinct() > c.filled() && 3*c.filled() > len(samples) {
			c.names = []string{"image"}
			return append(all, c), link
		}
	}
	return all, link
}

// fallback returns the name for a labelled column whose label is taken or is only a sign.
func (c *column) fallback() string {
	if naming.Name(c.label) == "" && len(c.names) > 0 {
		return c.names[0]
	}
	return ""
}

func (p *page) headerOf(cell *html.Node) string {
	if labels := locate.Labels(p.Document, cell.Parent, cell); len(labels) > 0 {
		return labels[0]
	}
	return ""
}

// labelledColumns returns a column for each label that many of the samples have.
func (p *page) labelledColumns(samples []*html.Node) (all []*column) {
	uses := map[string]int{}
	for _, item := range samples {
		for _, label := range p.labelsAmong(p.within(item, maxItemNodes)) {
			if uses[label]++; uses[label] != max(2, len(samples)/3) || len(all) == maxSlots {
				continue
			}
			c := &column{field: config.Field{Label: label}, label: label}
			if c.texts = p.readerOf(samples).texts(c.field); c.filled() > 0 {
				all = append(all, c)
			}
		}
	}
	return all
}

// distinctTexts drops the columns that are constant, are labels, or repeat others.
func (p *page) distinctTexts(all []*column) []*column {
	var labels []string
	for _, c := range all {
		if c.node == nil {
			labels = append(labels, c.label)
		}
	}
	all = slices.DeleteFunc(all, func(c *column) bool {
		return c.filled() == 0 || c.node != nil && (c.mostly(callToAction.MatchString) || c.mostly(func(text string) bool {
			return strings.HasSuffix(text, ":") || slices.ContainsFunc(labels, func(label string) bool { return text == label || strings.HasPrefix(text, label+":") })
		}))
	})
	dropped := map[*column]bool{}
	for _, c := range all {
		if c.node == nil || dropped[c] {
			continue
		}
		inner := slices.DeleteFunc(slices.Clone(all), func(other *column) bool { return other == c || dropped[other] || !p.isPartOf(other, c) })
		// A cell is a field by its header, unless markup names the several things in it.
		named := countOf(inner, func(part *column) bool { return p.isNamed(part.node) })
		if len(inner) > 0 && c.isOnly(inner) && (c.label == "" || named > 1) {
			dropped[c] = true
			continue
		}
		for _, part := range inner {
			dropped[part] = c.label != "" && (part.field.IsArray() || 2*part.filled() < c.filled()) || !p.isNamed(part.node) && (!isLink(part.node) || c.label != "" || 2*part.filled() < c.filled())
		}
	}
	var kept []*column
	for _, c := range all {
		if dropped[c] || p.isConstant(c) {
			continue
		}
		headed := c.label != "" && (c.node == nil || elem.IsCell(c.node))
		if i := slices.IndexFunc(kept, c.repeats); i >= 0 && (!headed || kept[i].label == c.label) {
			continue
		}
		kept = append(slices.DeleteFunc(kept, func(other *column) bool { return other.label == "" && other.repeats(c) }), c)
	}
	return kept
}

// isPartOf reports whether a column's element is within another's.
func (p *page) isPartOf(part, whole *column) bool {
	if part.node == nil {
		return false
	}
	outer := p.firstFilled(whole.field, part.scope)
	return outer != part.node && p.holds(outer, part.node)
}

func (p *page) isNamed(n *html.Node) bool {
	return stableClass(n) != "" || n.Data == "time" || n.Data == "del" || n.Data == "ins" || isHeading(n)
}

// isOnly reports whether a column has nothing but some others' texts, and words that hardly change.
func (c *column) isOnly(parts []*column) bool {
	rests := map[string]bool{}
	for i, text := range c.texts {
		for _, part := range parts {
			if part.field.IsArray() {
				text = strings.Replace(withoutCommas(text), withoutCommas(part.texts[i]), "", 1)
			} else {
				text = strings.Replace(text, part.texts[i], "", 1)
			}
		}
		if rest := strings.Join(naming.Words(text), " "); rest != "" {
			rests[rest] = true
		}
	}
	return len(rests) <= 1+len(c.texts)/10
}

// isConstant reports whether a column is the same words in every item, and nothing shows that they are a value.
func (p *page) isConstant(c *column) bool {
	switch {
	case c.node == nil:
		return false
	case c.field.IsArray() && c.label == "": // the same word, once or twice
		words := slices.Sorted(strings.FieldsSeq(strings.Join(c.texts, " ")))
		return c.distinct() == 1 || len(slices.Compact(words)) == 1
	case c.distinct() > 1:
		return false
	case c.label != "":
		return p.extents[c.node].links > 0 || isLink(c.node)
	}
	known, _ := p.markupNames(c.node, c.scope)
	dated := strings.HasPrefix(typing.Guess("", p.Language(), c.texts), config.AsDate)
	valued := c.meanLetters() > 3 && len(known) > 0 && slices.Contains([]string{"availability", "author", "brand", "category", "status", "location"}, known[0])
	return !dated && !valued && !c.mostly(typing.IsPrice)
}

// titleAmong returns the column that names each item: the text of its link, or else a heading.
func (p *page) titleAmong(texts []*column, link *column, links []*column) (title *column) {
	top := 0
	for _, c := range texts {
		if c.node == nil || c.field.IsArray() || 3*c.filled() < 2*len(c.texts) || 2*c.distinct() < c.filled() || c.mostly(rank.MatchString) || c.mostly(rating.MatchString) || typing.Guess("", p.Language(), c.texts) != "" {
			continue
		}
		score := 0
		if known, _ := p.markupNames(c.node, c.scope); len(known) > 0 && (known[0] == "title" || known[0] == "name" || known[0] == "headline") && 10*c.distinct() > 7*c.filled() {
			score += 3
		} else if len(known) > 0 {
			score--
		}
		if p.isUnder(c.node, "h1", "h2", "h3", "h4", "h5", "h6", "dt") {
			score += 3
		}
		if slices.ContainsFunc(links, func(other *column) bool {
			a := p.firstFilled(other.field, c.scope)
			return (link == nil && p.leadsToFiles(other) || link != nil && other.repeats(link)) &&
				(p.holds(a, c.node) || p.holds(c.node, a) && 2*p.extents[a].letters > p.extents[c.node].letters)
		}) {
			score += 3
		}
		if score > top {
			title, top = c, score
		}
	}
	return title
}

// untruncate reads a title that the page cuts short from its link's title attribute, if that has it whole.
// In a directory's index, it is the end of the link.
func (p *page) untruncate(c *column, read reader) {
	if !slices.ContainsFunc(c.texts, cutShort.MatchString) {
		return
	}
	for _, shape := range []config.Field{{Attribute: "title"}, {Attribute: "href", Regex: `([^/]+)/?$`}} {
		for _, inner := range []string{"", " a"} {
			f := located(c.field, shape)
			if f.Selector += inner; inner != "" && f.Label+f.XPath != "" {
				continue
			}
			if whole := read.texts(f); slices.EqualFunc(whole, c.texts, func(long, short string) bool {
				return strings.HasPrefix(long, strings.TrimSuffix(cutShort.ReplaceAllString(short, ""), "/"))
			}) {
				c.field, c.texts = f, whole
				return
			}
		}
	}
}

// keptLinks returns the item's own link, its files, and the links that a header names.
func (p *page) keptLinks(links []*column, own *column) (kept []*column) {
	if own != nil {
		own.names, kept = []string{"url"}, []*column{own}
	}
	for _, c := range links {
		if c == own || slices.ContainsFunc(kept, c.repeats) || c.distinct() < 2 || c.mostly(mediaEnding.MatchString) && p.extents[c.node].images > 0 {
			continue
		}
		named := ""
		if label := labelName(cmp.Or(c.label, p.constantText(c))); label != "" {
			named = strings.TrimSuffix(label, "_url") + "_url"
		}
		if p.leadsToFiles(c) {
			c.names, kept = []string{"file_url", named}, append(kept, c)
		} else if c.label != "" && 2*c.distinct() > len(c.texts) && !slices.ContainsFunc(kept, func(other *column) bool { return other.label == c.label }) {
			c.names, kept = []string{named, "link"}, append(kept, c)
		}
	}
	return kept
}

// constantText returns a link's words if they are few, as those that say what it leads to are.
func (p *page) constantText(c *column) string {
	if text := p.brief(c.node); len(strings.Fields(text)) <= 2 && !strings.ContainsAny(text, "0123456789") {
		return text
	}
	return ""
}
