package data

// This file chooses a list and its columns where there is no example.

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/few"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/workflow"
)

const (
	maxColumns = 80
	// maxCSVColumns is within the fields that a step may have.
	maxCSVColumns = 450
)

var (
	// plumbing matches the keys by which a format or a server keeps its own books.
	plumbing = regexp.MustCompile(`^(?:__\w+|_(?:index|type|score|version|seq_no|primary_term|ignored|shards)|@(?:type|context)|@odata\.\w+)$`)
	markup   = regexp.MustCompile(`</[a-zA-Z]\w*>|<br\s*/?>|&(?:#\d+|#x[\da-fA-F]+|amp|quot|lt|gt|nbsp|[a-z]{1,2}(?:quo|dash|uml|acute));`)
)

func discover(sources []*source) (Step, bool) {
	type choice struct {
		src  *source
		list *collection
	}
	var choices []choice
	for _, src := range sources {
		c := collect(src.value)
		if src.from == nil {
			return discoverAnswer(src, c)
		}
		for _, list := range c.found {
			if src.isContent(list) {
				choices = append(choices, choice{src, list})
				break
			}
		}
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(b.list.score, a.list.score) })
	for _, c := range choices {
		if s, ok := c.src.listing(c.list); ok {
			s.Doubts = append(s.Doubts, "These rows are from JSON within the page, which may hold more than the page shows. If you want others, give an example.")
			return s, true
		}
	}
	return Step{}, false
}

func discoverAnswer(src *source, c collector) (Step, bool) {
	if len(c.found) > 0 {
		if best := c.found[0]; !best.part && (!c.emptyMain || mainList.MatchString(best.path.word(0))) {
			s, ok := src.listing(best)
			if other := c.found[min(1, len(c.found)-1)]; other != best && 3*other.score > best.score {
				s.Doubts = append(s.Doubts, fmt.Sprintf("The answer has another list, at %s. To read that one, give an example of it.", other.path))
			}
			return s, ok
		}
	}
	if _, isObject := src.value.(object); !isObject || c.emptyMain && !holdsThing(src.value) {
		return Step{}, false
	}
	s, _ := src.step(nil)
	s.Columns, s.Doubts = columnsOf(src.doc, &collection{items: []any{src.value}})
	return s, len(s.Columns) > 0
}

func holdsThing(value any) bool {
	o, _ := value.(object)
	inner, _ := o["data"].(object)
	return isThing(o) || isThing(inner)
}

func (src *source) listing(list *collection) (Step, bool) {
	s, ok := src.step(list)
	if !ok {
		return Step{}, false
	}
	columns, doubts := columnsOf(src.doc, list)
	s.Columns, s.Doubts = columns, append(s.Doubts, doubts...)
	s.linkAndKey(src, list)
	// The field of this name is its record's URL.
	if i := slices.IndexFunc(s.Columns, func(c draft.Column) bool { return s.Link != nil && sameLocator(c.Field, *s.Link) }); i >= 0 && !s.hasColumn("url") {
		if s.Key == s.Columns[i].Name {
			s.Key = "url"
		}
		s.Columns[i].Name, s.Columns[i].Field = "url", *s.Link
	}
	return s, len(s.Columns) > 0
}

func sameLocator(a, b config.Field) bool {
	return a.Selector == b.Selector && a.Label == b.Label && a.XPath == b.XPath
}

func (s *Step) hasColumn(name string) bool {
	return slices.ContainsFunc(s.Columns, func(c draft.Column) bool { return c.Name == name })
}

// Details returns the columns of like answers in JSON, each about one thing, but for those that are known by name.
func Details(docs []*workflow.Document, known []draft.Column) []draft.Column {
	var values []any
	for _, doc := range docs {
		if _, ok := doc.Value.(object); ok {
			values = append(values, doc.Value)
		}
	}
	if len(values) == 0 {
		return nil
	}
	columns, _ := columnsOf(docs[0], &collection{items: values})
	return slices.DeleteFunc(columns, func(c draft.Column) bool {
		return slices.Contains(config.URLFields, c.Name) || slices.ContainsFunc(known, func(k draft.Column) bool { return k.Name == c.Name })
	})
}

// columnsOf returns a column for each leaf of a list's items.
func columnsOf(doc *workflow.Document, list *collection) (columns []draft.Column, doubts []string) {
	items := few.Spread(list.items, sampleSize)
	leaves := slices.DeleteFunc(leavesOf(items, false), func(l leaf) bool { return isPlumbing(l, list) || doc.Table == nil && allAre(l.values, isBlank) })
	sortAsWritten(doc, list, leaves[:min(len(leaves), 10*maxColumns)])
	most := maxColumns
	if doc.Table != nil {
		most = maxCSVColumns
	}
	if len(leaves) > most {
		doubts = append(doubts, fmt.Sprintf("The items have %d values each; the %d that most items have were taken.", len(leaves), most))
		slices.SortStableFunc(leaves, func(a, b leaf) int { return min(len(b.values), len(items)) - min(len(a.values), len(items)) })
		leaves = leaves[:most]
	}
	if empty := emptyKeys(items); len(empty) > 0 {
		doubts = append(doubts, fmt.Sprintf("No item here has a value for %.200s, so those have no column.", strings.Join(empty, ", ")))
	}
	for i, name := range namesOf(leaves, list) {
		columns = append(columns, draft.Column{Name: name, Field: typed(doc, name, leaves[i].field(doc), leaves[i].values, matches(items))})
	}
	return columns, doubts
}

func isBlank(value any) bool { return value == "" }

// emptyKeys returns those that are null, blank or an empty list in all the items.
func emptyKeys(items []any) []string {
	_, objects, _ := kinds(items)
	keys, byKey := members(objects)
	return slices.DeleteFunc(keys, func(key string) bool {
		scalars, objects, lists := kinds(byKey[key])
		return !allAre(scalars, isBlank) || len(objects)+len(slices.Concat(lists...)) > 0 || plumbing.MatchString(key)
	})
}

func isPlumbing(l leaf, list *collection) bool {
	words := l.path.words()
	if len(words) == 0 {
		return false
	}
	switch first, in := words[0], list.path.word(0); {
	case in == "edges" && first == "cursor", in == "hits" && (first == "sort" || first == "_highlightResult"),
		in == "features" && (first == "type" || first == "geometry" && l.path.word(0) == "type"), in == "itemlistelement" && first == "position":
		return true
	case first == "relationships":
		return l.path.word(0) != "id"
	case first == "_links":
		return l.path.word(1) != "self" || l.path.word(0) != "href"
	}
	return slices.ContainsFunc(words, plumbing.MatchString)
}
