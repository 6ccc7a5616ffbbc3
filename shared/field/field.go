// Package field reads a config's fields from a page's items. A field finds a value, by CSS, XPath, a
// label or a path, and then shapes it: attribute, regex, type, expression, default, nested fields.
//
// All of a page's items are read together, a field at a time, since one value may show how the others
// are written. It does no I/O. Values are those of package jsonvalue.
package field

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/expression"
	"github.com/trawl/trawl/shared/fault"
)

// Field is a config.Field, compiled.
type Field struct {
	config.Field
	Name string
	Locator
	// Link is set if it leads to a page or a file, so that an element gives its href and not its text.
	// Lines is set if its text keeps a line to a block. Shared is set if it is the page's, and not the item's.
	Link, Lines, Shared bool

	regex  *regexp.Regexp
	zone   *time.Location
	expr   *expression.Program
	nested Set
}

// Set is the fields of an item or an object, sorted by name.
type Set []*Field

// Compiler compiles fields, and gathers their faults.
type Compiler struct {
	// Fill puts a job's variables in the string at a path.
	Fill   func(path, text string) string
	Faults *fault.List
}

// Set compiles the fields that stand at a path of the config.
func (c Compiler) Set(path string, from map[string]config.Field, in config.Syntax) (set Set) {
	for _, name := range slices.Sorted(maps.Keys(from)) {
		set = append(set, c.Field(fault.Key(path, name), name, from[name], in))
	}
	return set
}

// Field compiles one field.
func (c Compiler) Field(path, name string, from config.Field, in config.Syntax) *Field {
	from.Selector, from.XPath, from.Label = c.Fill(path, from.Selector), c.Fill(path, from.XPath), c.Fill(path, from.Label)
	if text, ok := from.Default.(string); ok {
		from.Default = c.Fill(path+".default", text)
	}
	from.Attribute = strings.ToLower(from.Attribute)
	f := &Field{Field: from, Name: name, nested: c.Set(path+".fields", from.Fields, from.NestedSyntax(in))}
	var errs [4]error
	f.Locator, errs[0] = NewLocator(from, in)
	if from.Regex != "" {
		f.regex, errs[1] = regexp.Compile(from.Regex)
	}
	if from.Timezone != "" {
		f.zone, errs[2] = time.LoadLocation(from.Timezone)
	}
	if from.Expr != "" {
		f.expr, errs[3] = expression.Compile(from.Expr, nil)
	}
	if err := cmp.Or(errs[:]...); err != nil {
		c.Faults.Add(path, "%v", err)
	}
	return f
}

// Get returns the field of a name, or nil.
func (s Set) Get(name string) *Field {
	if i := slices.IndexFunc(s, func(f *Field) bool { return f.Name == name }); i >= 0 {
		return s[i]
	}
	return nil
}

// Blank returns a row that has every field, and no value.
func (s Set) Blank() Row {
	row := make(Row, len(s))
	for _, f := range s {
		row[f.Name] = f.blank()
	}
	return row
}

func (f *Field) blank() any {
	if f.IsArray() {
		return []any{}
	}
	return nil
}

// Invents reports whether the field may have a value that the page did not give.
func (f *Field) Invents() bool { return f.expr != nil || f.Default != nil }

// leadsOn reports whether the field's value is a link, which must keep its secrets to be followed.
func (f *Field) leadsOn() bool { return f.Link || f.As == config.AsURL }

// Missing returns the first required field that a row lacks, or nil.
func (s Set) Missing(row Row) *Field {
	for _, f := range s {
		if f.Required && !IsFilled(row[f.Name]) {
			return f
		}
	}
	return nil
}

// Recipe returns all that bears on the fields' values, as JSON values. The order of columns does not.
func (s Set) Recipe() (parts []any) {
	for _, f := range s {
		part := []any{f.Name, f.Selector, f.Attribute, f.IsArray(), f.Required, f.Shared}
		if more := f.XPath + f.Label + f.Regex + f.As + f.Expr; more != "" || f.Default != nil || f.nested != nil {
			part = append(part, f.XPath, f.Label, f.Regex, f.As, f.Locale, f.Format, f.Timezone, f.Expr, f.Default, f.nested.Recipe())
		}
		parts = append(parts, part)
	}
	return parts
}

// Row is one item's values by field name.
type Row = map[string]any

// IsFilled reports whether a value says anything.
func IsFilled(value any) bool {
	if list, ok := value.([]any); ok {
		return slices.ContainsFunc(list, IsFilled)
	}
	return value != nil && value != ""
}
