package htmlform

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/shared/tree"
)

// Press is what pressing an element does to a form.
type Press struct {
	Form *Form
	// Button is nil for a postback, which sets fields in its place and may have an action of its own.
	Button *Control
	fields url.Values
	action string
}

// The calls by which ASP.NET submits its form. They may be quoted once more, inside a setTimeout.
const argument = `\s*\\?['"]([^'"\\]*)\\?['"]\s*`

var (
	postBack        = regexp.MustCompile(`__doPostBack\(` + argument + `,` + argument + `\)`)
	postBackOptions = regexp.MustCompile(`WebForm_PostBackOptions\(` + argument + `,` + argument + `(?:,[^,()]*,[^,()]*,` + argument + `)?`)
)

// Pressing returns what a click on an element does, if it submits one of the forms: the element is a
// submit button or a postback link, or is inside one, or holds one.
func Pressing(forms []*Form, element *html.Node) (Press, bool) {
	for _, n := range slices.Concat([]*html.Node{element}, slices.Collect(element.Ancestors()), slices.Collect(element.Descendants())) {
		if n == element || n.DataAtom == atom.A || n.DataAtom == atom.Button || n.DataAtom == atom.Input {
			if p, ok := pressOn(forms, n); ok {
				return p, true
			}
		}
	}
	return Press{}, false
}

func pressOn(forms []*Form, n *html.Node) (p Press, ok bool) {
	script := tree.Attr(n, "onclick")
	if href := strings.TrimSpace(tree.Attr(n, "href")); strings.HasPrefix(strings.ToLower(href), "javascript:") {
		plain, _ := url.PathUnescape(href) // a stray % leaves it as it is
		script += ";" + cmp.Or(plain, href)
	}
	call := postBackOptions.FindStringSubmatch(script)
	if call != nil {
		p.action = call[3]
	} else {
		call = postBack.FindStringSubmatch(script)
	}
	for _, f := range forms {
		if i := slices.IndexFunc(f.Controls, func(c *Control) bool { return c.Node == n }); i >= 0 && f.Controls[i].Submits() && !postBack.MatchString(script) {
			p.Form, p.Button = f, f.Controls[i]
			return p, !p.Button.Disabled
		}
	}
	if call == nil || len(forms) == 0 {
		return p, false
	}
	p.Form = cmp.Or(withControl(forms, "__EVENTTARGET"), withControl(forms, "__VIEWSTATE"), Around(forms, n), forms[0])
	p.fields = url.Values{"__EVENTTARGET": {call[1]}, "__EVENTARGUMENT": {call[2]}}
	return p, true
}

func withControl(forms []*Form, name string) *Form {
	if i := slices.IndexFunc(forms, func(f *Form) bool { return f.Has(name) }); i >= 0 {
		return forms[i]
	}
	return nil
}

// Around returns the form that an element is, belongs to or is inside, or else the first that it holds, or nil.
func Around(forms []*Form, element *html.Node) *Form {
	for _, f := range forms {
		if f.Node == element || isInside(element, f.Node) || slices.ContainsFunc(f.Controls, func(c *Control) bool { return c.Node == element }) {
			return f
		}
	}
	if i := slices.IndexFunc(forms, func(f *Form) bool { return isInside(f.Node, element) }); i >= 0 {
		return forms[i]
	}
	return nil
}

func isInside(n, outer *html.Node) bool { return slices.Contains(slices.Collect(n.Ancestors()), outer) }

// Fill is Form.Fill for the press.
func (p Press) Fill(given url.Values, charset string) Submission {
	all := url.Values{}
	maps.Copy(all, p.fields)
	maps.Copy(all, given)
	s := p.Form.Fill(all, p.Button, charset)
	s.Action = cmp.Or(p.action, s.Action)
	return s
}

// IsPlain reports whether the press surely tells the server what is wanted. A button inside a form may
// also be only a script's, which keeps the form from being sent.
func (p Press) IsPlain() bool {
	switch b := p.Button; {
	case b == nil, p.Form.Has("__VIEWSTATE") && b.Name != "":
		return true
	case tree.HasAttr(b.Node, "onclick"), tree.HasAttr(p.Form.Node, "onsubmit"):
		return false
	case b.Name != "", tree.HasAttr(b.Node, "formaction"):
		return true
	}
	return len(p.Form.Buttons()) == 1 && slices.ContainsFunc(p.Form.Controls, func(c *Control) bool { return c.Type == "hidden" })
}
