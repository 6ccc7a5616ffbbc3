package config

import (
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/selector"
)

// readsJSON reports whether the step's answers are JSON, in which selectors are paths.
func (s *Step) readsJSON() bool {
	return s.Method == MethodAPI || s.Config.Response != nil
}

func (s *Step) checkSelector(text string) error {
	if s.readsJSON() {
		return selector.CheckPath(text)
	}
	return selector.CheckCSS(text)
}

// namedField is a field, wherever in its step the config gives it.
type namedField struct {
	Field
	name, path string
}

func (s *Step) fields() []namedField {
	var all []namedField
	add := func(path string, fields map[string]Field) {
		for _, name := range sortedKeys(fields) {
			all = append(all, namedField{fields[name], name, fault.Key(path, name)})
		}
	}
	if e := s.Config.Extraction; e != nil {
		add("config.extraction.fields", e.Fields)
	}
	if r := s.Config.Response; r != nil {
		add("config.response.metadata_fields", r.MetadataFields)
	}
	add("selectors", s.Selectors)
	return all
}

func (s *Step) fieldNames() []string {
	var names []string
	for _, f := range s.fields() {
		names = append(names, f.name)
	}
	return names
}

// yieldsURLs reports whether it is clear which of an item's values is its URL.
func (s *Step) yieldsURLs() bool {
	fields := s.fields()
	if r := s.Config.Response; r != nil && (r.URLField != "" || r.DataPath != "" && len(fields) == 0) {
		return true
	}
	links := 0
	for _, f := range fields {
		if f.name == "detail_url" || f.name == "url" {
			return true
		}
		if strings.EqualFold(f.Attribute, "href") {
			links++
		}
	}
	return links == 1
}

// validateReading checks the keys that say what to take from an answer.
func (s *Step) validateReading(faults *fault.List) {
	if e := s.Config.Extraction; e != nil {
		report(faults, "config.extraction.item_selector", s.checkSelector(e.ItemSelector))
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
	if s.Method == MethodBrowser {
		faults.Add("", `is for JSON, and a browser step reads HTML; use selectors, or the method "api"`)
	}
	if r.DataPath != "" && c.Extraction != nil && c.Extraction.ItemSelector != "" {
		faults.Add("data_path", "finds the items, as extraction.item_selector does; keep one")
	}
	if r.Encoding != "" && c.Encoding != "" && !strings.EqualFold(r.Encoding, c.Encoding) {
		faults.Add("encoding", "is another name for the step's own encoding, and differs; keep one")
	}
	validateEncoding(faults, "encoding", r.Encoding)
	report(faults, "data_path", selector.CheckPath(r.DataPath))
	report(faults, "url_field", selector.CheckPath(r.URLField))
}

func (s *Step) validateField(f namedField, faults *fault.List) {
	report(faults, "selector", s.checkSelector(f.Selector))
	switch {
	case strings.TrimSpace(f.name) == "":
		faults.Add("", "a field needs a name")
	case strings.TrimSpace(f.Selector) == "" && f.Attribute == "" && !s.ListsItems():
		faults.Add("selector", "is required")
	case s.readsJSON() && f.Attribute != "":
		faults.Add("attribute", "is for HTML; this step reads JSON, where the selector is the path of the value")
	case strings.ContainsAny(f.Attribute, " \t\r\n\"'<>/=[]()"):
		faults.Add("attribute", `must be "text", "html" or one attribute's name, like "href"`)
	}
}

// validateOutput is given the fields that a step's items have, its own and those carried to it.
func (s *Step) validateOutput(fields []string, final bool, faults *fault.List) {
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
	if o.KeyField != "" && !s.ListsItems() {
		faults.Add("key_field", "tells listed items apart, and this step lists none; its records are known by their URL")
	} else if o.KeyField != "" {
		checkFieldName(faults, "key_field", o.KeyField, fields)
	}
}

func checkFieldName(faults *fault.List, path, name string, fields []string) {
	if !slices.Contains(fields, name) {
		faults.Missing(path, "field", name, fields)
	}
}
