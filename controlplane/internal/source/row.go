package source

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"math/big"
	"strings"
	"unicode/utf8"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/apijson"
	"github.com/trawl/trawl/shared/urllist"
)

// result is the answer to a query, with the cells of its current row.
type result struct {
	*sql.Rows
	columns []*sql.ColumnType
	cells   []sql.NullString
	targets []any
}

func query(ctx context.Context, db *sql.DB, statement string, args ...any) (*result, error) {
	rows, err := db.QueryContext(ctx, statement, args...) //nolint:rowserrcheck // scan does
	if err != nil {
		return nil, err
	}
	r := &result{Rows: rows}
	r.columns, _ = rows.ColumnTypes() // it fails only for rows that are closed, which scan reports
	r.cells = make([]sql.NullString, len(r.columns))
	for i := range r.cells {
		r.targets = append(r.targets, &r.cells[i])
	}
	return r, nil
}

func (r *result) scan() (more bool, err error) {
	if !r.Next() {
		return false, r.Err()
	}
	return true, r.Scan(r.targets...)
}

// readAll is for short answers.
func readAll(ctx context.Context, db *sql.DB, statement string, args ...any) (columns []*sql.ColumnType, rows [][]string, err error) {
	r, err := query(ctx, db, statement, args...)
	if err != nil {
		return nil, nil, err
	}
	defer r.Close()
	for {
		if more, err := r.scan(); !more || err != nil {
			return r.columns, rows, err
		}
		row := make([]string, len(r.cells))
		for i, cell := range r.cells {
			row[i] = cell.String
		}
		rows = append(rows, row)
	}
}

// rowOf makes the cell at url a row's URL, and the others its metadata.
func rowOf(columns []*sql.ColumnType, cells []sql.NullString, url int) frontier.Row {
	row := frontier.Row{URL: strings.TrimSpace(cells[url].String)}
	var metadata []byte
	for i, cell := range cells {
		if i != url {
			metadata = append(apijson.AppendString(append(metadata, ','), columns[i].Name()), ':')
			metadata = appendCell(metadata, columns[i].DatabaseTypeName(), cell)
		}
	}
	switch {
	case row.URL == "":
		row.Fault = fmt.Sprintf("%v in the column %q", urllist.ErrNoURL, columns[url].Name())
	case len(metadata) > urllist.MaxRow:
		row.Fault = urllist.ErrLongRow.Error() + "; read a view that leaves out its long columns"
	case len(metadata) > 0:
		row.Metadata = "{" + string(metadata[1:]) + "}"
	}
	return row
}

func appendCell(b []byte, kind string, cell sql.NullString) []byte {
	value := cell.String
	isLiteral := strings.HasSuffix(kind, "INT") || kind == "DECIMAL" || kind == "FLOAT" || kind == "DOUBLE" || kind == "YEAR" || kind == "JSON"
	switch {
	case !cell.Valid:
		return append(b, "null"...)
	case kind == "BIT":
		return new(big.Int).SetBytes([]byte(value)).Append(b, 10)
	case isLiteral && json.Valid([]byte(value)):
		return append(b, value...)
	case !utf8.ValidString(value) || strings.Contains(value, "\x00"):
		return fmt.Appendf(b, `"0x%x"`, value)
	}
	return apijson.AppendString(b, value)
}
