package data

// This file learns feeds and other lists in XML.

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/few"
	"github.com/trawl/trawl/controlplane/internal/learn/list"
	"github.com/trawl/trawl/controlplane/internal/learn/naming"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/workflow"
)

func learnXML(doc *workflow.Document, examples []draft.Example) (s Step, missing []string, ok bool) {
	if len(examples) > 0 {
		s.List, missing, ok = list.FromExamples(doc, examples)
	} else if s, ok = feed(doc); !ok {
		s, ok = xmlList(doc)
	}
	if !ok {
		return Step{}, missing, false
	}
	if next, ok := doc.NextInHeader(); ok {
		s.Pagination, s.Next = &config.Pagination{Type: "link_header"}, next
	} else {
		s.followNextLink(doc)
	}
	if s.Key == "" {
		s.chooseKey(doc, doc.Find(s.Items, doc.Whole()))
	}
	return s, missing, true
}

// followNextLink finds the list's own link to its next page, and not one of an item's.
func (s *Step) followNextLink(doc *workflow.Document) {
	for _, m := range doc.Find(config.Field{XPath: "/*/*[@rel='next'][@href] | /rss/channel/*[@rel='next'][@href]"}, doc.Whole()) {
		href, _ := field.Attribute(m.Node, "href")
		if next, ok := doc.Link(href); ok {
			s.Pagination = &config.Pagination{Type: "next_button", Selector: cssOf(m.Node.Parent) + " > " + cssOf(m.Node) + "[rel=next]"}
			s.Next = next
			return
		}
	}
}

func cssOf(n *html.Node) string { return strings.NewReplacer(":", "|", ".", `\.`).Replace(n.Data) }

// feedColumns has, for each column of RSS and Atom, the fields that may give it, the best first.
var feedColumns = []struct {
	name, as  string
	selectors []string
}{
	{"title", "", []string{"> title"}},
	{"url", config.AsURL, []string{"> link"}},
	{"id", "", []string{"> guid", "> id"}},
	{"published", config.AsDateTime, []string{"> pubDate", "> published", "> dc|date"}},
	{"updated", config.AsDateTime, []string{"> updated", "> atom|updated"}},
	{"author", "", []string{"> dc|creator", "> author > name", "> author", "> itunes|author"}},
	{"summary", config.AsMarkdown, []string{"> description", "> summary", "media|description"}},
	{"content", config.AsMarkdown, []string{"> content|encoded", "> content"}},
	{"enclosure", config.AsURL, []string{"> enclosure"}},
	{"image", config.AsURL, []string{"media|thumbnail", "> itunes|image", "media|content"}},
}

func feed(doc *workflow.Document) (s Step, ok bool) {
	switch doc.Root.FirstChild.Data {
	case "rss", "rdf:RDF":
		s.Items.Selector = "item"
	case "feed":
		s.Items.Selector = "entry"
	default:
		return Step{}, false
	}
	items := few.Spread(doc.Find(s.Items, doc.Whole()), sampleSize)
	taken, used := newNames(), map[string]bool{"category": true}
	add := func(name string, fields ...config.Field) {
		for _, f := range fields {
			if slices.ContainsFunc(doc.Values(f, items...), field.IsFilled) {
				s.Columns = append(s.Columns, draft.Column{Name: taken.Claim(name), Field: f})
				return
			}
		}
	}
	for _, column := range feedColumns {
		var fields []config.Field
		for _, selector := range column.selectors {
			fields = append(fields, config.Field{Selector: selector, As: column.as})
			used[strings.ReplaceAll(strings.Fields(strings.TrimPrefix(selector, ">"))[0], "|", ":")] = true
		}
		add(column.name, fields...)
	}
	add("categories", config.Field{Selector: "> category[term]", Attribute: "term", Type: "array"}, config.Field{Selector: "> category", Type: "array"})
	if !s.hasColumn("title") && !s.hasColumn("summary") {
		return Step{}, false
	}
	if s.hasColumn("url") {
		s.Link = &config.Field{Selector: "> link", As: config.AsURL}
	}
	s.Columns = append(s.Columns, xmlColumns(doc, items, taken, used)...)
	return s, true
}

