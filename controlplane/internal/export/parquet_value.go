package export

import (
	"slices"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/tidwall/gjson"
)

// orderedGroup keeps its fields in the order given, where a Group sorts them.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func groupOf(columns []column) orderedGroup {
	g := orderedGroup{Group: parquet.Group{}}
	for _, c := range columns {
		node := parquet.Optional(c.node())
		g.Group[c.name], g.fields = node, append(g.fields, parquet.Group{c.name: node}.Fields()...)
	}
	return g
}

func (g orderedGroup) Fields() []parquet.Field { return slices.Clip(g.fields) }

func (c *column) node() parquet.Node {
	switch c.kind {
	case kindTexts:
		return parquet.List(parquet.String())
	case kindBool:
		return parquet.Leaf(parquet.BooleanType)
	case kindInt:
		return parquet.Int(64)
	case kindFloat:
		return parquet.Leaf(parquet.DoubleType)
	case kindDecimal:
		return parquet.Decimal(c.scale, decimalDigits, parquet.FixedLenByteArrayType(decimalBytes))
	case kindDate:
		return parquet.Date()
	case kindTime, kindLocalTime:
		return parquet.TimestampAdjusted(parquet.Microsecond, c.kind == kindTime)
	case kindJSON:
		return parquet.JSON()
	case kindList:
		return parquet.List(parquet.Optional(c.parts[0].node()))
	case kindStruct:
		return groupOf(c.parts)
	default:
		return parquet.String()
	}
}

// holds reports whether a value fits the column, leaving its items and members to their own.
func (c *column) holds(value gjson.Result) bool {
	switch c.kind {
	case kindDecimal:
		number := decimalOf(value.Raw)
		return value.Type == gjson.Number && number.scale <= c.scale && number.whole() <= decimalDigits-c.scale
	case kindDate, kindTime, kindLocalTime:
		_, class := timeOf(value.Str)
		return class == classDate && c.kind != kindTime || class == classLocalTime && c.kind == kindLocalTime || class == classInstant && c.kind == kindTime
	case kindList:
		return value.IsArray()
	case kindStruct:
		return value.IsObject()
	default:
		return fits(c.kind, value)
	}
}

// leaf returns a value of a column that has no parts.
func (c *column) leaf(cell gjson.Result) parquet.Value {
	switch c.kind {
	case kindBool:
		return parquet.BooleanValue(cell.Bool())
	case kindInt:
		return parquet.Int64Value(cell.Int())
	case kindFloat:
		return parquet.DoubleValue(cell.Float())
	case kindDecimal:
		return parquet.FixedLenByteArrayValue(twosComplement(decimalOf(cell.Raw).unscaled(c.scale)))
	case kindDate:
		const day = 24 * 60 * 60
		t, _ := timeOf(cell.Str)
		return parquet.Int32Value(int32(t.Unix() / day))
	case kindTime, kindLocalTime:
		t, _ := timeOf(cell.Str)
		return parquet.Int64Value(t.UnixMicro())
	case kindJSON:
		return parquet.ValueOf(cell.Raw)
	default:
		return parquet.ValueOf(textOf(cell))
	}
}

var timeLayouts = []struct {
	layout string
	class  classes
}{{time.RFC3339, classInstant}, {time.DateOnly, classDate}, {"2006-01-02T15:04:05", classLocalTime}}

// timeOf reads a date or a time, as UTC if it has no zone. One that is finer than a timestamp is classText.
func timeOf(text string) (time.Time, classes) {
	for _, known := range timeLayouts {
		if t, err := time.Parse(known.layout, text); err == nil && t.Nanosecond()%int(time.Microsecond) != 0 {
			return t, classText
		} else if err == nil {
			return t, known.class
		}
	}
	return time.Time{}, classText
}
