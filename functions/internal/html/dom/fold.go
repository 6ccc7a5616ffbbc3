package dom

import (
	"slices"
	"strings"
)

var (
	foldNames = []string{"accordion", "collaps", "faq", "answer", "spoiler", "tab-pane", "tabpane", "tab-content", "tabcontent", "tabs__", "tabs-panel"}
	// popupNames are for what a click opens too, and is no part of the page's text.
	popupNames = []string{
		"menu", "nav", "modal", "dialog", "dropdown", "popup", "popover", "drawer", "tooltip", "search", "cart", "filter", "share",
		"cookie", "consent", "error", "success", "feedback", "template", "loading", "empty", "icon",
	}
)

// IsFold reports whether an element is the panel of an accordion or a tab, which a reader opens with
// a click. It looks only at what comes before the element's content, so it can be asked during a parse.
func (t *Tree) IsFold(id ID) bool {
	n := &t.Nodes[id]
	if n.Tag != Div && n.Tag != Section && n.Tag != Dd && n.Tag != P && n.Tag != Article && n.Tag != Ul && n.Tag != Ol {
		return false
	}
	role := t.Attr(id, "role")
	switch {
	case role == "tabpanel":
		return true
	case role != "" && role != "region" && role != "group", t.isNamed(id, popupNames):
		return false
	case n.Tag == Dd, t.isNamed(id, foldNames):
		return true
	}
	before := t.before(id)
	if before == Root {
		return false
	}
	isTitle := t.Nodes[before].Tag.Level() > 0
	if (isTitle || t.Nodes[before].Tag == Button || t.isNamed(before, foldNames)) && n.Parent != Root &&
		(t.isNamed(n.Parent, foldNames) || t.isNamed(t.Nodes[n.Parent].Parent, foldNames)) {
		return true
	}
	// The control is what comes before, or is at the start of it.
	const reach = 4
	for at := before; at < min(id, before+reach); at++ {
		_, expands := t.Lookup(at, "aria-expanded")
		if controls := t.Attr(at, "aria-controls"); expands || controls != "" && controls == t.Attr(id, "id") {
			_, pops := t.Lookup(at, "aria-haspopup")
			return !pops && !t.isNamed(at, popupNames) && (isTitle || n.Tag != Ul)
		}
	}
	return false
}

// before returns an element's previous sibling, or Root.
func (t *Tree) before(id ID) ID {
	parent := t.Nodes[id].Parent
	for at := id - 1; at > parent; at = t.Nodes[at].Parent {
		if t.Nodes[at].Parent == parent {
			return at
		}
	}
	return Root
}

func (t *Tree) isNamed(id ID, parts []string) bool {
	const maxName = 128
	for name, value := range t.Attrs(id) {
		if name == "class" || name == "id" {
			value = strings.ToLower(value[:min(len(value), maxName)])
			if slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(value, part) }) {
				return true
			}
		}
	}
	return false
}
