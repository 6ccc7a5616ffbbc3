package field

// This file takes a field's value from its matches, as far as its regex.

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/template"
	"github.com/trawl/trawl/shared/tree"
)

// flags are HTML's attributes that say it by being there.
var flags = []string{"checked", "selected", "disabled", "hidden", "open", "required", "readonly", "multiple", "download", "itemscope", "inert"}

// findAndTake returns a field's value in an item, and its matches as far as they were needed.
// A single value is nearly always in the first match, so the rest of the item is searched only if it is not.
func (f *Field) findAndTake(pg *Page, item Match) (matches []Match, value any) {
	if f.css != nil && item.Node != nil && !f.IsArray() && f.As != config.AsJSON {
		first := Match{Node: pg.Search.FirstNode(*f.css, item.Node)}
		if first.Node == nil {
			return nil, nil
		} else if value = f.Take(pg, first); IsFilled(value) && !isLinkElement(first.Node) {
			return []Match{first}, value
		}
	}
	matches = f.Find(pg, item)
	return matches, f.take(pg, matches)
}

// take returns the first of the matches' values that is not blank, or for an array all of them.
func (f *Field) take(pg *Page, matches []Match) any {
	if f.Attribute == "" && !f.IsArray() {
		matches = ownLinks(matches)
	}
	if f.As == config.AsJSON && !f.IsArray() && len(matches) > 1 {
		matches = f.bestDocument(pg, matches)
	}
	if !f.IsArray() {
		var first any
		for _, m := range matches {
			value := f.Take(pg, m)
			if IsFilled(value) || m.isJSON() && f.regex == nil { // in JSON a blank or a null is a value
				return value
			} else if first == nil {
				first = value
			}
		}
		return first
	}
	if len(matches) == 1 && matches[0].Node == nil && !f.Many() {
		matches = spread(matches[0])
	}
	all := make([]any, len(matches))
	for i, m := range matches {
		all[i] = f.Take(pg, m)
	}
	return all
}

// spread returns the items of a JSON list, none for a null, and any other match by itself.
func spread(m Match) (items []Match) {
	list, ok := m.Value.([]any)
	if !ok && m.Value != nil {
		return []Match{m}
	}
	for _, value := range list {
		items = append(items, Match{Value: value})
	}
	return items
}

// Take returns what one match gives the field before that has its type: nil if it lacks the attribute or
// the regex. For a field with nested ones, an element gives itself.
func (f *Field) Take(pg *Page, m Match) any {
	// Neither a string of HTML nor a label can name the element that has the attribute.
	if f.Attribute != "" && (m.Node == nil || f.Label != "") {
		if m = AsHTML(m); m.Node != nil && f.Attribute != "text" && f.Attribute != "html" {
			m.Node = cmp.Or(firstWith(m.Node, f.Attribute), m.Node)
		}
	}
	value, attribute := m.Value, m.attribute
	if m.Node != nil {
		if f.nested != nil && f.expr == nil && f.As != config.AsJSON {
			return m
		}
		value, attribute = f.fromElement(f.holder(m.Node))
	}
	if f.regex != nil && !f.leadsOn() {
		value = pg.masked(value) // a secret could not be found again once it is cut or changed
	}
	if f.regex != nil && value != nil {
		value = f.firstGroup(textOf(value))
	}
	if text, ok := value.(string); ok && f.isLink(text, attribute) {
		return pg.Absolute(text)
	}
	return value
}

// fromElement also returns the attribute that the value is from, if any.
func (f *Field) fromElement(element *html.Node) (value any, attribute string) {
	switch name := cmp.Or(f.Attribute, f.impliedAttribute(element)); name {
	case "html":
		return innerHTML(element), ""
	case "text":
	case "":
		if f.As == config.AsMarkdown {
			return OuterHTML(element), ""
		} else if ref, ok := f.impliedLink(element); ok {
			return ref, "href"
		}
	default:
		text, ok := Attribute(element, name)
		switch {
		case f.As == config.AsBoolean && f.regex == nil && slices.Contains(flags, name) && !tree.InXML(element):
			return ok, name
		case text != "" && f.As == config.AsURL && f.regex == nil && strings.HasSuffix(name, "srcset"):
			return strings.TrimSuffix(strings.Fields(text)[0], ","), name
		case ok:
			return text, name
		}
		return nil, ""
	}
	if f.As == config.AsJSON || f.regex != nil && element.DataAtom == atom.Script {
		return writtenText(element), ""
	}
	if readsAsHTML(element, f.Lines) {
		element = heldHTML(element)
	}
	if f.isFigure() {
		return f.figureText(element), ""
	}
	return VisibleText(element, f.Lines), ""
}

func (f *Field) impliedLink(element *html.Node) (string, bool) {
	if f.As != config.AsURL && (!f.Link && !isLinkElement(element) || f.As != "") {
		return "", false
	} else if href, ok := Href(element); ok || f.As != config.AsURL {
		return href, ok
	}
	picture := cmp.Or(firstWith(element, "src"), element)
	for _, name := range []string{"data-src", "data-lazy-src", "data-original"} { // src is then a placeholder
		if src, _ := Attribute(picture, name); src != "" {
			return src, true
		}
	}
	return Attribute(picture, "src")
}

// firstWith returns the element, or else the first within it, that has an attribute, or nil.
func firstWith(element *html.Node, attribute string) *html.Node {
	if _, ok := Attribute(element, attribute); ok {
		return element
	}
	for n := range element.Descendants() {
		if _, ok := Attribute(n, attribute); ok {
			return n
		}
	}
	return nil
}

// isLink reports whether a text is sure to be one. What a regex has cut out of an href may be only an id.
func (f *Field) isLink(text, attribute string) bool {
	linking := attribute == "href" || attribute == "src"
	switch {
	case f.As != "":
		return f.As == config.AsURL && (attribute != "" || f.regex != nil)
	case f.regex == nil:
		return linking
	}
	return f.Link || linking && strings.ContainsAny(text, "/?")
}

// firstGroup returns the first group that took part in the regex's match, or else the match, or nil.
func (f *Field) firstGroup(text string) any {
	at := f.regex.FindStringSubmatchIndex(text)
	if at == nil {
		return nil
	} else if len(at) == 2 {
		return strings.TrimSpace(text[at[0]:at[1]])
	}
	for i := 2; i < len(at); i += 2 {
		if at[i] >= 0 {
			return strings.TrimSpace(text[at[i]:at[i+1]])
		}
	}
	return nil
}

// isForMachines reports whether a match is written for programs, and so in no locale.
func (f *Field) isForMachines(m Match) bool {
	name := cmp.Or(m.attribute, f.Attribute)
	if name == "" && m.Node != nil {
		name = f.impliedAttribute(f.holder(m.Node))
	}
	switch {
	case name == "content", name == "value", name == "datetime", strings.HasPrefix(name, "data-"):
		return true
	case m.Node != nil:
		return tree.InXML(m.Node)
	default:
		return name == "" && !m.prose
	}
}

// textOf returns a value as it stands in a string.
func textOf(value any) string {
	text, _ := template.Text(value) // it is a JSON value
	return text
}

func clip(text string) string {
	for i := range text {
		if i > maxExample {
			return text[:i] + "…"
		}
	}
	return text
}
