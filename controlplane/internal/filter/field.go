package filter

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/apijson"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/exportformat"
	"github.com/trawl/trawl/shared/fault"
)

// Schema says which fields records have.
type Schema struct {
	Declared config.Columns
	// Rows gives a name that the config and a record both have to the config's field.
	Rows bool
	// Line appends a whole record as JSON.
	Line func([]byte, records.Record) []byte
}

// field says where in a record values are. Its String names its blocks.
type field struct {
	kind kind
	// selected is a path in the metadata, and own one in the record's line. With both, the first that has a value counts.
	selected, own string
	// steps, if there are any, are those whose records have the selected one.
	steps []int
	// key is set for what a page is known by across runs.
	key bool
	// anywhere, if set, is the parts of which every value counts.
	anywhere records.Parts
}

func (f field) String() string {
	if f.anywhere != 0 {
		return fmt.Sprint(anywhereName, f.anywhere)
	}
	return fmt.Sprintf("%d %q %q %v %t", f.kind, f.selected, f.own, f.steps, f.key)
}

// find returns the field of a name, which is a column's and then, after dots, those of its members.
func (s Schema) find(name, path string, faults *fault.List) (field, bool) {
	if inRows, ok := strings.CutPrefix(name, "row:"); ok {
		name, s.Rows = inRows, true
	}
	if name == anywhereName {
		return s.anywhere(), true
	}
	choice := exportformat.Choice{Rows: s.Rows}
	head, members, nested := strings.Cut(name, ".")
	if slices.ContainsFunc(s.Declared.Fields, func(c config.Column) bool { return c.Name == strings.TrimPrefix(name, "metadata_") }) {
		head, members = name, ""
	} else if head == "metadata" && nested {
		return s.find("metadata_"+members, path, faults)
	}
	column, ok := choice.Find(head, s.Declared)
	if !ok || head == "" {
		faults.Unknown(path, "field", name, exportformat.ColumnNames(s.Declared))
		return field{}, false
	}
	var (
		f     field
		known []string
	)
	tail := name[len(head):]
	if column.Field.Name != "" {
		f.selected = column.Field.Name + tail
	}
	if column.Record != nil {
		f.own = column.Path + tail
		f.kind, known, ok = ownKind(column.Record, members)
	} else {
		isDeclared := slices.ContainsFunc(s.Declared.Fields, func(c config.Column) bool { return c.Name == column.Field.Name })
		f.kind, known, ok = declaredKind(column.Field, members, s.Declared.Open || !isDeclared)
	}
	if f.own == "url" && s.Rows && len(s.Declared.OwnURL) > 0 {
		f.selected, f.steps = "url", s.Declared.OwnURL
	}
	switch {
	case ok && !strings.HasSuffix(tail, "."):
		return f, true
	case len(known) > 0:
		faults.Add(path, "unknown field %q; the members there are %s", name, strings.Join(known, ", "))
	default:
		faults.Add(path, "unknown field %q; only a field with `fields` or `as: json` has members", name)
	}
	return f, false
}

// declaredKind returns the kind of a column's member, or else the names that could stand in its place.
func declaredKind(column config.Column, member string, open bool) (_ kind, known []string, ok bool) {
	if member != "" {
		for _, c := range column.Fields {
			if rest, ok := within(member, c.Name); ok {
				return declaredKind(c, rest, open)
			}
			known = append(known, c.Name)
		}
		return anyKind, known, len(known) == 0 && (column.As == config.AsJSON || column.As == "" && open)
	}
	switch {
	case len(column.Fields) > 0:
		return object, nil, true
	case column.As == config.AsInteger, column.As == config.AsNumber, column.As == config.AsPrice:
		return number, nil, true
	case column.As == config.AsDate, column.As == config.AsDateTime:
		return instant, nil, true
	case column.As == config.AsBoolean:
		return boolean, nil, true
	case column.As == "", column.As == config.AsJSON:
		return anyKind, nil, true
	}
	return text, nil, true
}

// ownKind is declaredKind for a field of a record.
func ownKind(d protoreflect.FieldDescriptor, member string) (_ kind, known []string, ok bool) {
	k := number
	switch {
	case apijson.IsJSONText(d):
		return anyKind, nil, true
	case d.FullName() == "trawl.v1.Product.price":
	case d.Name() == "published_at", d.Message() != nil && d.Message().FullName() == "google.protobuf.Timestamp":
		k = instant
	case d.Kind() == protoreflect.StringKind:
		k = text
	case d.Kind() == protoreflect.BoolKind:
		k = boolean
	case d.Message() != nil:
		k = object
	}
	if k == object && member != "" {
		for i := range d.Message().Fields().Len() {
			inner := d.Message().Fields().Get(i)
			if rest, ok := within(member, string(inner.Name())); ok {
				return ownKind(inner, rest)
			}
			known = append(known, string(inner.Name()))
		}
	}
	return k, known, member == ""
}

