package htmlform

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/trawl/trawl/shared/tree"
)

// Fill returns what a browser sends if it is given these values, and the button is pressed, which may be
// nil. A name that no control has is sent last. charset is the page's, or "" for UTF-8.
func (f *Form) Fill(given url.Values, pressed *Control, charset string) Submission {
	setting := func(name string) string {
		if pressed != nil && tree.HasAttr(pressed.Node, "form"+name) {
			return strings.TrimSpace(tree.Attr(pressed.Node, "form"+name))
		}
		return strings.TrimSpace(tree.Attr(f.Node, name))
	}
	s := Submission{Method: http.MethodGet, Action: setting("action"), Enctype: strings.ToLower(setting("enctype")), Charset: f.charset(charset)}
	if strings.EqualFold(setting("method"), http.MethodPost) {
		s.Method = http.MethodPost
	}
	left := maps.Clone(given)
	for _, c := range f.Controls {
		if !given.Has(c.Name) {
			s.addOwn(c, c == pressed)
			continue
		}
		s.add(c.Name, left[c.Name]...)
		delete(left, c.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(left)) {
		s.add(name, left[name]...)
	}
	return s
}

func (f *Form) charset(page string) string {
	for _, label := range append(strings.Fields(strings.ReplaceAll(tree.Attr(f.Node, "accept-charset"), ",", " ")), page) {
		if enc, err := htmlindex.Get(label); err == nil {
			if name, _ := htmlindex.Name(enc); !strings.HasPrefix(name, "utf-16") && name != "replacement" { // what Get gives has a name
				return name
			}
			break
		}
	}
	return "utf-8"
}

func (s *Submission) add(name string, values ...string) {
	for _, value := range values {
		s.Fields = append(s.Fields, Field{Name: name, Value: value})
	}
}

// addOwn adds what a control sends that was given no value.
func (s *Submission) addOwn(c *Control, pressed bool) {
	switch {
	case c.Submits() && !pressed, c.Disabled && !pressed, c.Type == "button", c.Type == "reset":
	case c.Type == "image":
		s.add(strings.TrimPrefix(c.Name+".x", "."), "1")
		s.add(strings.TrimPrefix(c.Name+".y", "."), "1")
	case c.Name == "", c.isBox() && !tree.HasAttr(c.Node, "checked"):
	case c.Type == "file":
		s.Fields = append(s.Fields, Field{Name: c.Name, File: true})
	case c.Type == "select":
		s.add(c.Name, c.chosen()...)
	case c.Type == "hidden" && strings.EqualFold(c.Name, "_charset_"):
		s.add(c.Name, strings.ToUpper(s.Charset))
	default:
		s.add(c.Name, c.value())
	}
}

// DefaultButton returns the button that the given values name, or else the first, or nil.
func (f *Form) DefaultButton(given url.Values) *Control {
	var first, named *Control
	for _, b := range f.Buttons() {
		if given.Has(b.Name) && (named == nil || given.Get(b.Name) == b.value()) {
			named = b
		}
		first = cmp.Or(first, b)
	}
	return cmp.Or(named, first)
}

// maxOffered is how many of a control's choices an error shows.
const maxOffered = 12

// Choose returns what to send for a value that a person would pick: an option's or a box's value, an
// option's text, or "true" or "false" for a box. Any other control takes the value as it is.
func (f *Form) Choose(name, wanted string) ([]string, error) {
	var choices []option
	var box *Control
	for _, c := range f.Controls {
		switch {
		case c.Name != name:
		case c.Type == "select":
			choices = append(choices, c.options()...)
		case c.isBox():
			box, choices = cmp.Or(box, c), append(choices, option{value: c.value(), label: c.value()})
		}
	}
	byLabel := slices.IndexFunc(choices, func(o option) bool { return strings.EqualFold(o.label, wanted) })
	switch {
	case slices.ContainsFunc(choices, func(o option) bool { return o.value == wanted }):
		return []string{wanted}, nil
	case byLabel >= 0:
		return []string{choices[byLabel].value}, nil
	case box != nil && wanted == "true":
		return []string{box.value()}, nil
	case box != nil && wanted == "false":
		return f.hiddenValues(name), nil
	case box == nil && len(choices) <= 1: // a script may add a select's options
		return []string{wanted}, nil
	}
	var offered []string
	for _, o := range choices[:min(len(choices), maxOffered)] {
		offered = append(offered, fmt.Sprintf("%.40q", o.label))
	}
	return nil, fmt.Errorf("%q has no such choice; it offers %s", name, strings.Join(offered, ", "))
}

// hiddenValues returns what many forms send in the place of a box that is not ticked.
func (f *Form) hiddenValues(name string) (values []string) {
	for _, c := range f.Controls {
		if c.Name == name && c.Type == "hidden" {
			values = append(values, c.value())
		}
	}
	return values
}
