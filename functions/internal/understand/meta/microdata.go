package meta

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/meta/sloppy"
	"github.com/trawl/trawl/shared/weburl"
)

// syntax names the attributes by which elements are marked up as items.
type syntax struct{ scope, kind, id, property string }

var (
	microdata = syntax{scope: "itemscope", kind: "itemtype", id: "itemid", property: "itemprop"}
	rdfa      = syntax{scope: "typeof", kind: "typeof", id: "resource", property: "property"}
)

// maxProperties bounds the names of one item's properties.
const maxProperties = 128

// itemWriter writes marked-up elements in the shape of JSON-LD.
type itemWriter struct {
	syntax
	tree *dom.Tree
	base weburl.URL

	out []byte
	// open holds the items being written, and byID the targets of itemref once one is met.
	open []dom.ID
	byID map[string]dom.ID
	// effort is how many more bytes of the page may be read: with itemref, items can share them without end.
	effort int
}

// property is a name and the elements that give its values.
type property struct {
	name string
	ids  []dom.ID
}

func writeItems(s syntax, tree *dom.Tree, base weburl.URL, scopes []dom.ID) (items []json.RawMessage) {
	w := itemWriter{syntax: s, tree: tree, base: base, effort: 8*tree.Size() + 64<<10}
	for _, id := range scopes {
		from := len(w.out)
		if w.item(id); len(w.out) > maxJSON {
			break
		}
		if len(w.out)-from > len("{}") {
			items = append(items, slices.Clone(w.out[from:]))
		}
	}
	return items
}

// RDFa returns the top-level items that a page marks up in RDFa Lite.
func RDFa(tree *dom.Tree, base weburl.URL) (items []Item) {
	var scopes []dom.ID
	for id := dom.ID(1); int(id) < len(tree.Nodes) && len(scopes) < maxItems; id++ {
		if tree.Attr(id, rdfa.scope) != "" && tree.Attr(id, rdfa.property) == "" {
			scopes = append(scopes, id)
		}
	}
	for _, text := range writeItems(rdfa, tree, base, scopes) {
		items = append(items, Value(text).Item())
	}
	return items
}

func (w *itemWriter) item(id dom.ID) {
	w.open, w.out = append(w.open, id), append(w.out, '{')
	if types := strings.Fields(Clip(w.tree.Attr(id, w.kind), maxName)); len(types) > 0 {
		w.member("@type", len(types), func(i int) { w.text(withoutSchema(types[i])) })
	}
	if own := w.tree.Attr(id, w.id); own != "" {
		w.member("@id", 1, func(int) { w.text(own) })
	}
	properties := w.gather(nil, id+1, w.tree.Nodes[id].End)
	for ref := range strings.FieldsSeq(Clip(w.tree.Attr(id, "itemref"), maxName)) {
		if target := w.target(ref); target != dom.Root && !w.tree.Holds(id, target) {
			properties = w.gather(properties, target, w.tree.Nodes[target].End)
		}
	}
	for _, p := range properties {
		w.member(p.name, len(p.ids), func(i int) { w.value(p.ids[i]) })
	}
	w.open, w.out = w.open[:len(w.open)-1], append(w.out, '}')
}

func withoutSchema(name string) string {
	if strings.Contains(name, "schema.org/") || strings.HasPrefix(name, "schema:") {
		return term(name)
	}
	return name
}

// gather adds the properties among a range of nodes, leaving out those of other items.
func (w *itemWriter) gather(properties []property, from, to dom.ID) []property {
	for id := from; id < to && w.effort > 0; id++ {
		if w.effort -= w.tree.Weight(id); w.tree.Nodes[id].Tag == dom.Text {
			continue
		}
		if names := w.tree.Attr(id, w.property); names != "" && len(names) <= maxName {
			for name := range strings.FieldsSeq(names) {
				name = withoutSchema(name)
				if i := slices.IndexFunc(properties, func(p property) bool { return p.name == name }); i >= 0 {
					if p := &properties[i]; p.ids[len(p.ids)-1] != id {
						p.ids = append(p.ids, id)
					}
				} else if len(properties) < maxProperties {
					properties = append(properties, property{name, []dom.ID{id}})
				}
			}
		}
		if _, isItem := w.tree.Lookup(id, w.scope); isItem {
			id = w.tree.Nodes[id].End - 1
		}
	}
	return properties
}

func (w *itemWriter) target(ref string) dom.ID {
	if w.byID == nil {
		w.byID = map[string]dom.ID{}
		for id := dom.ID(len(w.tree.Nodes) - 1); id > dom.Root; id-- {
			if name := w.tree.Attr(id, "id"); name != "" {
				w.byID[name] = id
			}
		}
	}
	return w.byID[ref]
}

// member writes a name with its one value, or with a list of n.
func (w *itemWriter) member(name string, n int, write func(i int)) {
	if w.out[len(w.out)-1] != '{' {
		w.out = append(w.out, ',')
	}
	w.out = append(sloppy.AppendString(w.out, name), ':')
	if n == 1 {
		write(0)
		return
	}
	w.out = append(w.out, '[')
	for i := 0; i < n && len(w.out) <= maxJSON; i++ {
		write(i)
		w.out = append(w.out, ',')
	}
	w.out[len(w.out)-1] = ']'
}

func (w *itemWriter) text(s string) { w.out = sloppy.AppendString(w.out, Clip(s, maxText)) }

func (w *itemWriter) value(id dom.ID) {
	if w.effort -= w.tree.Weight(id); w.effort > 0 && len(w.out) <= maxJSON {
		if _, isItem := w.tree.Lookup(id, w.scope); !isItem {
			text := w.textOf(id)
			w.effort -= len(text)
			w.text(text)
			return
		} else if 2*len(w.open) < maxDepth && !slices.Contains(w.open, id) {
			w.item(id)
			return
		}
	}
	w.out = append(w.out, "null"...)
}

func (w *itemWriter) textOf(id dom.ID) string {
	// The standard allows content on <meta> alone, but search engines read it anywhere.
	if content := w.tree.Attr(id, "content"); content != "" {
		return content
	}
	var link string
	switch n := &w.tree.Nodes[id]; n.Tag {
	case dom.A, dom.Area, dom.Link, dom.Meta:
		link = w.tree.Attr(id, "href")
	case dom.Img, dom.Source, dom.Audio, dom.Video, dom.Embed, dom.Iframe, dom.Track:
		link = w.tree.Attr(id, "src")
	case dom.Object:
		link = w.tree.Attr(id, "data")
	}
	if link != "" {
		if u, err := w.base.Resolve(link); err == nil {
			return u.String()
		}
		return ""
	}
	if value := cmp.Or(w.tree.Attr(id, "datetime"), w.tree.Attr(id, "value")); value != "" {
		return value
	}
	if n := &w.tree.Nodes[id]; n.Hidden {
		for inner := id + 1; inner < n.End; inner++ {
			w.effort -= w.tree.Weight(inner)
		}
		return w.tree.Line(id)
	}
	return w.tree.Visible(id)
}
