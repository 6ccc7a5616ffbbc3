package field

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/label"
	"github.com/trawl/trawl/shared/selector"
)

// Match is an item, or what a Locator finds in one: an element, or else a value.
type Match struct {
	Node  *html.Node
	Value any
	// attribute names the attribute that an XPath took Value from, and prose is set if it took it from the page's text.
	attribute string
	prose     bool
}

func (m Match) isJSON() bool { return m.Node == nil && !m.prose && m.attribute == "" }

// Locator finds things in an item. The zero Locator finds the item itself.
type Locator struct {
	// Source is the selector, the XPath or the label, as it was written.
	Source string
	// A selector is both css and path where the config does not say whether it will meet HTML or JSON.
	css   *selector.CSS
	path  *selector.Path
	xpath *selector.XPath
	label string
	// single is set if only the first place of a label counts.
	single bool
}

// NewLocator compiles the part of a field that finds its value.
func NewLocator(from config.Field, in config.Syntax) (Locator, error) {
	l := Locator{Source: cmp.Or(from.Selector, from.XPath, from.Label), label: from.Label, single: !from.IsArray()}
	switch {
	case from.XPath != "":
		xpath, err := selector.CompileXPath(from.XPath)
		l.xpath = &xpath
		return l, err
	case from.Selector == "":
		return l, nil
	}
	if css, err := selector.CompileCSS(from.Selector); err == nil {
		l.css = &css
	}
	if path, err := selector.CompilePath(from.Selector); err == nil {
		l.path = &path
	}
	return l, in.Check(from.Selector)
}

// CSS returns Source if that is a CSS selector, or else "".
func (l *Locator) CSS() string {
	if l.css == nil {
		return ""
	}
	return l.Source
}

// Many reports whether it is a path that can select several values.
func (l *Locator) Many() bool { return l.path != nil && l.path.Many() }

// Find returns the matches in an item, in the page's order.
func (l *Locator) Find(pg *Page, item Match) (found []Match) {
	switch {
	case l.Source == "":
		return []Match{item}
	case item.Node == nil:
		if cell, ok := pg.cell(l.Source, item.Value); ok {
			return []Match{cell}
		}
		for _, value := range l.findValues(pg, item.Value) {
			found = append(found, Match{Value: value})
		}
	case l.xpath != nil:
		for _, f := range pg.Search.Evaluate(*l.xpath, item.Node) {
			m := Match{Node: f.Node, Value: f.Value, attribute: strings.ToLower(f.Attribute)}
			if text, ok := f.Value.(string); ok {
				if m.Value, m.prose = strings.TrimSpace(text), f.Attribute == ""; m.prose {
					m.Value = strings.Join(strings.Fields(text), " ")
				}
			}
			found = append(found, m)
		}
	case l.label != "":
		if named := xmlNamed(item.Node, l.label); named != nil {
			return named
		}
		if pg.labels == nil {
			pg.labels = label.NewFinder()
		}
		if l.single {
			return Elements(pg.labels.FindFirst(l.label, item.Node))
		}
		found = Elements(pg.labels.Find(l.label, item.Node))
	case l.css != nil:
		found = Elements(pg.Search.Nodes(*l.css, item.Node))
	}
	return found
}

// findValues takes a label in JSON for a key, in any case.
func (l *Locator) findValues(pg *Page, item any) []any {
	if l.path != nil {
		return pg.Search.Select(*l.path, item)
	} else if l.label == "" {
		return nil
	}
	object, _ := item.(Row)
	if value, ok := object[l.label]; ok {
		return []any{value}
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if strings.EqualFold(strings.TrimSpace(key), l.label) {
			return []any{object[key]}
		}
	}
	return nil
}

// Elements returns a Match for each node.
func Elements(nodes []*html.Node) []Match {
	matches := make([]Match, len(nodes))
	for i, n := range nodes {
		matches[i].Node = n
	}
	return matches
}
