package config

import (
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/expression"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/selector"
)

// URLFields are the names that make a field its item's URL, the stronger first.
var URLFields = []string{"detail_url", "url"}

// ReadsJSON reports whether the step's answers are JSON, in which selectors are paths.
func (s *Step) ReadsJSON() bool {
	return s.Method == MethodAPI && s.Config.Extraction == nil || s.Config.Response != nil
}

// ItemSyntax returns that of the selectors of the step's items and their fields. They are in HTML that
// a JSON answer holds, if it has both a data_path and an item_selector.
func (s *Step) ItemSyntax() Syntax {
	if r := s.Config.Response; !s.ReadsJSON() || r != nil && r.DataPath != "" && s.hasItemSelector() {
		return InHTML
	}
	return InJSON
}

// checkSelector checks one that is applied to the whole answer.
func (s *Step) checkSelector(text string) error {
	if s.ReadsJSON() {
		return unlessVariable(selector.CheckPath, text)
	}
	return unlessVariable(selector.CheckCSS, text)
}

// namedField is a field, wherever in its step the config gives it.
type namedField struct {
	Field
	name, path string
}

func namedFields(path string, fields map[string]Field) (all []namedField) {
	for _, name := range sortedKeys(fields) {
		all = append(all, namedField{fields[name], name, fault.Key(path, name)})
	}
	return all
}

func (s *Step) fields() (all []namedField) {
	if e := s.Config.Extraction; e != nil {
		all = namedFields("config.extraction.fields", e.Fields)
	}
	if r := s.Config.Response; r != nil {
		all = append(all, namedFields("config.response.metadata_fields", r.MetadataFields)...)
	}
	return append(all, namedFields("selectors", s.Selectors)...)
}

// fieldCount counts nested fields too.
func (s *Step) fieldCount() (n int) {
	for _, f := range s.fields() {
		n += 1 + countFields(f.Fields)
	}
	return n
}

// fieldSet holds the names of the fields that an item has.
type fieldSet struct {
	names []string
	// open is set if there are more, which only the site knows.
	open bool
}

func (f fieldSet) with(more fieldSet) fieldSet {
	return fieldSet{slices.Concat(f.names, more.names), f.open || more.open}
}

func (f fieldSet) has(name string) bool { return f.open || slices.Contains(f.names, name) }

// ownFields returns the fields that the step reads. If it names none but a URL, it takes a JSON
// item whole, and of an HTML item the link and the text.
func (s *Step) ownFields() (own fieldSet) {
	for _, f := range s.fields() {
		own.names = append(own.names, f.name)
	}
	if s.ItemSyntax() == InHTML {
		if len(own.names) == 0 && s.hasItemSelector() {
			own.names = []string{"detail_url", "content"}
		}
		return own
	}
	links := URLFields
	if r := s.Config.Response; r != nil && r.URLField != "" {
		if links = []string{r.URLField}; strings.ContainsAny(r.URLField, ".[$") {
			links = []string{"detail_url"}
		}
		own.names = append(own.names, links...)
	}
	own.open = !slices.ContainsFunc(own.names, func(name string) bool { return !slices.Contains(links, name) })
	return own
}

// passedFields returns those of its own fields that the step carries to the next.
func (s *Step) passedFields() fieldSet {
	if names := s.Output.MetadataFields; names != nil {
		return fieldSet{names: names}
	}
	return s.ownFields()
}

func (s *Step) hasItemSelector() bool {
	return s.Config.Extraction != nil && s.Config.Extraction.ItemSelector+s.Config.Extraction.ItemXPath != ""
}

// GuessURLField returns the field that is an item's URL by its name, or as the step's only link. It is "" if there is none.
func (s *Step) GuessURLField() string {
	fields := s.fields()
	for _, name := range URLFields {
		if slices.ContainsFunc(fields, func(f namedField) bool { return f.name == name }) {
			return name
		}
	}
	links := slices.DeleteFunc(fields, func(f namedField) bool { return !f.IsLink() || f.name == "documents" })
	if len(links) != 1 {
		return ""
	}
	return links[0].name
}

// hasURLField reports whether it is clear which of an HTML item's fields is its URL.
func (s *Step) hasURLField() bool { return s.GuessURLField() != "" || s.ownFields().has(URLFields[0]) }

