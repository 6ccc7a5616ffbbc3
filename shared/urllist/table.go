package urllist

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/trawl/trawl/shared/apijson"
)

// table reads a list of several columns. A row may have fewer or more cells than the header.
type table struct {
	splitter
	// names has the header's cells, and keys a distinct name for each column seen so far.
	names, keys []string
	taken       map[string]int
	column      int

	cells []string
	buf   []byte
}

func newTable(lines *lines, delimiter string, header, sample []string, asked string) (*table, error) {
	t := &table{names: header, taken: map[string]int{}}
	width := max(len(header), len(sample))
	t.splitter = splitter{lines, delimiter, func(cells []string) bool {
		return len(cells) >= width && isURL(cells[t.column])
	}}
	t.nameColumns(width)
	columns := make([]column, width)
	for i := range columns {
		columns[i] = column{key: t.keys[i], name: cellAt(header, i), sample: cellAt(sample, i)}
	}
	var err error
	t.column, err = choose(columns, asked)
	if t.column < 0 { // no URL has come yet, so the rows will say what is wrong with the likeliest column
		t.column = max(0, slices.IndexFunc(header, func(name string) bool { return rankOf(name) > unrelated }))
	}
	return t, err
}

func (t *table) next() (Row, error) {
	for {
		if first, ok := t.lines.peek(0); ok && first.isComment() && !t.isNumbered(first) {
			t.lines.drop(1)
			continue
		}
		r, ok := t.record(0, t.cells)
		if !ok || r.err != nil && errors.Is(r.err, t.lines.err) { // a row that the list broke off in is no bad row
			return Row{}, t.lines.err
		}
		t.lines.drop(r.span)
		t.cells = r.cells
		switch text := bare(cellAt(r.cells, t.column)); {
		case r.isBlank():
		case r.err != nil:
			return badRow(r.number, r.text, r.err), nil
		case text == "":
			return badRow(r.number, r.text, fmt.Errorf("%w in the column %.60q", ErrNoURL, t.keys[t.column])), nil
		default:
			return rowOf(r.number, text, t.metadata(r.cells, t.column)), nil
		}
	}
}

// isNumbered tells a row whose first cell is like "#12" from a comment.
func (t *table) isNumbered(l line) bool {
	return t.column > 0 && !strings.HasPrefix(l.text, "# ") && isURL(cellAt(strings.Split(l.text, t.delimiter), t.column))
}

// metadata has every named column, and the others where they hold something.
func (t *table) metadata(cells []string, except int) string {
	t.nameColumns(len(cells))
	t.buf = t.buf[:0]
	for i := range max(len(cells), len(t.names)) {
		if cell := cellAt(cells, i); i != except && (cell != "" || cellAt(t.names, i) != "") {
			t.buf = append(apijson.AppendString(append(t.buf, ','), t.keys[i]), ':')
			t.buf = apijson.AppendString(t.buf, cell)
		}
	}
	if len(t.buf) == 0 {
		return ""
	}
	t.buf[0] = '{'
	return string(t.buf) + "}"
}

// nameColumns gives keys to the first n columns: "column_3" for one with no name, and "tag_2" for
// the second that is named "tag".
func (t *table) nameColumns(n int) {
	for i := len(t.keys); i < n; i++ {
		name := cmp.Or(cellAt(t.names, i), "column_"+strconv.Itoa(i+1))
		key := name
		for t.taken[key] > 0 {
			t.taken[name]++
			key = name + "_" + strconv.Itoa(t.taken[name])
		}
		t.keys, t.taken[key] = append(t.keys, key), 1
	}
}

func cellAt(cells []string, i int) string {
	if i < len(cells) {
		return cells[i]
	}
	return ""
}
