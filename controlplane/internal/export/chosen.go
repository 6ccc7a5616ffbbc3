package export

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/apijson"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/exportformat"
	"github.com/trawl/trawl/shared/fault"
)

// Lines returns a function that appends a record's JSON line, with only the columns of the Layout
// if there is one.
func (s Source) Lines() func([]byte, records.Record) []byte {
	if s.Layout == nil {
		return s.Line
	}
	return newChosen(s).appendLine
}

// chosen cuts records down to a layout.
type chosen struct {
	exportformat.Layout
	whole func([]byte, records.Record) []byte
	// names holds those of the columns, and placed those of the metadata's fields that they stand for.
	names, placed map[string]bool
}

func newChosen(s Source) *chosen {
	c := &chosen{Layout: *s.Layout, whole: s.Line, names: map[string]bool{}, placed: map[string]bool{}}
	for _, column := range c.Columns {
		c.names[column.Name] = true
		if column.Record == nil {
			c.placed[column.Field.Name] = true
		}
	}
	// Where there are steps, a field "url" is an item's link, or that which led to the record's page.
	c.placed["url"] = !slices.ContainsFunc(c.Columns[1:], func(column exportformat.Column) bool { return column.Record != nil })
	return c
}

// restName returns the name of a field that the layout does not name, and false if it gets no column.
func (c *chosen) restName(field string) (string, bool) {
	if c.names[field] {
		return "metadata_" + field, c.Rest && !c.placed[field]
	}
	return field, c.Rest
}

func (c *chosen) appendLine(b []byte, record records.Record) []byte {
	metadata := membersOf(gjson.Parse(record.Metadata))
	var whole []byte
	b = append(b, '{')
	for _, column := range c.Columns {
		value, own := metadata.byName[column.Field.Name]
		switch link := metadata.byName["url"]; {
		case column.Record == nil, own && column.Field.Name != "":
			b = appendValue(appendName(b, column.Name), value, column.Field.Fields)
		case column.Path == "url" && textOf(link) != "" && slices.Contains(c.OwnURL, record.Step):
			b = appendValue(appendName(b, column.Name), link, nil)
		case column.Path == "url":
			b = apijson.AppendString(appendName(b, column.Name), record.URL)
		default:
			if whole == nil {
				whole = c.whole(nil, record)
			}
			b = appendValue(appendName(b, column.Name), gjson.GetBytes(whole, column.Path), nil)
		}
	}
	for _, field := range metadata.names {
		if name, ok := c.restName(field); ok {
			b = appendValue(appendName(b, name), metadata.byName[field], nil)
		}
	}
	return append(b, "}\n"...)
}

// members are those of a JSON object.
type members struct {
	names  []string
	byName map[string]gjson.Result
}

func membersOf(object gjson.Result) members {
	m := members{byName: map[string]gjson.Result{}}
	if !object.IsObject() {
		return m
	}
	for name, value := range object.ForEach {
		if _, repeated := m.byName[name.Str]; !repeated {
			m.names, m.byName[name.Str] = append(m.names, name.Str), value
		}
	}
	return m
}

func appendName(b []byte, name string) []byte {
	return append(apijson.AppendString(appendComma(b), name), ':')
}

func appendComma(b []byte) []byte {
	if last := b[len(b)-1]; last == '{' || last == '[' {
		return b
	}
	return append(b, ',')
}

// appendValue puts the members of each object in the order of fields, and any others after them.
func appendValue(b []byte, value gjson.Result, fields []config.Column) []byte {
	switch {
	case value.Type == gjson.Null:
		return append(b, "null"...)
	case len(fields) == 0 || value.Type != gjson.JSON:
		return apijson.AppendText(b, value.Raw)
	case value.IsArray():
		b = append(b, '[')
		for _, item := range value.ForEach {
			b = appendValue(appendComma(b), item, fields)
		}
		return append(b, ']')
	}
	m := membersOf(value)
	b = append(b, '{')
	for _, field := range fields {
		b = appendValue(appendName(b, field.Name), m.byName[field.Name], field.Fields)
		delete(m.byName, field.Name)
	}
	for _, name := range m.names {
		if other, left := m.byName[name]; left {
			b = appendValue(appendName(b, name), other, nil)
		}
	}
	return append(b, '}')
}

// surveyChosen profiles the fields of a layout, which are the first declared members of found, and any others that get columns.
func surveyChosen(ctx context.Context, source Source) (c *chosen, found *profile, declared int, err error) {
	c, found = newChosen(source), newProfile(config.Column{})
	for _, column := range c.Columns {
		if (column.Record == nil || column.Field.Name != "") && found.byName[column.Field.Name] == nil {
			found.declare(column.Field)
		}
	}
	declared, room := len(found.members), maxMembers
	err = source.Metadata(ctx, func(object string) {
		if parsed := gjson.Parse(object); parsed.IsObject() {
			for name, value := range parsed.ForEach {
				if c.Rest && found.byName[name.Str] == nil && len(found.members) <= declared+maxFields {
					found.declare(config.Column{Name: strings.Clone(name.Str)})
				}
				if field := found.byName[name.Str]; field != nil {
					field.add(value, 0, &room)
				}
			}
		}
	})
	if err == nil && len(found.members) > declared+maxFields {
		err = fault.At("rows", "the records have more than %d different fields; choose some with columns, or write JSON lines", maxFields)
	}
	return c, found, declared, err
}

// newChosenTable starts a table of a layout's columns, each of a type that all its values fit.
func newChosenTable(ctx context.Context, format exportformat.Format, w io.Writer, source Source) (Encoder, error) {
	c, found, declared, err := surveyChosen(ctx, source)
	if err != nil {
		return nil, err
	}
	t := newEmptyTable(Rows[records.Record]{Line: c.appendLine})
	for _, chosen := range c.Columns {
		switch field := found.byName[chosen.Field.Name]; {
		case chosen.Record == nil:
			t.add(member{name: chosen.Name}, field.column())
		case chosen.Field.Name != "" && field.seen != 0:
			t.add(member{name: chosen.Name}, column{kind: kindText}) // which holds the values of either
		default:
			t.add(member{name: chosen.Name}, column{kind: kindOf(chosen.Record)})
		}
	}
	for _, field := range found.members[declared:] {
		if name, ok := c.restName(field.declared.Name); ok {
			t.add(member{name: name}, field.column())
		}
	}
	return t.start(format, w)
}
