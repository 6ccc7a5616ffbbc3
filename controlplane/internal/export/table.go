package export

import (
	"context"
	"io"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/trawl/trawl/shared/apijson"
	"github.com/trawl/trawl/shared/exportformat"
)

// kind is the type of a column's values.
type kind int

const (
	// kindText also holds objects and mixed values, as JSON.
	kindText kind = iota
	kindTexts
	kindBool
	kindInt
	kindFloat
	// kindTime is an instant, and kindLocalTime a time with no zone.
	kindTime
	kindLocalTime
	kindDate
	kindDecimal
	kindJSON
	kindList
	kindStruct
)

type column struct {
	name string
	kind kind
	// scale is a decimal's places.
	scale int
	// parts are a struct's members, or a list's one item.
	parts []column
	// surveyed is set if the type was found from the records, which may have changed since.
	surveyed bool
}

// member is where a column's value is in a JSON line: in the object named parent, if there is one.
type member struct{ parent, name string }

// table lays records out in columns: one for each field of a record, with those of its product
// in place of it, and then one for each member of its open field.
type table[R any] struct {
	columns []column
	index   map[member]int
	// taken holds the columns' names in lower case, since many readers ignore case.
	taken map[string]bool

	rows  Rows[R]
	line  []byte
	cells []gjson.Result
}

func newTable[R any](ctx context.Context, rows Rows[R]) (*table[R], error) {
	found := survey{byName: map[string]*field{}}
	if err := rows.Objects(ctx, found.add); err != nil {
		return nil, err
	}
	t := newEmptyTable(rows)
	t.addFields("", rows.Message.Fields())
	for _, field := range found.fields {
		t.add(member{rows.Open, field.name}, column{kind: field.kind(), surveyed: true})
	}
	return t, nil
}

func newEmptyTable[R any](rows Rows[R]) *table[R] {
	return &table[R]{index: map[member]int{}, taken: map[string]bool{"": true}, rows: rows}
}

// start begins the table's file, in Parquet or else CSV.
func (t *table[R]) start(format exportformat.Format, w io.Writer) (EncoderOf[R], error) {
	if format == exportformat.Parquet {
		return newParquet(w, t), nil
	}
	return newCSV(w, t)
}

func (t *table[R]) addFields(parent string, fields protoreflect.FieldDescriptors) {
	for i := range fields.Len() {
		switch field := fields.Get(i); {
		case !apijson.IsExported(field):
		case field.Name() == "product":
			t.addFields("product", field.Message().Fields())
		default:
			t.add(member{parent, string(field.Name())}, column{kind: kindOf(field)})
		}
	}
}

func kindOf(field protoreflect.FieldDescriptor) kind {
	switch k := field.Kind(); {
	case k == protoreflect.StringKind && field.IsList():
		return kindTexts
	case k == protoreflect.BoolKind:
		return kindBool
	case k == protoreflect.Int32Kind, k == protoreflect.Int64Kind:
		return kindInt
	case k == protoreflect.DoubleKind, field.FullName() == "trawl.v1.Product.price":
		return kindFloat
	case k == protoreflect.MessageKind && field.Message().FullName() == "google.protobuf.Timestamp":
		return kindTime
	}
	return kindText
}

func (t *table[R]) add(m member, c column) {
	wanted := strings.TrimPrefix(m.parent+"_"+m.name, "_")
	name := wanted
	for n := 2; t.taken[strings.ToLower(name)]; n++ {
		name = wanted + "_" + strconv.Itoa(n)
	}
	t.index[m], t.taken[strings.ToLower(name)] = len(t.columns), true
	c.name = name
	t.columns, t.cells = append(t.columns, c), append(t.cells, gjson.Result{})
}

// row returns a record's value for each column, in a slice that the next call reuses.
func (t *table[R]) row(record R) []gjson.Result {
	clear(t.cells)
	t.line = t.rows.Line(t.line[:0], record)
	t.fill("", gjson.ParseBytes(t.line))
	return t.cells
}

func (t *table[R]) fill(parent string, object gjson.Result) {
	for name, value := range object.ForEach {
		if i, ok := t.index[member{parent, name.Str}]; ok {
			t.cells[i] = value
		}
		if parent == "" && t.rows.Open != "" && (name.Str == "product" || name.Str == t.rows.Open) && value.IsObject() {
			t.fill(name.Str, value)
		}
	}
}

// textOf returns a string as it is, null as nothing, and all else as JSON with every digit.
func textOf(value gjson.Result) string {
	if value.Type == gjson.String || value.Type == gjson.Null {
		return value.Str
	}
	return value.Raw
}
