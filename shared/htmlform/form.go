// Package htmlform reads a page's forms, fills them in, and says what a browser would send, by the
// HTML Standard's rules for form submission. It does no I/O.
package htmlform

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/shared/tree"
)

// Form is a form element and the controls that it owns, in the page's order.
type Form struct {
	Node     *html.Node
	Controls []*Control
}

// Control is an input, a button, a select or a textarea.
type Control struct {
	Node *html.Node
	Name string
	// Type is an input's, in lower case, or "select" or "textarea". A button's is "submit" unless it says otherwise.
	Type     string
	Disabled bool
}

// Read returns the forms under root. A control belongs to the form that it names, or else to the
// one around it. A form that a table has closed at once owns the rest of that table.
func Read(root *html.Node) []*Form {
	r := reader{byID: map[string]*Form{}}
	r.visit(root, false)
	for _, c := range r.controls {
		if owner := cmp.Or(r.byID[tree.Attr(c.Node, "form")], c.around); owner != nil {
			owner.Controls = append(owner.Controls, c.Control)
		}
	}
	return r.forms
}

type reader struct {
	forms    []*Form
	byID     map[string]*Form
	controls []placedControl
	// open is the form that the walk is in, until it leaves the element openUntil.
	open      *Form
	openUntil *html.Node
}

type placedControl struct {
	*Control
	around *Form
}

func (r *reader) visit(n *html.Node, disabled bool) {
	switch n.DataAtom {
	case atom.Template:
		return
	case atom.Form:
		r.open, r.openUntil = &Form{Node: n}, n
		for n.FirstChild == nil && slices.Contains([]atom.Atom{atom.Table, atom.Tbody, atom.Thead, atom.Tfoot, atom.Tr}, r.openUntil.Parent.DataAtom) {
			r.openUntil = r.openUntil.Parent
		}
		if id := tree.Attr(n, "id"); id != "" && r.byID[id] == nil {
			r.byID[id] = r.open
		}
		r.forms = append(r.forms, r.open)
	case atom.Fieldset:
		disabled = disabled || tree.HasAttr(n, "disabled")
	case atom.Input, atom.Button, atom.Select, atom.Textarea:
		r.controls = append(r.controls, placedControl{&Control{n, tree.Attr(n, "name"), typeOf(n), disabled || tree.HasAttr(n, "disabled")}, r.open})
	}
	for child := range n.ChildNodes() {
		r.visit(child, disabled)
	}
	if n == r.openUntil {
		r.open = nil
	}
}

func typeOf(n *html.Node) string {
	switch kind := strings.ToLower(tree.Attr(n, "type")); {
	case n.DataAtom == atom.Input:
		return cmp.Or(kind, "text")
	case n.DataAtom != atom.Button:
		return n.Data
	case kind == "button", kind == "reset":
		return kind
	}
	return "submit"
}

// Has reports whether the form has a control of that name.
func (f *Form) Has(name string) bool {
	return slices.ContainsFunc(f.Controls, func(c *Control) bool { return c.Name == name })
}

// Buttons returns the controls that submit the form.
func (f *Form) Buttons() []*Control {
	return slices.DeleteFunc(slices.Clone(f.Controls), func(c *Control) bool { return !c.Submits() })
}

// Submits reports whether pressing the control submits its form.
func (c *Control) Submits() bool { return c.Type == "submit" || c.Type == "image" }

// IsTyped reports whether a person types the control's value on one line.
func (c *Control) IsTyped() bool {
	others := []string{"hidden", "submit", "image", "button", "reset", "file", "checkbox", "radio", "select", "textarea"}
	return c.Name != "" && !c.Disabled && !slices.Contains(others, c.Type)
}

func (c *Control) isBox() bool { return c.Type == "checkbox" || c.Type == "radio" }

// value is what the control sends if it is ticked, pressed or left alone.
func (c *Control) value() string {
	switch {
	case c.Type == "textarea":
		return textIn(c.Node)
	case c.isBox() && !tree.HasAttr(c.Node, "value"):
		return "on"
	case c.Type == "submit" && c.Node.DataAtom == atom.Input && !tree.HasAttr(c.Node, "value"):
		return "Submit"
	}
	return tree.Attr(c.Node, "value")
}

type option struct {
	value, label       string
	selected, disabled bool
}

func (c *Control) options() (all []option) {
	for n := range c.Node.Descendants() {
		if n.DataAtom != atom.Option {
			continue
		}
		o := option{tree.Attr(n, "value"), strings.Join(strings.Fields(textIn(n)), " "), tree.HasAttr(n, "selected"), tree.HasAttr(n, "disabled") || n.Parent.DataAtom == atom.Optgroup && tree.HasAttr(n.Parent, "disabled")}
		if !tree.HasAttr(n, "value") {
			o.value = o.label
		}
		all = append(all, o)
	}
	return all
}

// chosen returns the values of a select that is left alone.
func (c *Control) chosen() (values []string) {
	all := c.options()
	selected := slices.DeleteFunc(slices.Clone(all), func(o option) bool { return !o.selected })
	first := slices.IndexFunc(all, func(o option) bool { return !o.disabled })
	switch size := tree.Attr(c.Node, "size"); {
	case tree.HasAttr(c.Node, "multiple"):
	case len(selected) > 0:
		selected = selected[len(selected)-1:]
	case first >= 0 && (size == "" || size == "0" || size == "1"):
		selected = all[first : first+1]
	}
	for _, o := range selected {
		if !o.disabled {
			values = append(values, o.value)
		}
	}
	return values
}

func textIn(element *html.Node) string {
	var text strings.Builder
	for n := range element.Descendants() {
		if n.Type == html.TextNode {
			text.WriteString(n.Data)
		}
	}
	return text.String()
}
