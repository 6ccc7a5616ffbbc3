package data

// This file finds the JSON within an HTML page.

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/jsonvalue"
	"github.com/trawl/trawl/shared/workflow"
)

const (
	maxHeld = 24
	// maxAssignments bounds those that are tried in one script, since each may be read to the script's end.
	maxAssignments = 8
	minHeldSize    = 40
)

var (
	assignment = regexp.MustCompile(`=\s*([\[{]|JSON\.parse\()`)
	// assigned matches a global name at the end of a text. Shorter ones are a minifier's, and do not last.
	assigned  = regexp.MustCompile(`(?:^|[\s;{(,])((?:window|self|globalThis)(?:\.[\w$]+|\["\w+"\]|\['\w+'\])+|(?:var|let|const) [\w$]{3,}|[A-Za-z_][\w.]{4,})\s*$`)
	cssName   = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)
	mediaType = regexp.MustCompile(`^[\w/+.-]+$`)
)

// heldText is a text that may start with JSON, and the ways to find it.
type heldText struct {
	text, name string
	from       []config.Field
}

func heldSources(doc *workflow.Document) (sources []*source) {
	var texts []heldText
	for n := range doc.Root.Descendants() {
		if n.DataAtom == atom.Script && n.FirstChild != nil && len(n.FirstChild.Data) >= minHeldSize {
			texts = append(texts, inScript(n)...)
		}
		for _, a := range n.Attr {
			if len(a.Val) >= minHeldSize && (a.Val[0] == '{' || a.Val[0] == '[') && cssName.MatchString(a.Key) {
				texts = append(texts, inAttribute(n, a))
			}
		}
	}
	slices.SortStableFunc(texts, func(a, b heldText) int { return cmp.Compare(len(b.text), len(a.text)) })
	for _, held := range texts[:min(len(texts), 4*maxHeld)] {
		if len(sources) == maxHeld || stopped(doc) {
			break
		}
		if value, err := jsonvalue.Embedded(held.text); err == nil {
			sources = append(sources, &source{doc: doc, value: value, name: held.name, from: append(byType(value), held.from...)})
		}
	}
	return sources
}

func inScript(script *html.Node) (texts []heldText) {
	text := strings.TrimSpace(script.FirstChild.Data)
	var own []config.Field
	id, _ := field.Attribute(script, "id")
	if cssName.MatchString(id) {
		own = append(own, config.Field{Selector: "script#" + id})
	}
	if kind, _ := field.Attribute(script, "type"); strings.Contains(kind, "json") && mediaType.MatchString(kind) {
		own = append(own, config.Field{Selector: fmt.Sprintf("script[type=%q]", kind)})
		if key := firstKey.FindString(text); key != "" {
			own = append(own, config.Field{XPath: fmt.Sprintf("//script[@type='%s'][contains(., '%s')]", kind, key)})
		}
		return []heldText{{text, id, own}}
	}
	for _, at := range assignment.FindAllStringSubmatchIndex(text, 25*maxAssignments) {
		match := assigned.FindStringSubmatch(text[max(at[0]-100, 0):at[0]])
		if match == nil || len(texts) == maxAssignments {
			continue
		}
		name, from := match[1], slices.Clone(own)
		if !strings.Contains(name, "'") {
			from = append(from, config.Field{XPath: fmt.Sprintf("//script[contains(., '%s')]", name)})
		}
		from = append(from, config.Field{Selector: "script", Regex: `(?s)\b` + regexp.QuoteMeta(name) + `\s*=\s*((?:[\[{]|JSON\.parse).*)`})
		texts = append(texts, heldText{text[at[2]:], name, from})
	}
	return texts
}

var firstKey = regexp.MustCompile(`"\w+"\s*:`)

func inAttribute(n *html.Node, a html.Attribute) heldText {
	held := heldText{a.Val, a.Key, []config.Field{{Selector: "[" + a.Key + "]", Attribute: a.Key}}}
	if id, _ := field.Attribute(n, "id"); cssName.MatchString(id) {
		held.from = append(held.from, config.Field{Selector: "#" + id, Attribute: a.Key})
	}
	return held
}

// byType finds JSON-LD by the type that it describes, since a page may have several, in any order.
func byType(value any) []config.Field {
	if list, _ := value.([]any); len(list) > 0 {
		value = list[0]
	}
	o, _ := value.(object)
	mark := textOf(o["@type"])
	if o["@graph"] != nil {
		mark = "@graph"
	} else if !cssName.MatchString(mark) {
		return nil
	}
	return []config.Field{{XPath: fmt.Sprintf(`//script[@type='application/ld+json'][contains(., '"%s"')]`, mark)}}
}

// finder returns the first response.from by which a step gets this very value.
func (src *source) finder() (*config.Field, bool) {
	for _, from := range src.from {
		if value, ok := src.doc.HeldJSON(from); ok && reflect.DeepEqual(value, src.value) {
			return &from, true
		}
	}
	return nil, false
}
