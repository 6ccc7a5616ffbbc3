package login

import (
	"net/http"
	"net/url"

	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/shared/htmlform"
	"github.com/trawl/trawl/shared/tree"
)

// Form is a login form.
type Form struct {
	form      *htmlform.Form
	passwords int
}

// FindForm returns the form that the given fields are for: the one that asks for the most of them,
// and of those the one that asks for least else, as a sign-up form beside it does not.
func FindForm(p *page.Page, given url.Values) (best *Form, found bool) {
	root, err := tree.StandardHTML(p.Source, false)
	if err != nil {
		return nil, false
	}
	bestScore := 0
	for _, form := range htmlform.Read(root) {
		var typed, asked, passwords int
		for _, c := range form.Controls {
			if !c.IsTyped() {
				continue
			}
			if typed++; given.Has(c.Name) {
				asked++
			}
			if c.Type == "password" {
				passwords++
			}
		}
		// A newsletter's form asks for an email too.
		if score := 100*asked - 10*passwords - typed; asked > 0 && score > bestScore && (passwords > 0 || asked == len(given)) {
			best, bestScore = &Form{form, passwords}, score
		}
	}
	return best, best != nil
}

// Fill returns what a browser would send beside the given fields, which win over the form's own, and
// where to, as written. It presses the button that they name, or else the first. posts is unset for a
// form that a script sends, whose action therefore says nothing.
func (f *Form) Fill(given url.Values) (rest url.Values, action string, posts bool) {
	filled := f.form.Fill(given, f.form.DefaultButton(given), "")
	rest = url.Values{}
	for _, field := range filled.Fields {
		if !given.Has(field.Name) && !field.File {
			rest.Add(field.Name, field.Value)
		}
	}
	return rest, filled.Action, filled.Method == http.MethodPost
}
