package workflow

import (
	"bytes"
	"sync"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/csvtable"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/nextpage"
	"github.com/trawl/trawl/shared/selector"
	"github.com/trawl/trawl/shared/template"
	"github.com/trawl/trawl/shared/tree"
	"github.com/trawl/trawl/shared/weburl"
)

// Document is an answer, parsed once as a step would parse it, on which to try fields that are in
// no config yet. It is for one goroutine.
type Document struct {
	Answer
	// Root is the tree of HTML or XML. It is nil for JSON and CSV, which are in Value.
	Root  *html.Node
	Value any
	IsXML bool
	// Table is set for CSV, whose Value is a list with an object for each row.
	Table *csvtable.Table

	page page
}

// Open parses an answer as what it seems to be. Its error is an *Error.
func Open(a Answer) (*Document, error) {
	d := &Document{Answer: a, page: page{base: a.URL, charset: a.Charset, scripted: a.Rendered, routed: a.Rendered}}
	pg, start := &d.page, bytes.TrimSpace(a.Text)
	pg.fields = field.Page{
		URL: a.URL.String(), Header: a.Header, Absolute: pg.absolute, Language: sync.OnceValue(a.Language),
		Mask:     func(text string) string { return text },
		Markdown: func(fragment string) string { return a.Markdown(fragment, pg.base) },
	}
	parse := pg.parseHTML
	if d.IsXML = !a.Rendered && tree.IsXML(a.Text, a.Header.Get("Content-Type")); d.IsXML {
		parse = pg.parseXML
	} else if len(start) > 0 && (start[0] == '{' || start[0] == '[') && pg.parseJSON(a.Text) == nil {
		d.Value = pg.value
		return d, nil
	} else if d.Table = tableIn(a); d.Table != nil {
		pg.setTable(d.Table)
		d.Value = pg.value
		return d, nil
	}
	if err := parse(a.Text); err != nil {
		return nil, err
	}
	d.Root = pg.root().Node
	return d, nil
}

// Parsed returns the answer for Program.Read, which then does not parse its HTML again.
func (d *Document) Parsed() Answer {
	a := d.Answer
	if d.Root != nil && !d.IsXML {
		a.parsed = &d.page
	}
	return a
}

// tableIn returns the answer as CSV if it is called so, or if it is text that is plainly a table, or else nil.
func tableIn(a Answer) *csvtable.Table {
	named, start := csvtable.Named(a.URL.Path(), a.Header), a.Text[:min(len(a.Text), 512)]
	if a.Rendered || startsWithTag.Match(start) || bytes.IndexByte(start, 0) >= 0 || !named && bytes.ContainsAny(start, "<{") {
		return nil
	}
	table, err := csvtable.Read(string(a.Text))
	if err != nil || !named && (len(table.Columns) < 2 || len(table.Rows) < 2 || len(table.Ragged)+len(table.Broken) > 0) {
		return nil
	}
	return table
}

// HeldJSON returns the JSON that a step's response.from finds in the document.
func (d *Document) HeldJSON(from config.Field) (any, bool) {
	compiled, ok := compileTrial(from, config.InHTML)
	if !ok || d.Root == nil {
		return nil, false
	}
	compiled.As = config.AsJSON
	d.trial()
	value, err := d.page.heldJSON(compiled)
	return value, err == nil
}

// ItemsAt returns the items that a listing step's data_path finds in a JSON value. A faulty path finds none.
func (d *Document) ItemsAt(dataPath string, value any) []field.Match {
	path, err := selector.CompilePath(dataPath)
	if err != nil {
		return nil
	}
	x := extractor{lists: true, items: &locator{path: path}}
	return x.itemsInJSON(&page{value: value, search: selector.NewSearch(d.Stop)}).All
}

// Whole returns the document as an item.
func (d *Document) Whole() field.Match { return field.Match{Node: d.Root, Value: d.Value} }

// Link returns where a link in the document leads, if that is to a page or a file.
func (d *Document) Link(ref string) (weburl.URL, bool) { return d.page.link(ref) }

// NextInHeader returns where the answer's Link header says that the next page is.
func (d *Document) NextInHeader() (weburl.URL, bool) {
	target, found := nextpage.InHeader(d.Header)
	next, err := d.URL.Resolve(target)
	return next, found && err == nil
}

// Find returns what a field's selector, XPath or label finds in an item. A faulty one finds nothing.
func (d *Document) Find(f config.Field, item field.Match) []field.Match {
	locator, err := field.NewLocator(f, syntaxOf(item))
	if err != nil {
		return nil
	}
	return locator.Find(d.trial(), item)
}

// Values returns the value that a field gives each item, or nil for each if the field is faulty.
// The items are read together, so one value may show how the others are written.
func (d *Document) Values(f config.Field, items ...field.Match) []any {
	values := make([]any, len(items))
	if len(items) == 0 {
		return values
	}
	compiled, ok := compileTrial(f, syntaxOf(items[0]))
	if !ok {
		return values
	}
	rows, _ := field.Set{compiled}.Read(d.trial(), field.Items{All: items, Listed: true})
	for i, row := range rows {
		values[i] = row[compiled.Name]
	}
	return values
}

func compileTrial(f config.Field, in config.Syntax) (*field.Field, bool) {
	var faults fault.List
	compiler := field.Compiler{Fill: func(_, text string) string { return text }, Faults: &faults}
	compiled := compiler.Field("field", "field", f, in)
	return compiled, len(faults) == 0
}

// trial returns the page for one more try, with no trace of those before but the tables laid out and the nodes numbered.
func (d *Document) trial() *field.Page {
	fields := &d.page.fields
	fields.Search, fields.Filled, fields.Failures = fields.Search.Again(d.Stop), nil, nil
	return fields
}

func syntaxOf(item field.Match) config.Syntax {
	if item.Node == nil {
		return config.InJSON
	}
	return config.InHTML
}

// Fill returns a selector with a job's variables and metadata in the place of its references.
func Fill(job *config.Job, text string) string {
	return (&compiler{job: job, refs: map[template.Ref]bool{}}).fixed("selector", text)
}
