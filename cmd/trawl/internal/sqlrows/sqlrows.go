// Package sqlrows runs SQL and prints its rows.
package sqlrows

import (
	"bufio"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/shared/apijson"
	"github.com/trawl/trawl/shared/exportformat"
)

// Printer writes the rows of one statement.
type Printer func(io.Writer, *pgconn.ResultReader) error

// Run runs one or more statements on the database at url.
func Run(ctx context.Context, url, sql string, w io.Writer, printer Printer) error {
	config, err := pgconn.ParseConfig(url)
	if err != nil {
		return err
	}
	// These replace what the user's PG* variables set, which were meant for another server.
	config.RuntimeParams = map[string]string{"TimeZone": "UTC", "DateStyle": "ISO", "client_encoding": "UTF8", "client_connection_check_interval": "1s"}
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	out, results := bufio.NewWriter(w), conn.Exec(ctx, sql)
	for err == nil && results.NextResult() {
		rows := results.ResultReader()
		if len(rows.FieldDescriptions()) > 0 {
			err = printer(out, rows)
		}
		if tag, _ := rows.Close(); strings.HasPrefix(tag.String(), "COPY") { // results has any error
			err = errors.New("COPY gives no rows here; use SELECT with --csv")
		}
	}
	if err == nil {
		err = results.Close()
	}
	return errors.Join(err, out.Flush())
}

func names(rows *pgconn.ResultReader) (names []string) {
	for _, column := range rows.FieldDescriptions() {
		names = append(names, column.Name)
	}
	return names
}

// texts returns the present row, with times in RFC 3339. Null is empty.
func texts(rows *pgconn.ResultReader) (texts []string) {
	for i, value := range rows.Values() {
		text := string(value)
		if rows.FieldDescriptions()[i].DataTypeOID == pgtype.TimestamptzOID {
			if at, err := time.Parse("2006-01-02 15:04:05Z07", text); err == nil {
				text = at.UTC().Format(time.RFC3339Nano)
			}
		}
		texts = append(texts, text)
	}
	return texts
}

// Table is a Printer of aligned columns. It holds all rows to measure them.
func Table(w io.Writer, rows *pgconn.ResultReader) error {
	table := [][]string{names(rows)}
	for rows.NextRow() {
		table = append(table, texts(rows))
	}
	if _, err := rows.Close(); err != nil {
		return err
	}
	_, err := io.WriteString(w, strings.Join(terminal.Table(table), "\n")+"\n")
	return err
}

// CSV is a Printer whose cells no spreadsheet runs.
func CSV(w io.Writer, rows *pgconn.ResultReader) error {
	out := csv.NewWriter(w)
	write := func(cells []string) error {
		for i := range cells {
			cells[i] = exportformat.CSVCell(cells[i])
		}
		if len(cells) == 1 && cells[0] == "" { // readers pass over a blank line
			_, err := io.WriteString(w, `""`+"\n")
			return err
		}
		return out.WriteAll([][]string{cells})
	}
	err := write(names(rows))
	for err == nil && rows.NextRow() {
		err = write(texts(rows))
	}
	return err
}

// JSON is a Printer of an object on each line. Numbers keep their digits.
func JSON(w io.Writer, rows *pgconn.ResultReader) error {
	for rows.NextRow() {
		line := []byte{'{'}
		for i, text := range texts(rows) {
			column := rows.FieldDescriptions()[i]
			if i > 0 {
				line = append(line, ',')
			}
			if line = append(apijson.AppendString(line, column.Name), ':'); rows.Values()[i] == nil {
				line = append(line, "null"...)
			} else {
				line = appendValue(line, column.DataTypeOID, text)
			}
		}
		if _, err := w.Write(append(terminal.EscapeJSON(line), "}\n"...)); err != nil {
			return err
		}
	}
	return nil
}

func appendValue(b []byte, oid uint32, text string) []byte {
	switch oid {
	case pgtype.BoolOID:
		return append(b, map[string]string{"t": "true", "f": "false"}[text]...)
	case pgtype.JSONOID, pgtype.JSONBOID, pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.Float4OID, pgtype.Float8OID, pgtype.NumericOID:
		if compact, err := json.Marshal(json.RawMessage(text)); err == nil { // NaN and Infinity are not JSON
			return append(b, compact...)
		}
	}
	return apijson.AppendString(b, text)
}
