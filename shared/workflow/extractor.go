package workflow

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/selector"
)

// The names of fields that mean something without being named in a step's output.
const (
	titleField     = "title"
	contentField   = "content"
	documentsField = "documents"
)

var urlFields = []string{"detail_url", "url"}

// extractor reads one step's items from its pages.
type extractor struct {
	json bool
	// lists is set if a page holds any number of items, and not just one.
	lists bool
	// items is item_selector or data_path, or nil.
	items *locator
	// filter is the one in data_path, or nil.
	filter *filter
	// fields is sorted by name.
	fields                 []field
	urlField, contentField string
	// guessesURL is set if other steps need a URL from each item, even where no field gives one.
	guessesURL bool
	// written is every selector, as text.
	written []any
}

// locator is a selector for HTML, or a path for JSON.
type locator struct {
	source string
	css    selector.CSS
	path   selector.Path
}

type field struct {
	locator
	name, attribute string
	array, required bool
	// pageWide is set for a field that is read from the page, and given to each of its items.
	pageWide bool
}

// row is one item's values by field name.
type row = map[string]any

func (c *compiler) extractor(s *step) extractor {
	cfg, path := &s.Config, s.path+".config"
	x := extractor{json: s.Method == config.MethodAPI && cfg.Extraction == nil || cfg.Response != nil, lists: s.ListsItems()}
	fields := map[string]field{}
	add := func(path string, from map[string]config.Field, pageWide bool) {
		for _, name := range slices.Sorted(maps.Keys(from)) {
			f := from[name]
			fields[name] = field{
				locator: c.locator(fault.Key(path, name), f.Selector, x.json), name: name,
				attribute: strings.ToLower(f.Attribute), array: f.Type == "array", required: f.Required, pageWide: pageWide,
			}
		}
	}
	if from := cfg.Extraction; from != nil {
		add(path+".extraction.fields", from.Fields, false)
		if from.ItemSelector != "" {
			x.items = new(c.locator(path+".extraction.item_selector", from.ItemSelector, x.json))
		}
	}
	if from := cfg.Response; from != nil {
		add(path+".response.metadata_fields", from.MetadataFields, false)
		if from.DataPath != "" {
			x.items = new(c.locator(path+".response.data_path", from.DataPath, x.json))
			x.lists, x.filter = x.lists || x.items.path.Many(), filterOf(x.items.source)
		}
		x.urlField = from.URLField
	}
	add(s.path+".selectors", s.Selectors, x.lists && x.items != nil && len(fields) > 0)

	if _, ok := fields[x.urlField]; !ok && x.urlField != "" {
		// It is a path in the item, not the name of a field.
		f := field{locator: c.locator(path+".response.url_field", x.urlField, x.json), name: x.urlField}
		if strings.ContainsAny(f.name, ".[$") {
			f.name = urlFields[0]
		}
		f.array = f.path.Many()
		fields[f.name], x.urlField = f, f.name
	}
	x.urlField = cmp.Or(x.urlField, guessURLField(fields))
	x.guessesURL = !c.job.Final(s.index)
	x.contentField = cmp.Or(s.Output.MainContentField, contentField)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		f := fields[name]
		x.fields = append(x.fields, f)
		x.written = append(x.written, []any{name, f.source, f.attribute, f.array, f.required, f.pageWide})
	}
	if x.items != nil {
		x.written = append(x.written, x.items.source)
	}
	return x
}

func (c *compiler) locator(path, source string, json bool) locator {
	l := locator{source: c.fixed(path, source)}
	var err error
	if json {
		l.path, err = selector.CompilePath(l.source)
	} else {
		l.css, err = selector.CompileCSS(l.source)
	}
	if err != nil {
		c.faults.Add(path, "%v", err)
	}
	return l
}

func guessURLField(fields map[string]field) string {
	for _, name := range urlFields {
		if _, ok := fields[name]; ok {
			return name
		}
	}
	var links []string
	for name, f := range fields {
		if f.attribute == "href" && name != documentsField {
			links = append(links, name)
		}
	}
	if len(links) != 1 {
		return ""
	}
	return links[0]
}

func (x *extractor) field(name string) *field {
	if i := slices.IndexFunc(x.fields, func(f field) bool { return f.name == name }); i >= 0 {
		return &x.fields[i]
	}
	return nil
}

// missing returns the first required field that a row lacks, or nil.
func (x *extractor) missing(r row) *field {
	for i := range x.fields {
		if f := &x.fields[i]; f.required && !isFilled(r[f.name]) {
			return f
		}
	}
	return nil
}

// isBlank reports whether none of the item's own fields matched, as in a table's heading row.
func (x *extractor) isBlank(r row) bool {
	for name, value := range r {
		if f := x.field(name); isFilled(value) && (f == nil || !f.pageWide) {
			return false
		}
	}
	return true
}

// itemID tells a listed item from the others by its own fields, since what it shares with its page
// may differ on a page that only repeats another.
func (x *extractor) itemID(r row, keyField string) string {
	own := maps.Clone(r)
	maps.DeleteFunc(own, func(name string, _ any) bool {
		f := x.field(name)
		return f != nil && (f.pageWide || !x.json && x.items == nil && name != x.urlField)
	})
	if isFilled(own[keyField]) {
		return textOf(own[keyField])
	}
	return jsonOf(own)
}

func isFilled(value any) bool {
	if list, ok := value.([]any); ok {
		return len(list) > 0
	}
	return value != nil && value != ""
}
