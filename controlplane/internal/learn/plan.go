package learn

import (
	"slices"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/weburl"
)

// plan is a config that is being learned: a list, a page, or a list and then its items' pages.
type plan struct {
	seed  weburl.URL
	steps []step
	// order, if set, names all that a record is to have.
	order []string
	// The rest is only written out: the user's blocks as JSON, sentences for the top, and a value for each column.
	global, gates string
	doubts        []string
	samples       map[string]any
}

type step struct {
	name, kind, method string
	// items finds a list's items in HTML or XML. response, which has no fields, is set for JSON or CSV.
	items      config.Field
	response   *config.Response
	pagination *config.Pagination
	// guesses and unnumbered are as in data.Step.
	guesses    []config.Pagination
	unnumbered bool
	columns    []draft.Column
	key        string
	// link finds each item's own page, or is nil.
	link *config.Field
}

func column(name string, f config.Field) draft.Column { return draft.Column{Name: name, Field: f} }

func listStep(l draft.List, method string) step {
	return step{name: "list", kind: config.StepCrawl, method: method, items: l.Items, columns: l.Columns, key: l.Key, link: l.Link}
}

func namesOf(columns []draft.Column) (names []string) {
	for _, c := range columns {
		names = append(names, c.Name)
	}
	return names
}

// columnNames returns those of a record, in the order that an export has them unless it is told otherwise.
func (p *plan) columnNames() (names []string) {
	for _, s := range p.steps {
		own, shared := s.split()
		names = slices.Concat(names, namesOf(own), namesOf(shared))
	}
	return names
}

// split divides the columns into those of an item, and those of its page.
func (s *step) split() (own, shared []draft.Column) {
	for _, c := range s.columns {
		if c.Shared || s.kind == config.StepScrape && s.response == nil {
			shared = append(shared, c)
		} else {
			own = append(own, c)
		}
	}
	return own, shared
}

// linkName returns the name of the field that leads to the second step. It is an extra field
// unless a column is that link, and has a name that makes it the item's URL.
func (s *step) linkName() (name string, extra bool) {
	names := namesOf(s.columns)
	for _, name := range config.URLFields {
		if i := slices.Index(names, name); i >= 0 && s.isLink(s.columns[i]) {
			return name, false
		} else if i >= 0 {
			break
		}
	}
	for name = config.URLFields[0]; slices.Contains(names, name); {
		name = "item_" + name
	}
	return name, true
}

func (s *step) isLink(c draft.Column) bool {
	f, link := c.Field, s.link
	return link != nil && !c.Shared && (f.IsLink() || s.response != nil) && !f.IsArray() &&
		[5]string{f.Selector, f.XPath, f.Label, f.Regex, f.Expr} == [5]string{link.Selector, link.XPath, link.Label, link.Regex, link.Expr}
}
