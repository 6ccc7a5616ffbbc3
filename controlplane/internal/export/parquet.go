package export

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/tidwall/gjson"
)

// rowGroupSize is the text, before compression, after which a row group is written. A group is
// held in memory until then; each one adds a few kB to the footer, which is held to the end.
const rowGroupSize = 64 << 20

type parquetEncoder[R any] struct {
	table *table[R]
	w     *parquet.GenericWriter[any]
	row   parquet.Row
	// held is the size of the row group so far.
	held int
}

func newParquet[R any](ctx context.Context, w io.Writer, rows Rows[R]) (EncoderOf[R], error) {
	t, err := newTable(ctx, rows)
	if err != nil {
		return nil, err
	}
	// Version 1 pages and plain strings are what every reader knows.
	options := []parquet.WriterOption{
		parquet.Compression(&parquet.Zstd), parquet.DataPageVersion(1), parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain),
	}
	root := orderedGroup{Group: parquet.Group{}}
	for _, c := range t.columns {
		root.add(c.name, nodeOf(c.kind))
		// The least and greatest of a column of text would put whole pages in the footer.
		if c.kind == kindText {
			options = append(options, parquet.SkipPageBounds(c.name), parquet.SkipPageStatistics(c.name))
		} else if path := []string{c.name, "list", "element"}; c.kind == kindTexts {
			options = append(options, parquet.SkipPageBounds(path...), parquet.SkipPageStatistics(path...))
		}
	}
	return &parquetEncoder[R]{table: t, w: parquet.NewGenericWriter[any](w, append(options, parquet.NewSchema("record", root))...)}, nil
}

// orderedGroup keeps its fields in the order given, where a Group sorts them.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g *orderedGroup) add(name string, node parquet.Node) {
	g.Group[name], g.fields = node, append(g.fields, parquet.Group{name: node}.Fields()...)
}

func (g orderedGroup) Fields() []parquet.Field { return slices.Clip(g.fields) }

func nodeOf(k kind) parquet.Node {
	switch k {
	case kindTexts:
		return parquet.Optional(parquet.List(parquet.String()))
	case kindBool:
		return parquet.Optional(parquet.Leaf(parquet.BooleanType))
	case kindInt:
		return parquet.Optional(parquet.Int(64))
	case kindFloat:
		return parquet.Optional(parquet.Leaf(parquet.DoubleType))
	case kindTime:
		return parquet.Optional(parquet.Timestamp(parquet.Microsecond))
	default:
		return parquet.Optional(parquet.String())
	}
}

// Encode gives each value its definition level: 0 for null, 1 for a value or an empty list, and 2
// for an item of a list.
func (e *parquetEncoder[R]) Encode(_ context.Context, record R) error {
	e.row = e.row[:0]
	for i, cell := range e.table.row(record) {
		switch c := e.table.columns[i]; {
		case cell.Type == gjson.Null, c.kind != kindText && cell.Raw == `""`:
			e.row = append(e.row, parquet.NullValue().Level(0, 0, i))
		case strings.HasPrefix(c.name, "metadata_") && !fits(c.kind, cell):
			return fmt.Errorf("%s changed its type while the export was under way", c.name)
		case c.kind != kindTexts:
			e.row = append(e.row, valueOf(c.kind, cell).Level(0, 1, i))
		default:
			e.appendList(cell.Array(), i)
		}
	}
	if _, err := e.w.WriteRows([]parquet.Row{e.row}); err != nil {
		return err
	}
	if e.held += len(e.table.line); e.held < rowGroupSize {
		return nil
	}
	e.held = 0
	return e.w.Flush()
}

func (e *parquetEncoder[R]) appendList(items []gjson.Result, column int) {
	if len(items) == 0 {
		e.row = append(e.row, parquet.NullValue().Level(0, 1, column))
	}
	for n, item := range items {
		e.row = append(e.row, valueOf(kindText, item).Level(min(n, 1), 2, column))
	}
}

func valueOf(k kind, cell gjson.Result) parquet.Value {
	switch k {
	case kindBool:
		return parquet.BooleanValue(cell.Bool())
	case kindInt:
		return parquet.Int64Value(cell.Int())
	case kindFloat:
		return parquet.DoubleValue(cell.Float())
	case kindTime:
		t, _ := time.Parse(time.RFC3339, cell.Str) // as the line was written
		return parquet.Int64Value(t.UnixMicro())
	default:
		return parquet.ValueOf(textOf(cell))
	}
}

func (e *parquetEncoder[R]) Finish(context.Context) error { return e.w.Close() }
