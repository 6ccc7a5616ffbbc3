package exportformat

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/trawl/trawl/shared/apijson"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// Choice says which of a record's fields are written. Its zero value is all of them.
type Choice struct {
	Rows    bool
	Columns []string
}

// IsAll reports whether records are written whole.
func (c Choice) IsAll() bool { return !c.Rows && len(c.Columns) == 0 }

// Key returns "columns" or "rows", whichever a fault in the choice is blamed on.
func (c Choice) Key() string {
	if len(c.Columns) > 0 {
		return "columns"
	}
	return "rows"
}

// Check adds a fault at path if the format has no columns to choose from.
func (c Choice) Check(format Format, path string, faults *fault.List) {
	if !c.IsAll() && (format == WARC || format == WARCGz) {
		faults.Add(path, "%s holds whole responses; choose jsonl, csv or parquet", format)
	}
}

// Layout is the columns that a Choice comes to for one config.
type Layout struct {
	Columns []Column
	// Rest is set if each other field that a record's metadata has gets a column after these.
	Rest bool
	// OwnURL has the steps whose field "url" stands for the record's own, wherever it has a value.
	OwnURL []int
}

// Column takes its values from a field of a record, or from one in its metadata. Where it names both,
// only the records can tell whether their metadata has such a field, which then comes first.
type Column struct {
	Name string
	// Record is the record's field, and Path where its JSON line has it.
	Record protoreflect.FieldDescriptor
	Path   string
	Field  config.Column
}

const (
	urlColumn   = "url"
	fieldPrefix = "metadata_"
)

// pageColumns are the rows of a job that reads no fields.
var pageColumns = []string{
	"title", "description", "lang", "author", "published_at", "class_label", "product_name", "product_price", "product_currency", "extracted_content",
}

var recordColumns = columnsOf(nil, (*trawlv1.Page)(nil).ProtoReflect().Descriptor())

func columnsOf(parents []string, message protoreflect.MessageDescriptor) (columns []Column) {
	for i := range message.Fields().Len() {
		field := message.Fields().Get(i)
		path := append(slices.Clip(parents), string(field.Name()))
		if apijson.IsExported(field) {
			columns = append(columns, Column{Name: strings.Join(path, "_"), Record: field, Path: strings.Join(path, ".")})
		}
		if field.Name() == "product" {
			columns = append(columns, columnsOf(path, field.Message())...)
		}
	}
	return columns
}

func recordColumn(name string) (Column, bool) {
	if i := slices.IndexFunc(recordColumns, func(c Column) bool { return c.Name == name }); i >= 0 {
		return recordColumns[i], true
	}
	return Column{}, false
}

// Layout returns the chosen columns, and adds a fault at path for each name that no record can have.
func (c Choice) Layout(declared config.Columns, path string, faults *fault.List) Layout {
	layout := Layout{Rest: len(c.Columns) == 0}
	if c.Rows {
		layout.OwnURL = declared.OwnURL
	}
	if layout.Rest {
		layout.Columns = rowColumns(declared)
	}
	for i, name := range c.Columns {
		column, ok := c.Find(name, declared)
		switch {
		case name == "":
			faults.Add(path, "a name is empty")
		case slices.Contains(c.Columns[:i], name):
			faults.Add(path, "%q is given twice; keep one", name)
		case !ok:
			faults.Unknown(path, "column", name, ColumnNames(declared))
			if declared.Listed {
				faults.Add(path, "if %q is a column of the URL list, write %s", name, fieldPrefix+name)
			}
		}
		layout.Columns = append(layout.Columns, column)
	}
	return layout
}

func rowColumns(declared config.Columns) (columns []Column) {
	names := []string{urlColumn}
	if len(declared.Fields) == 0 && !declared.Open {
		if names = append(names, pageColumns...); declared.Markdown {
			names = append(names, "markdown")
		}
	}
	for _, name := range names {
		column, _ := recordColumn(name)
		columns = append(columns, column)
	}
	for _, field := range declared.Fields {
		if field.Name != urlColumn {
			columns = append(columns, Column{Name: field.Name, Field: field})
		}
	}
	return columns
}

// Find returns the column of a name. It gives one that both the config and a record have to the config's field only in rows.
func (c Choice) Find(name string, declared config.Columns) (Column, bool) {
	field := func(of string) (Column, bool) {
		if i := slices.IndexFunc(declared.Fields, func(f config.Column) bool { return f.Name == of }); i >= 0 {
			return Column{Name: name, Field: declared.Fields[i]}, true
		}
		return Column{Name: name, Field: config.Column{Name: of}}, false
	}
	own, isDeclared := field(name)
	record, isRecords := recordColumn(name)
	bare, isPrefixed := strings.CutPrefix(name, fieldPrefix)
	switch {
	case isDeclared && (!isRecords || c.Rows && name != urlColumn):
		return own, true
	case isRecords && c.Rows && declared.Open && name != urlColumn:
		record.Field = own.Field
		return record, true
	case isRecords:
		return record, true
	case isPrefixed:
		own, isDeclared = field(bare)
		return own, isDeclared || declared.Open || declared.Listed
	}
	return own, declared.Open
}

// ColumnNames returns every name that Find knows.
func ColumnNames(declared config.Columns) (names []string) {
	for _, field := range declared.Fields {
		names = append(names, field.Name)
	}
	for _, column := range recordColumns {
		names = append(names, column.Name)
	}
	for _, field := range declared.Fields {
		names = append(names, fieldPrefix+field.Name)
	}
	return names
}
