package export

import (
	"context"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/tidwall/gjson"
)

// rowGroupSize is the text, before compression, after which a row group is written. A group is
// held in memory until then; each one adds a few kB to the footer, which is held to the end.
const rowGroupSize = 64 << 20

type parquetEncoder[R any] struct {
	table *table[R]
	w     *parquet.GenericWriter[any]
	// leaves has a row's values for each of the schema's leaves, and row all of them in turn.
	leaves leaves
	row    parquet.Row
	// held is the size of the row group so far.
	held int
}

func newParquet[R any](w io.Writer, t *table[R]) EncoderOf[R] {
	schema := parquet.NewSchema("record", groupOf(t.columns))
	// Version 1 pages and plain strings are what every reader knows.
	options := []parquet.WriterOption{
		parquet.Compression(&parquet.Zstd), parquet.DataPageVersion(1), parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain), schema,
	}
	for _, path := range schema.Columns() {
		// The least and greatest of a column of text would put whole pages in the footer.
		if leaf, _ := schema.Lookup(path...); leaf.Node.Type().Kind() == parquet.ByteArray {
			options = append(options, parquet.SkipPageBounds(path...), parquet.SkipPageStatistics(path...))
		}
	}
	return &parquetEncoder[R]{table: t, w: parquet.NewGenericWriter[any](w, options...), leaves: make(leaves, len(schema.Columns()))}
}

func (e *parquetEncoder[R]) Encode(_ context.Context, record R) error {
	var at levels
	for i, cell := range e.table.row(record) {
		c := &e.table.columns[i]
		if !e.leaves.add(c, cell, at) {
			return fmt.Errorf("%s changed its type while the export was under way", c.name)
		}
		at.leaf += c.width()
	}
	e.row = e.row[:0]
	for i, values := range e.leaves {
		e.row, e.leaves[i] = append(e.row, values...), values[:0]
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

func (e *parquetEncoder[R]) Finish(context.Context) error { return e.w.Close() }

type leaves [][]parquet.Value

// levels places a value in a row. repetition is the depth of the list of which it starts a further
// item, or 0. definition counts what is there above it: one for each struct, and two for each list.
type levels struct {
	leaf, repetition, definition int
	// lists counts those that the value is in.
	lists int
}

// add reports false for a value that the column cannot hold.
func (l leaves) add(c *column, value gjson.Result, at levels) bool {
	if value.Type == gjson.Null || !c.surveyed && c.kind != kindText && value.Raw == `""` {
		l.addNulls(c, at)
		return true
	} else if c.surveyed && !c.holds(value) {
		return false
	}
	at.definition++
	switch c.kind {
	case kindList, kindTexts:
		return l.addItems(c, value.Array(), at)
	case kindStruct:
		members := membersOf(value).byName
		for i := range c.parts {
			part := &c.parts[i]
			if !l.add(part, members[part.name], at) {
				return false
			}
			delete(members, part.name)
			at.leaf += part.width()
		}
		return len(members) == 0
	default:
		l.put(c.leaf(value), at)
		return true
	}
}

func (l leaves) addItems(c *column, items []gjson.Result, at levels) bool {
	if len(items) == 0 {
		l.addNulls(c, at)
	}
	at.definition, at.lists = at.definition+1, at.lists+1
	for _, item := range items {
		if c.kind == kindTexts { // whose items are never null
			l.put(parquet.ValueOf(textOf(item)), at)
		} else if !l.add(&c.parts[0], item, at) {
			return false
		}
		at.repetition = at.lists
	}
	return true
}

func (l leaves) addNulls(c *column, at levels) {
	for range c.width() {
		l.put(parquet.NullValue(), at)
		at.leaf++
	}
}

func (l leaves) put(value parquet.Value, at levels) {
	l[at.leaf] = append(l[at.leaf], value.Level(at.repetition, at.definition, at.leaf))
}

// width returns how many leaves the column has.
func (c *column) width() (n int) {
	for i := range c.parts {
		n += c.parts[i].width()
	}
	return max(n, 1)
}
