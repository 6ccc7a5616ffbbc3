package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/htmlform"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/selector"
	"github.com/trawl/trawl/shared/weburl"
)

// Submits says which form a task submits. Its URL and Identity hold nothing that the form's page
// gave, so it is the same task on every run, whatever tokens the site hands out.
type Submits int

const (
	// NoForm is an ordinary request.
	NoForm Submits = iota
	// StepForm is the step's own, on the page at the task's URL. FillForm gives its request.
	StepForm
	// NextForm is that of the next button on the page before. NextForm gives its request.
	NextForm
)

// FormRequest submits a form. Its URL is concealed, and its Body may hold secrets.
type FormRequest struct {
	URL                 weburl.URL
	Method, ContentType string
	Body                []byte
}

// form is a step's form, compiled. Its fields are the step's body.
type form struct {
	// locator and submit may be nil.
	locator, submit *locator
}

func (c *compiler) form(path string, from *config.Form) (*form, *body) {
	optional := func(key, source string) *locator {
		if source == "" {
			return nil
		}
		return new(c.locator(path+"."+key, source, false))
	}
	return &form{optional("selector", from.Selector), optional("submit", from.Submit)}, &body{form: true, data: c.value(path+".fields", from.Fields)}
}

func (s *step) submits(at *position) Submits {
	switch {
	case at.Form != nil:
		return NextForm
	case s.form == nil, at.Given, s.pager.is(urlPattern) && at.Before > 0:
		return NoForm
	}
	return StepForm
}

// FillForm returns the request that submits a StepForm, given the page that it is on. Its error is an *Error.
func (p *Program) FillForm(t Task, a Answer) (FormRequest, error) {
	s, in, err := p.open(t)
	if err != nil {
		return FormRequest{}, err
	}
	pg := &page{base: p.Reveal(a.URL), charset: a.Charset, search: selector.NewSearch(a.Stop)}
	if failure := pg.parseHTML(a.Text); failure != nil {
		return FormRequest{}, failure
	}
	request, err := p.fillForm(s, in, pg, t.URL, a.URL)
	if err = cmp.Or(pg.search.Err(), err); err != nil {
		return FormRequest{}, &Error{outcome.BadContent, p.Scrub(fmt.Sprintf("the form at %s cannot be submitted: %v", a.URL, err))}
	}
	return request, nil
}

func (p *Program) fillForm(s *step, in *input, pg *page, asked, shown weburl.URL) (FormRequest, error) {
	hiding, revealing := &scope{secrets: p.secrets, input: in}, &scope{secrets: p.secrets, input: in, reveal: true}
	hidden, given := s.formValues(hiding), s.formValues(revealing)
	press, err := s.form.find(pg, given)
	if err != nil {
		return FormRequest{}, err
	}
	inURL := press.Fill(nil, "").Method == http.MethodGet
	for _, name := range slices.Sorted(maps.Keys(given)) {
		var chosen []string
		for i, wanted := range given[name] {
			values, err := press.Form.Choose(name, wanted)
			if err != nil {
				return FormRequest{}, err
			} else if inURL && hidden[name][i] != wanted && slices.Equal(values, []string{wanted}) {
				values = []string{hidden[name][i]} // a URL gets its secrets only on the wire
			}
			chosen = append(chosen, values...)
		}
		given[name] = chosen
	}
	// The pager has put its parameters in the task's URL, unless the config's fields hold them.
	var paging query
	for _, name := range s.pager.params() {
		switch q := queryOf(asked); {
		case !q.has(name) || given.Has(name):
		case inURL || press.Form.Has(name):
			given.Set(name, q.get(name))
		default:
			paging = paging.set(name, q.get(name))
		}
	}

	filled := press.Fill(given, pg.charsetName())
	for i := range filled.Fields {
		if f := &filled.Fields[i]; inURL && !given.Has(f.Name) {
			f.Name, f.Value = p.disarm(f.Name), p.disarm(f.Value)
		}
	}
	target, err := p.actionOf(pg, shown, filled.Action)
	if err != nil {
		return FormRequest{}, err
	} else if revealing.usedSecret && !p.Configured(target) {
		return FormRequest{}, fmt.Errorf("its fields hold an ENV value, and it is sent to %s, which is not an origin that the config names", target.Origin())
	}
	q := queryOf(target)
	for _, param := range paging {
		q = q.set(splitParam(param))
	}
	if target, err = q.on(target); err != nil {
		return FormRequest{}, err
	}
	return p.formRequest(target, &filled)
}

