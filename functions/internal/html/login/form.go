package login

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/html/page"
)

// Form is a login form, as a browser would send it if nothing were typed.
type Form struct {
	// Action is where it is posted to, as written: "" for the page itself.
	Action string
	// Posts is unset for a form that a script sends, whose Action therefore says nothing.
	Posts bool

	fields  url.Values
	buttons []button
	// typed names the fields that a person fills in.
	typed     []string
	passwords int
}

type button struct{ name, value, action string }

// FindForm returns the form that the given fields are for: the one that asks for the most of them,
// and of those the one that asks for least else, as a sign-up form beside it does not.
func FindForm(p *page.Page, given url.Values) (best *Form, found bool) {
	bestScore := 0
	for _, form := range readForms(p.Tree) {
		asked := 0
		for _, name := range form.typed {
			if given.Has(name) {
				asked++
			}
		}
		// A newsletter's form asks for an email too.
		if score := 100*asked - 10*form.passwords - len(form.typed); asked > 0 && score > bestScore && (form.passwords > 0 || asked == len(given)) {
			best, bestScore = form, score
		}
	}
	return best, best != nil
}

// Fill returns what a browser would send beside the given fields, which win over the form's own,
// and where to. It presses the button that they name, or else the first.
func (f *Form) Fill(given url.Values) (rest url.Values, action string) {
	rest = url.Values{}
	for name, values := range f.fields {
		if !given.Has(name) {
			rest[name] = values
		}
	}
	if len(f.buttons) == 0 {
		return rest, f.Action
	}
	pressed := f.buttons[max(0, slices.IndexFunc(f.buttons, func(b button) bool { return given.Has(b.name) }))]
	if pressed.name != "" && !given.Has(pressed.name) {
		rest.Add(pressed.name, pressed.value)
	}
	return rest, cmp.Or(pressed.action, f.Action)
}

// readForms gives a control to the form that it names, or else to the one around it. A form that a
// table has closed at once owns the rest of that table.
func readForms(tree *dom.Tree) (forms []*Form) {
	byElement, byID := map[dom.ID]*Form{}, map[string]*Form{}
	for id := range dom.ID(len(tree.Nodes)) {
		if tree.Nodes[id].Tag == dom.Form {
			form := &Form{Action: strings.TrimSpace(tree.Attr(id, "action")), Posts: strings.EqualFold(tree.Attr(id, "method"), "post"), fields: url.Values{}}
			forms, byElement[id], byID[tree.Attr(id, "id")] = append(forms, form), form, form
		}
	}
	var (
		last *Form
		end  dom.ID
	)
	for id := dom.ID(1); int(id) < len(tree.Nodes); id++ {
		switch n := &tree.Nodes[id]; n.Tag {
		case dom.Template:
			id = n.End - 1
		case dom.Form:
			if last, end = byElement[id], n.End; n.End == id+1 {
				end = tree.Nodes[n.Parent].End
			}
		case dom.Input, dom.Button, dom.Select, dom.Textarea:
			if named := tree.Attr(id, "form"); named != "" && byID[named] != nil {
				byID[named].add(tree, id)
			} else if id < end {
				last.add(tree, id)
			}
		default:
		}
	}
	return forms
}

func (f *Form) add(tree *dom.Tree, id dom.ID) {
	tag, kind, name, value := tree.Nodes[id].Tag, inputType(tree, id), tree.Attr(id, "name"), tree.Attr(id, "value")
	switch {
	case has(tree, id, "disabled") && kind != "submit", kind == "button", kind == "reset", kind == "file":
	case tag == dom.Button, kind == "submit":
		f.buttons = append(f.buttons, button{name, value, tree.Attr(id, "formaction")})
	case name == "":
	case kind == "image":
		f.fields[name+".x"], f.fields[name+".y"] = []string{"0"}, []string{"0"}
	case tag == dom.Select:
		if option, ok := chosen(tree, id); ok {
			f.fields.Add(name, option)
		}
	case tag == dom.Textarea:
		f.fields.Add(name, tree.Line(id))
	case kind == "checkbox", kind == "radio":
		if has(tree, id, "checked") {
			f.fields.Add(name, cmp.Or(value, "on"))
		}
	default:
		if f.fields.Add(name, value); kind != "hidden" {
			f.typed = append(f.typed, name)
		}
		if kind == "password" {
			f.passwords++
		}
	}
}

// chosen returns the value of a select's selected option, or else of its first.
func chosen(tree *dom.Tree, list dom.ID) (value string, found bool) {
	for id := list; id < tree.Nodes[list].End; id++ {
		if tree.Nodes[id].Tag == dom.Option && (!found || has(tree, id, "selected")) {
			if value, found = tree.Lookup(id, "value"); !found {
				value, found = tree.Line(id), true
			}
		}
	}
	return value, found
}

func has(tree *dom.Tree, id dom.ID, attribute string) bool {
	_, ok := tree.Lookup(id, attribute)
	return ok
}
