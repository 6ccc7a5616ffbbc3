package label

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/shared/tree"
)

func isControl(n *html.Node) bool {
	return n.DataAtom == atom.Select || n.DataAtom == atom.Textarea || n.DataAtom == atom.Input && !strings.EqualFold(tree.Attr(n, "type"), "hidden")
}

// control returns the element that a label element is for, or nil.
func (f *Finder) control(label *html.Node) *html.Node {
	id := tree.Attr(label, "for")
	if id == "" {
		return soleControl(label)
	}
	if f.ids == nil {
		f.ids = map[string]*html.Node{}
		root := label
		for root.Parent != nil {
			root = root.Parent
		}
		for n := range root.Descendants() {
			if id := tree.Attr(n, "id"); id != "" {
				_, repeated := f.ids[id]
				if f.ids[id] = n; repeated { // it says nothing about which is meant
					f.ids[id] = nil
				}
			}
		}
	}
	return f.ids[id]
}

// soleControl returns the control in a label, or in a cell that has no text.
func soleControl(n *html.Node) *html.Node {
	if n.DataAtom != atom.Label && !textOf(n).isBlank() {
		return nil
	}
	for inner := range n.Descendants() {
		if isControl(inner) {
			return inner
		}
	}
	return nil
}

// controlValues returns elements whose text is what a control shows. An input's has the input's attributes.
func controlValues(control *html.Node) []*html.Node {
	switch control.DataAtom {
	case atom.Select:
		return chosen(control)
	case atom.Input, atom.Textarea:
		text := tree.Attr(control, "value")
		if kind := strings.ToLower(tree.Attr(control, "type")); kind == "checkbox" || kind == "radio" {
			_, checked := tree.LookupAttr(control, "checked")
			text = strconv.FormatBool(checked)
		} else if control.FirstChild != nil {
			text = control.FirstChild.Data
		}
		value := holder([]*html.Node{textNode(text)})
		value.Attr = control.Attr
		return []*html.Node{value}
	}
	return []*html.Node{control}
}

func chosen(list *html.Node) (options []*html.Node) {
	var first *html.Node
	for n := range list.Descendants() {
		if n.DataAtom != atom.Option {
			continue
		}
		if first == nil {
			first = n
		}
		if _, selected := tree.LookupAttr(n, "selected"); selected {
			options = append(options, n)
		}
	}
	if _, multiple := tree.LookupAttr(list, "multiple"); len(options) == 0 && first != nil && !multiple {
		return []*html.Node{first}
	}
	return options
}
