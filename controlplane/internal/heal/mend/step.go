package mend

// This file reads and replaces the parts of a step. No function changes what another step shares.

import (
	"cmp"
	"maps"
	"regexp"
	"strings"

	"github.com/trawl/trawl/shared/config"
)

// nothing is the selector of a dropped field whose own would now read another column.
const nothing = ":not(*)"

var (
	byPosition = regexp.MustCompile(`:(nth|first|last|only)-|[+~]|\[\d+\]|(last|position)\(\)|-sibling::|(following|preceding)::`)
	byName     = regexp.MustCompile(`[.#][\pL_-]|\[[\pL@]|contains\(`)
)

// isNamed reports whether a field is found by what the site calls it, so that what it finds is still that thing.
func isNamed(f config.Field, in config.Syntax) bool {
	source := f.Selector + f.XPath
	return in != config.InHTML || f.Label != "" || byName.MatchString(source) && !byPosition.MatchString(source)
}

func groupsOf(s *config.Step) (extraction, response map[string]config.Field) {
	if e := s.Config.Extraction; e != nil {
		extraction = e.Fields
	}
	if r := s.Config.Response; r != nil {
		response = r.MetadataFields
	}
	return extraction, response
}

func fieldsOf(s *config.Step) map[string]config.Field {
	all := map[string]config.Field{}
	extraction, response := groupsOf(s)
	maps.Copy(all, extraction)
	maps.Copy(all, response)
	maps.Copy(all, s.Selectors)
	return all
}

// isShared reports whether a list's field is read from the page, and not from each item.
func isShared(s *config.Step, name string) bool {
	extraction, response := groupsOf(s)
	_, ok := s.Selectors[name]
	return ok && s.ListsItems() && len(extraction)+len(response) > 0 && locatorOf(itemsOf(s)) != ""
}

func cloned(s config.Step) config.Step {
	s.Selectors = maps.Clone(s.Selectors)
	if e := s.Config.Extraction; e != nil {
		s.Config.Extraction = new(*e)
		s.Config.Extraction.Fields = maps.Clone(e.Fields)
	}
	if r := s.Config.Response; r != nil {
		s.Config.Response = new(*r)
		s.Config.Response.MetadataFields = maps.Clone(r.MetadataFields)
	}
	return s
}

// withField replaces a field. One that is new joins the items' own.
func withField(s config.Step, name string, f config.Field) config.Step {
	s = cloned(s)
	extraction, response := groupsOf(&s)
	groups := []map[string]config.Field{extraction, response, s.Selectors}
	for _, group := range groups {
		if _, ok := group[name]; ok {
			group[name] = f
			return s
		}
	}
	for _, group := range groups {
		if len(group) > 0 {
			group[name] = f
			break
		}
	}
	return s
}

// itemsOf returns what finds a step's items. In JSON its Selector is their path.
func itemsOf(s *config.Step) (items config.Field) {
	if e := s.Config.Extraction; e != nil {
		items = config.Field{Selector: e.ItemSelector, XPath: e.ItemXPath}
	}
	if r := s.Config.Response; r != nil && s.ItemSyntax() == config.InJSON {
		items.Selector = cmp.Or(r.DataPath, items.Selector)
	}
	return items
}

func withItems(s config.Step, items config.Field) config.Step {
	s = cloned(s)
	if s.ItemSyntax() == config.InJSON {
		s.Config.Response = cmp.Or(s.Config.Response, &config.Response{})
		s.Config.Response.DataPath = items.Selector
		return s
	}
	s.Config.Extraction = cmp.Or(s.Config.Extraction, &config.Extraction{})
	s.Config.Extraction.ItemSelector, s.Config.Extraction.ItemXPath = items.Selector, items.XPath
	return s
}

// urlField names the field that stands for response.url_field while a step is mended.
const urlField = "url_field"

// linkOf names the field of a lifted step that leads to the next step, or is "".
func linkOf(job *config.Job, index int) string {
	s := &job.Steps[index]
	switch r := s.Config.Response; {
	case job.Final(index):
		return ""
	case r == nil || r.URLField == "":
		return s.GuessURLField()
	case locatorOf(fieldsOf(s)[r.URLField]) != "" || fieldsOf(s)[r.URLField].Expr != "":
		return r.URLField
	}
	return urlField
}

// lifted returns a job's step with its url_field among its fields, so that it is judged and learned as they are.
func lifted(job *config.Job, index int) config.Step {
	s := cloned(job.Steps[index])
	if r := s.Config.Response; linkOf(job, index) == urlField {
		r.MetadataFields = maps.Collect(maps.All(r.MetadataFields))
		r.MetadataFields[urlField] = config.Field{Selector: r.URLField, As: config.AsURL}
	}
	return s
}

// lowered returns a lifted step as a config has it. A url_field that is a key also names a column, which keeps its name.
func lowered(s config.Step) config.Step {
	s = cloned(s)
	r := s.Config.Response
	if r == nil || r.URLField == "" || r.URLField == urlField || r.MetadataFields[urlField].Selector == "" {
		return s
	}
	path := r.MetadataFields[urlField].Selector
	if delete(r.MetadataFields, urlField); strings.ContainsAny(r.URLField, ".[$") {
		if r.URLField = path; !strings.ContainsAny(path, ".[$") {
			r.URLField = "$." + path
		}
	} else if path != r.URLField {
		r.MetadataFields[r.URLField] = config.Field{Selector: path}
	}
	return s
}

func locatorOf(f config.Field) string { return f.Selector + f.XPath + f.Label }

// moved returns a field that is found as another is.
func moved(f, to config.Field) config.Field {
	f.Selector, f.XPath, f.Label = to.Selector, to.XPath, to.Label
	return f
}

// reshaped is moved for a value that is also spelled in another way. Its type stays.
func reshaped(f, to config.Field) config.Field {
	f = moved(f, to)
	f.Attribute, f.Regex, f.Format, f.Locale, f.As = to.Attribute, to.Regex, to.Format, to.Locale, cmp.Or(f.As, to.As)
	return f
}
