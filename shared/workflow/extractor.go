package workflow

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/expression"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/selector"
)

// The names of fields that mean something without being named in a step's output.
const (
	titleField     = "title"
	contentField   = "content"
	documentsField = "documents"
)

var urlFields = config.URLFields

// extractor reads one step's items from its pages.
type extractor struct {
	// json is set if the answer is JSON, or if from finds JSON in it.
	json bool
	from *field.Field
	// format is response.format, or "" if the answer decides.
	format string
	// lists is set if a page holds any number of items, and not just one.
	lists bool
	// items finds the items in JSON, or there the HTML that holds them. elements finds those in HTML. Each may be nil.
	items    *locator
	elements *field.Locator
	// filter is the one in data_path, or nil.
	filter *filter
	fields field.Set
	// where is nil if every item is kept.
	where                  *expression.Program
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

type row = field.Row

func (c *compiler) extractor(s *step) extractor {
	cfg, path, in := &s.Config, s.path+".config", s.ItemSyntax()
	x := extractor{json: s.ReadsJSON(), lists: s.ListsItems()}
	fields := field.Compiler{Fill: c.fixed, Faults: &c.faults}
	if from := cfg.Extraction; from != nil {
		x.fields = fields.Set(path+".extraction.fields", from.Fields, in)
		if items := (config.Field{Selector: from.ItemSelector, XPath: from.ItemXPath}); in == config.InHTML && items.Selector+items.XPath != "" {
			x.elements = &fields.Field(path+".extraction.item_selector", "", items, in).Locator
		} else if items.Selector != "" {
			x.items = new(c.locator(path+".extraction.item_selector", from.ItemSelector, true))
		}
	}
	if from := cfg.Response; from != nil {
		x.fields, x.urlField = append(x.fields, fields.Set(path+".response.metadata_fields", from.MetadataFields, in)...), from.URLField
		x.format = from.Format
		if from.DataPath != "" {
			x.items = new(c.locator(path+".response.data_path", from.DataPath, true))
			x.lists, x.filter = x.lists || x.items.path.Many(), filterOf(x.items.source)
		}
		if from.From != nil {
			x.from = fields.Field(path+".response.from", "", *from.From, config.InHTML)
			x.from.As = config.AsJSON
		}
	}
	shared := x.lists && x.findsItems() && len(x.fields) > 0
	for _, f := range fields.Set(s.path+".selectors", s.Selectors, in) {
		f.Shared, x.fields = shared, append(x.fields, f)
	}
	if x.urlField != "" && x.fields.Get(x.urlField) == nil { // it is a path in the item, not the name of a field
		f := fields.Field(path+".response.url_field", x.urlField, config.Field{Selector: x.urlField}, in)
		if strings.ContainsAny(f.Name, ".[$") {
			f.Name = urlFields[0]
		}
		if f.Many() {
			f.Type = "array"
		}
		x.fields, x.urlField = append(slices.DeleteFunc(x.fields, func(other *field.Field) bool { return other.Name == f.Name }), f), f.Name
	}
	x.guessesURL, x.contentField = !c.job.Final(s.index), cmp.Or(s.Output.MainContentField, contentField)
	x.urlField = cmp.Or(x.urlField, s.GuessURLField())
	x.settleFields()
	if s.Where != "" {
		var err error
		if x.where, err = expression.Compile(s.Where, nil); err != nil {
			c.faults.Add(s.path+".where", "%v", err)
		}
		x.written = append(x.written, s.Where)
	}
	return x
}

// settleFields gives the fields the meanings that their names have, once all are known.
func (x *extractor) settleFields() {
	slices.SortFunc(x.fields, func(a, b *field.Field) int { return strings.Compare(a.Name, b.Name) })
	for _, f := range x.fields {
		f.Link, f.Lines = f.Name == x.urlField || f.Name == documentsField, f.Name == x.contentField
	}
	x.written = x.fields.Recipe()
	if x.items != nil {
		x.written = append(x.written, x.items.source)
	}
	if x.elements != nil {
		x.written = append(x.written, x.elements.Source)
	}
	if x.format == config.FormatCSV {
		x.written = append(x.written, x.format)
	}
	if x.from != nil {
		x.written = append(x.written, field.Set{x.from}.Recipe())
	}
}

// findsItems reports whether the config says where a page's items are.
func (x *extractor) findsItems() bool { return x.items != nil || x.elements != nil }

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

// isBlank reports whether none of the item's own fields matched, as in a table's heading row.
func (x *extractor) isBlank(r row) bool {
	for name, value := range r {
		if f := x.fields.Get(name); isFilled(value) && (f == nil || !f.Shared) {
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
		f := x.fields.Get(name)
		return f != nil && (f.Shared || f.IsComputed() && name != keyField && !f.Link || !x.json && !x.findsItems() && !f.Link)
	})
	if isFilled(own[keyField]) {
		return textOf(own[keyField])
	}
	return jsonOf(own)
}

func isFilled(value any) bool { return field.IsFilled(value) }
