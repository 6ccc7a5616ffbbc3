// Package examples turns the rows that a user gives `trawl learn` into the JSON that the API takes.
// Columns keep their order.
package examples

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/trawl/trawl/shared/apijson"
	"github.com/trawl/trawl/shared/csvtable"
	"github.com/trawl/trawl/shared/utf8text"
)

// maxSize leaves room in a request to the API.
const maxSize = 2 << 20

// Rows holds JSON objects. Those in Text came with no types, so all their values are strings.
type Rows struct{ Typed, Text []string }

// List returns rows as a JSON list, or "" if there are none.
func List(rows []string) string {
	if len(rows) == 0 {
		return ""
	}
	return "[" + strings.Join(rows, ",") + "]"
}

// ReadFile is Read for a file, or with "-" for stdin.
func ReadFile(path string) (Rows, error) {
	if path == "-" {
		return Read(os.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return Rows{}, errors.Unwrap(err)
	}
	defer file.Close()
	return Read(file)
}

// Read reads JSON lines, a JSON list or object, or CSV with a header.
func Read(r io.Reader) (rows Rows, err error) {
	data, err := io.ReadAll(io.LimitReader(r, maxSize+1))
	if err != nil {
		return Rows{}, err
	} else if len(data) > maxSize {
		return Rows{}, fmt.Errorf("it has more than %d MB; a row or two is enough", maxSize>>20)
	}
	data = utf8text.Decode(data)
	switch start := bytes.TrimSpace(data); {
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		return Rows{}, errors.New("it is not UTF-8 text; save it as CSV UTF-8, or as JSON")
	case len(start) == 0:
		return Rows{}, errors.New("it is empty")
	case start[0] == '{' || start[0] == '[':
		rows.Typed, err = readJSON(data)
	default:
		rows.Text, err = readCSV(string(data))
	}
	if err == nil && len(rows.Typed)+len(rows.Text) == 0 {
		err = errors.New("it has no rows; CSV needs a header with the columns' names, and a row below it")
	}
	return rows, err
}

func readJSON(data []byte) (rows []string, _ error) {
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		line := 1 + bytes.Count(data[:len(data)-len(bytes.TrimLeft(data[decoder.InputOffset():], " \t\r\n"))], []byte("\n"))
		var value json.RawMessage
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, fmt.Errorf("the JSON that starts on line %d cannot be read: %w", line, err)
		}
		var list []json.RawMessage
		if json.Unmarshal(value, &list) != nil || value[0] != '[' {
			list = []json.RawMessage{value}
		}
		for _, row := range list {
			if row[0] != '{' {
				return nil, fmt.Errorf(`line %d: a row must be an object like {"name": "Teapot"}, not %.40s`, line, row)
			}
			rows = append(rows, string(row))
		}
		if len(rows) > maxRows {
			return nil, fmt.Errorf("it has more than %d rows; a row or two is enough", maxRows)
		}
	}
}

// maxRows is the API's limit.
const maxRows = 500

func readCSV(text string) (rows []string, _ error) {
	table, err := csvtable.Read(text)
	switch {
	case err != nil:
		return nil, err
	case len(table.Broken) > 0:
		return nil, fmt.Errorf("line %d has a quote that is never closed", table.Broken[0])
	case len(table.Ragged) > 0:
		return nil, fmt.Errorf("line %d does not have the header's %d cells; put a value that holds %q in quotes", table.Ragged[0], len(table.Columns), table.Delimiter)
	}
	for _, cells := range table.Rows {
		var names []string
		values := map[string][]string{}
		for i, cell := range cells {
			// A spreadsheet saves columns that have neither a name nor a value.
			if name := table.Columns[i]; cell != "" || name != fmt.Sprint("column_", i+1) {
				names, values[name] = append(names, name), []string{cell}
			}
		}
		rows = append(rows, object(names, values))
	}
	return rows, nil
}

// FromFields makes a row of NAME=VALUE pairs. A name that is repeated has a list.
func FromFields(pairs []string) (row string, _ error) {
	var names []string
	values := map[string][]string{}
	for _, pair := range pairs {
		name, value, found := strings.Cut(pair, "=")
		if name = strings.TrimSpace(name); !found || name == "" || !utf8.ValidString(pair) {
			return "", fmt.Errorf("%q is not NAME=VALUE in UTF-8, like price=12.50", pair)
		} else if values[name] == nil {
			names = append(names, name)
		}
		values[name] = append(values[name], value)
	}
	if strings.TrimSpace(strings.Join(slices.Concat(slices.Collect(maps.Values(values))...), "")) == "" {
		return "", fmt.Errorf("%q has no value to look for; write it after the =, like price=12.50", pairs[0])
	}
	return object(names, values), nil
}

func object(names []string, values map[string][]string) string {
	members := make([]string, len(names))
	for i, name := range names {
		var texts []string
		for _, value := range values[name] {
			texts = append(texts, string(apijson.AppendString(nil, value)))
		}
		value := texts[0]
		if len(texts) > 1 {
			value = List(texts)
		}
		members[i] = string(apijson.AppendString(nil, name)) + ":" + value
	}
	return "{" + strings.Join(members, ",") + "}"
}