// findsItems reports whether the step has a way to tell one item of a page from the next.
func (s *Step) findsItems() bool {
	r := s.Config.Response
	hasLabel := slices.ContainsFunc(s.fields(), func(f namedField) bool { return f.Label != "" }) // as for the rows of CSV
	return s.hasItemSelector() || r != nil && (r.DataPath != "" || r.Format == FormatCSV) ||
		s.Type == StepCrawl && (s.ReadsJSON() || s.hasURLField() || hasLabel)
}

// validateReading checks the keys that say what to take from an answer.
func (s *Step) validateReading(faults *fault.List) {
	if e := s.Config.Extraction; e != nil {
		report(faults, "config.extraction.item_selector", unlessVariable(s.ItemSyntax().Check, e.ItemSelector))
		report(faults, "config.extraction.item_xpath", unlessVariable(selector.CheckXPath, e.ItemXPath))
		if e.ItemXPath != "" && e.ItemSelector != "" {
			faults.Add("config.extraction.item_xpath", "finds the items, as item_selector does; keep one")
		} else if e.ItemXPath != "" && s.ItemSyntax() == InJSON {
			faults.Add("config.extraction.item_xpath", "is for HTML and XML; in JSON, response.data_path finds the items")
		}
	}
	if r := s.Config.Response; r != nil {
		under(faults, "config.response", s.validateResponse)
	}
	paths := map[string]string{}
	for _, f := range s.fields() {
		if first, repeated := paths[f.name]; repeated {
			faults.Add(f.path, "is also given as %s; keep one", first)
		}
		paths[f.name] = f.path
		under(faults, f.path, func(faults *fault.List) { s.validateField(f, faults) })
	}
}

func (s *Step) validateResponse(faults *fault.List) {
	c, r := &s.Config, s.Config.Response
	if mayRender(s.Method) && r.From == nil {
		faults.Add("", `is for JSON, and the method %q reads HTML; use selectors, "from", or the method "api"`, s.Method)
	}
	if r.From != nil && r.Format == FormatCSV {
		faults.Add("from", `finds JSON in a page, and the format is "csv"; keep one`)
	} else if r.From != nil {
		under(faults, "from", func(faults *fault.List) {
			allowOnly(faults, *r.From, "has no effect here; from only finds the JSON", "selector", "xpath", "label", "attribute", "regex")
			r.From.validate(InHTML, 0, faults)
		})
	}
	if s.ItemSyntax() == InHTML {
		refuse(faults, *r, "is for JSON items, and extraction finds these in the HTML at data_path; use extraction.fields", "url_field", "metadata_fields")
	}
	if r.Encoding != "" && c.Encoding != "" && !strings.EqualFold(r.Encoding, c.Encoding) {
		faults.Add("encoding", "is another name for the step's own encoding, and differs; keep one")
	}
	validateEncoding(faults, "encoding", r.Encoding)
	report(faults, "data_path", s.checkSelector(r.DataPath))
	report(faults, "url_field", s.checkSelector(r.URLField))
}

func (s *Step) validateField(f namedField, faults *fault.List) {
	f.validate(s.ItemSyntax(), 0, faults)
	if strings.TrimSpace(f.Selector+f.XPath+f.Label+f.Attribute+f.Regex+f.Expr) == "" && f.Default == nil && f.Fields == nil && !s.ListsItems() {
		faults.Add("selector", "is required")
	}
}

// validateExpressions is given the fields that a step's items have, its own and those carried to it.
func (s *Step) validateExpressions(known fieldSet, faults *fault.List) {
	validateExpressions(s.fields(), known, faults)
	if s.Where != "" {
		_, err := expression.Compile(s.Where, known.variables())
		report(faults, "where", err)
	}
}

// validateOutput is given the fields that a step's items have, its own and those carried to it.
func (s *Step) validateOutput(fields fieldSet, final bool, faults *fault.List) {
	o := s.Output
	for i, name := range o.MetadataFields {
		checkFieldName(faults, fault.Index("metadata_fields", i), name, fields)
	}
	if !final {
		refuse(faults, o, "is for a step that yields records; this one passes its items on", "main_content_field", "key_field")
		return
	}
	if o.MainContentField != "" {
		checkFieldName(faults, "main_content_field", o.MainContentField, fields)
	}
	if o.KeyField != "" && !s.findsItems() {
		faults.Add("key_field", "tells listed items apart, and this step lists none; its records are known by their URL")
	} else if o.KeyField != "" {
		checkFieldName(faults, "key_field", o.KeyField, fields)
	}
}

func checkFieldName(faults *fault.List, path, name string, fields fieldSet) {
	if !fields.has(name) {
		faults.Missing(path, "field", name, fields.names)
	}
}