// formValues fills in the config's fields.
func (s *step) formValues(sc *scope) url.Values {
	data := sc.value(s.body.data)
	s.pager.setInBody(data, &sc.input.Page)
	fields, _ := data.(map[string]any)
	values := url.Values{}
	for name, value := range fields {
		if value != nil {
			values[name] = []string{}
		}
		for _, one := range listOf(value) {
			values.Add(name, textOf(one))
		}
	}
	return values
}

// find returns the form that the config means, with the button to press.
func (f *form) find(pg *page, given url.Values) (htmlform.Press, error) {
	forms := htmlform.Read(pg.tree.Nodes[0])
	if len(forms) == 0 {
		return htmlform.Press{}, errors.New("the page has no form")
	}
	if f.locator != nil {
		var selected *htmlform.Form
		if found := pg.search.Find(f.locator.css, pg.tree); found.Length() > 0 {
			selected = htmlform.Around(forms, found.Nodes[0])
		}
		if selected == nil {
			return htmlform.Press{}, fmt.Errorf("form.selector, %q, matches no form", f.locator.source)
		}
		forms = []*htmlform.Form{selected}
	} else {
		// A misspelt name must not pass for a search with no filter.
		names := controlNames(forms)
		for _, name := range slices.Sorted(maps.Keys(given)) {
			if forms = slices.DeleteFunc(forms, func(form *htmlform.Form) bool { return !form.Has(name) }); len(forms) == 0 {
				return htmlform.Press{}, fmt.Errorf("no form has %q with the other fields; the page has %.300s. To send it anyway, give form.selector", name, names)
			}
		}
	}
	if f.submit == nil {
		return htmlform.Press{Form: forms[0], Button: forms[0].DefaultButton(given)}, nil
	}
	for _, element := range pg.search.Find(f.submit.css, pg.tree).Nodes {
		if press, ok := htmlform.Pressing(forms, element); ok {
			return press, nil
		}
	}
	return htmlform.Press{}, fmt.Errorf("form.submit, %q, matches no button or postback link of the form", f.submit.source)
}

func controlNames(forms []*htmlform.Form) string {
	var names []string
	for _, form := range forms {
		for _, c := range form.Controls {
			if c.Name != "" && c.Type != "hidden" {
				names = append(names, c.Name)
			}
		}
	}
	return cmp.Or(strings.Join(slices.Compact(names), ", "), "no named control")
}

func (pg *page) charsetName() string {
	if pg.charset == nil {
		return ""
	}
	name, _ := htmlindex.Name(pg.charset) // one with no name is taken for UTF-8
	return name
}

// actionOf returns, concealed, where a form on the page at shown is sent.
func (s *secrets) actionOf(pg *page, shown weburl.URL, action string) (weburl.URL, error) {
	if action == "" {
		return shown.WithoutRoute(), nil
	}
	u, err := pg.base.ResolveIn(action, pg.charset)
	if err != nil {
		return u, fmt.Errorf("its action, %.100q, is no http or https URL", s.Scrub(action))
	}
	return s.Adopt(u), nil
}

func (s *secrets) formRequest(target weburl.URL, filled *htmlform.Submission) (r FormRequest, err error) {
	if r.URL, r.Method = target, filled.Method; r.Method == http.MethodPost {
		r.ContentType, r.Body = filled.Body()
		return r, nil
	}
	if r.URL, err = splitQuery(filled.Query()).on(target); err != nil {
		return r, fmt.Errorf("its fields do not fit in a URL: %w", err)
	}
	r.URL = s.Conceal(r.URL)
	return r, nil
}