// within reports whether a path starts at name, which may have dots of its own, and returns the rest.
func within(path, name string) (string, bool) {
	rest, ok := strings.CutPrefix(path, name)
	if ok && rest != "" {
		return strings.CutPrefix(rest, ".")
	}
	return "", ok
}

// ownParts has the part that holds each field of a record, but for those of its insight.
var ownParts = map[string]records.Parts{
	"title": records.PartTitle, "extracted_content": records.PartContent, "markdown": records.PartMarkdown, "metadata": records.PartMetadata,
	"final_url": records.PartResponse, "http_status": records.PartResponse, "content_type": records.PartResponse, "storage_uri": records.PartResponse,
	"id": records.PartRow, "job_id": records.PartRow, "website_id": records.PartRow, "url": records.PartRow, "parent_url": records.PartRow,
	"depth": records.PartRow, "crawled_at": records.PartRow, "change": records.PartRow, "gone_at": records.PartRow, "reused": records.PartRow,
	"is_duplicate": records.PartRow, "duplicate_of": records.PartRow, "similarity_score": records.PartRow,
	"documents": records.PartRow, "screenshot": records.PartRow,
}

func (f field) parts() (parts records.Parts) {
	if parts = f.anywhere; f.selected != "" {
		parts = records.PartMetadata
	}
	if f.own == "documents.text" {
		parts |= records.PartTexts
	}
	head, _, _ := strings.Cut(f.own, ".")
	if part, ok := ownParts[head]; ok || head == "" {
		return parts | part
	}
	return parts | records.PartInsight
}

// moves is true of the fields that change, while a job runs, when a shorter way to a page turns up.
func (f field) moves() bool { return f.own == "depth" || f.own == "parent_url" }

// tellsGone is true of the fields that a website changes in the record of a gone page.
func (f field) tellsGone() bool { return f.own == "change" || f.own == "gone_at" }

// reading takes the cells of one record after another.
type reading struct {
	writeLine func([]byte, records.Record) []byte
	record    *records.Keyed
	line      []byte
	scratch   value
}

func (r *reading) start(record *records.Keyed) { r.record, r.line = record, r.line[:0] }

// cell reuses the memory of c.
func (r *reading) cell(c cell, f field) cell {
	if c = c[:0]; f.key {
		return append(c, r.record.Key[:]...)
	} else if f.anywhere != 0 {
		return r.gatherAnywhere(c, f.anywhere)
	}
	if f.selected != "" && (f.steps == nil || slices.Contains(f.steps, r.record.Step)) {
		c = r.gather(c, gjson.Parse(r.record.Metadata), f.selected, f.kind)
	}
	if f.own == "" || len(c) > 0 {
		return c
	}
	if s, ok := r.plain(f.own); ok {
		return r.gather(c, gjson.Result{Type: gjson.String, Str: s}, "", f.kind)
	} else if len(r.line) == 0 {
		r.line = r.writeLine(r.line, r.record.Record)
	}
	return r.gather(c, gjson.ParseBytes(r.line), f.own, f.kind)
}

// plain returns one of the fields that are most asked for, at a fraction of the cost of writing a record's line.
func (r *reading) plain(own string) (string, bool) {
	switch own {
	case "crawled_at":
		return r.record.CrawledAt.UTC().Format(time.RFC3339Nano), true
	case "url":
		return r.record.URL, true
	case "title":
		return r.record.Title, true
	case "extracted_content":
		return r.record.Content, true
	}
	return "", false
}

// maxDepth bounds the work on a site's JSON, where each level of lists is read once more.
const maxDepth = 32

// gather adds the values at a path, through any lists on the way.
func (r *reading) gather(c cell, root gjson.Result, path string, k kind) cell {
	var visit func(gjson.Result, string, int)
	visit = func(v gjson.Result, path string, depth int) {
		switch {
		case depth > maxDepth:
		case v.IsArray():
			for _, item := range v.ForEach {
				visit(item, path, depth+1)
			}
		case path == "":
			if r.scratch = appendValue(r.scratch[:0], v, k); len(r.scratch) > 0 {
				c = c.with(r.scratch)
			}
		case v.IsObject():
			for name, member := range v.ForEach {
				if rest, ok := within(path, name.Str); ok {
					visit(member, rest, depth+1)
				}
			}
		}
	}
	visit(root, path, 0)
	return c
}
