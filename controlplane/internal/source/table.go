package source

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/crc64"
	"io"
	"slices"
	"strings"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
)

// pageRows is the size of one query. More holds the server's snapshot longer; fewer costs round trips.
const pageRows = 5000

var checksum = crc64.MakeTable(crc64.ECMA)

// table reads a MySQL table in pages that follow its key, or in one query if it has none.
type table struct {
	source *config.Source
	key    key
	at     cursor
	query  func(statement string, args ...any) (*result, error)
	close  func() error

	page *result
	// url is the URL's place among the page's columns, and taken how many of its rows have been read.
	url, taken int
}

func openTable(ctx context.Context, db *sql.DB, source *config.Source, k key) *table {
	ctx, cancel := context.WithCancel(ctx)
	return &table{
		source: source, key: k,
		query: func(statement string, args ...any) (*result, error) { return query(ctx, db, statement, args...) },
		close: func() error { cancel(); return db.Close() },
	}
}

// Close does not wait for the rest of a page.
func (t *table) Close() error { return t.close() }

func (t *table) At() string { return t.at.String() }

func (t *table) Next() (frontier.Row, error) {
	for {
		if t.page == nil {
			if err := t.turn(); err != nil {
				return frontier.Row{}, err
			}
		}
		switch more, err := t.page.scan(); {
		case err != nil:
			return frontier.Row{}, explain(err, t.source)
		case more:
			return t.take(), nil
		case len(t.key.names) == 0 || t.taken < pageRows:
			return frontier.Row{}, io.EOF
		}
		t.page = nil
	}
}

// turn asks for the next page. The key's columns come first, since * leaves out invisible ones.
func (t *table) turn() error {
	statement, args := "SELECT * FROM "+from(t.source), []any(nil)
	if len(t.key.names) > 0 {
		where := "TRUE"
		if t.at.Rows > 0 {
			where, args = t.key.after(t.at.Key)
		}
		// By position, since the names are there twice.
		order := make([]string, len(t.key.names))
		for i := range order {
			order[i] = fmt.Sprint(i + 1)
		}
		statement = fmt.Sprintf("SELECT %s, t.* FROM %s WHERE %s ORDER BY %s LIMIT %d", t.key.list(), from(t.source), where, strings.Join(order, ", "), pageRows)
	}
	page, err := t.query(statement, args...)
	if err != nil {
		return explain(err, t.source)
	} else if len(page.columns) == 0 {
		return explain(errors.New("the query was cut off"), t.source)
	}
	t.page, t.taken = page, 0
	t.url = slices.IndexFunc(page.columns[len(t.key.names):], func(c *sql.ColumnType) bool { return c.Name() == t.source.Column })
	if t.url < 0 {
		return fault.At(columnPath, "the table %q no longer has the column %q", t.source.Table, t.source.Column)
	}
	return nil
}

// take returns the page's current row, and moves the cursor past it.
func (t *table) take() frontier.Row {
	n := len(t.key.names)
	row := rowOf(t.page.columns[n:], t.page.cells[n:], t.url)
	t.taken++
	t.at.Rows++
	row.Line, t.at.By, t.at.Key = t.at.Rows, t.key.names, t.at.Key[:0]
	for _, cell := range t.page.cells[:n] {
		t.at.Key = append(t.at.Key, []byte(cell.String))
	}
	if n == 0 {
		t.at.Sum = crc64.Update(t.at.Sum, checksum, []byte(row.URL+"\n"))
	}
	return row
}

// seek goes to a cursor. With no key to go by, the rows before it are read again, and must be the same.
func (t *table) seek(to cursor) error {
	switch {
	case to.Rows == 0:
		return nil
	case !slices.Equal(to.By, t.key.names):
		if err := t.turn(); err != nil { // a table that is gone has no key either
			return err
		}
		return fault.At(tablePath, "the key of the table %q changed while it was read", t.source.Table)
	case len(to.By) > 0:
		t.at = to
		return nil
	}
	for t.at.Rows < to.Rows {
		if _, err := t.Next(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
	}
	if t.at.Rows != to.Rows || t.at.Sum != to.Sum {
		return fault.At(tablePath, "the table %q has no key to go on from, and its first %d rows are no longer those that were read; give it a primary key",
			t.source.Table, to.Rows)
	}
	return nil
}

func from(source *config.Source) string {
	if source.Partition == "" {
		return quote(source.Table) + " AS t"
	}
	return quote(source.Table) + " PARTITION (" + quote(source.Partition) + ") AS t"
}