// xmlList takes the elements that are repeated at one path, and have the most to say.
func xmlList(doc *workflow.Document) (s Step, ok bool) {
	var best []*html.Node
	var bestScore float64
	var walk func(same []*html.Node, at string, part bool)
	walk = func(same []*html.Node, at string, part bool) {
		names, children := childrenOf(same)
		size := len(same[0].Attr)
		for _, name := range names {
			if len(children[name]) <= len(same) {
				size++
			}
		}
		score := math.Sqrt(float64(len(same))) * float64(min(size, 10))
		if len(same) == 1 || part {
			score /= 20
		}
		if score > bestScore && same[0].Parent != doc.Root {
			best, bestScore, s.Items = same, score, config.Field{XPath: at}
		}
		for _, name := range names {
			if strings.Count(at, "/") < maxDepth {
				walk(children[name], at+"/"+name, part || len(same) > 1 && size >= 3)
			}
		}
	}
	walk([]*html.Node{doc.Root.FirstChild}, "/"+doc.Root.FirstChild.Data, false)
	if best == nil {
		return Step{}, false
	}
	if simple := (config.Field{Selector: cssOf(best[0])}); len(doc.Find(simple, doc.Whole())) == len(best) {
		s.Items = simple
	}
	s.Columns = xmlColumns(doc, field.Elements(few.Spread(best, sampleSize)), newNames(), nil)
	for i, c := range s.Columns {
		if s.Link == nil && c.Field.As == config.AsURL && !c.Field.IsArray() && linkColumn.MatchString(c.Name) {
			if s.Link = &c.Field; !s.hasColumn("url") {
				s.Columns[i].Name = "url"
			}
		}
	}
	return s, len(s.Columns) > 0
}

// childrenOf returns the names of the elements' children as they first come, and the children of each name.
func childrenOf(elements []*html.Node) (names []string, children map[string][]*html.Node) {
	children = map[string][]*html.Node{}
	for _, element := range elements {
		for child := range element.ChildNodes() {
			if child.Type == html.ElementNode {
				if children[child.Data] == nil {
					names = append(names, child.Data)
				}
				children[child.Data] = append(children[child.Data], child)
			}
		}
	}
	return names, children
}

// xmlColumns returns a column for each attribute and text in the items, but for some of their children.
func xmlColumns(doc *workflow.Document, items []field.Match, taken naming.Taken, except map[string]bool) (columns []draft.Column) {
	add := func(steps []string, many bool) {
		f := config.Field{XPath: cmp.Or(strings.Join(steps, "/"), ".")}
		if many {
			f.Type = "array"
		}
		values, _, lists := kinds(doc.Values(f, items...))
		if values = append(values, slices.Concat(lists...)...); len(columns) >= maxColumns || !slices.ContainsFunc(values, field.IsFilled) {
			return
		}
		var words []string
		for _, step := range steps {
			words = append(words, step[strings.LastIndexAny(step, ":@")+1:])
		}
		if many && len(words) > 1 && strings.HasPrefix(words[len(words)-2], words[len(words)-1]) { // tags/tag is the tags
			words = words[:len(words)-1]
		}
		name := taken.Claim(naming.Name(strings.Join(unwrapped(words), " ")), naming.Name(strings.Join(steps, " ")))
		columns = append(columns, draft.Column{Name: name, Field: typed(doc, name, f, values, items)})
	}
	var walk func(same []*html.Node, steps []string, many bool)
	walk = func(same []*html.Node, steps []string, many bool) {
		for _, name := range attributesOf(same) {
			add(append(slices.Clip(steps), "@"+name), many)
		}
		names, children := childrenOf(same)
		if len(names) == 0 {
			add(steps, many)
		}
		for _, name := range names {
			if len(steps) < 4 && len(columns) < maxColumns && (len(steps) > 0 || !except[name]) {
				walk(children[name], append(slices.Clip(steps), name), many || repeats(children[name]))
			}
		}
	}
	nodes := make([]*html.Node, len(items))
	for i, item := range items {
		nodes[i] = item.Node
	}
	walk(nodes, nil, false)
	return columns
}

func attributesOf(elements []*html.Node) (names []string) {
	for _, element := range elements {
		for _, a := range element.Attr {
			if !strings.HasPrefix(a.Key, "xml") && !strings.HasPrefix(a.Key, "xsi:") && len(names) < maxColumns && !slices.Contains(names, a.Key) {
				names = append(names, a.Key)
			}
		}
	}
	return names
}

// repeats reports whether two of the elements, which are in the document's order, have one parent.
func repeats(elements []*html.Node) bool {
	for i := 1; i < len(elements); i++ {
		if elements[i].Parent == elements[i-1].Parent {
			return true
		}
	}
	return false
}
