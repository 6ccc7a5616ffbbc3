package source

import (
	"context"
	"database/sql"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
)

// key is the columns by which a table is paged. It is empty if the table has none that will do.
type key struct {
	names []string
	kinds []keyKind
}

// keyKind says how a value is given back to the server, so that it compares exactly as it sorts.
type keyKind int

const (
	// unfit values lose digits as text (FLOAT), or sort in one order and compare in another (ENUM).
	unfit keyKind = iota
	signed
	unsigned
	text
	binary
)

func kindOf(column *sql.ColumnType) keyKind {
	switch name := column.DatabaseTypeName(); {
	case strings.HasPrefix(name, "UNSIGNED ") && strings.HasSuffix(name, "INT"):
		return unsigned
	case strings.HasSuffix(name, "INT"):
		return signed
	case slices.Contains([]string{"CHAR", "VARCHAR", "DATE", "DATETIME", "TIMESTAMP"}, name):
		return text
	case name == "BINARY" || name == "VARBINARY":
		return binary
	}
	return unfit
}

// findKey returns the primary key, or else a unique one, that is an ordered index of whole columns
// which are never NULL.
func findKey(ctx context.Context, db *sql.DB, table string) (key, error) {
	_, rows, err := readAll(ctx, db, `
		SELECT index_name, column_name, column_name IS NOT NULL AND sub_part IS NULL AND nullable = '' AND index_type = 'BTREE'
		FROM information_schema.statistics WHERE table_schema = DATABASE() AND table_name = ? AND non_unique = 0
		ORDER BY index_name <> 'PRIMARY', index_name, seq_in_index`, table)
	for err == nil && len(rows) > 0 {
		var k key
		fit := true
		for index := rows[0][0]; len(rows) > 0 && rows[0][0] == index; rows = rows[1:] {
			k.names, fit = append(k.names, rows[0][1]), fit && rows[0][2] == "1"
		}
		if !fit {
			continue
		}
		var columns []*sql.ColumnType
		columns, _, err = readAll(ctx, db, "SELECT "+k.list()+" FROM "+quote(table)+" LIMIT 0")
		for _, column := range columns {
			k.kinds = append(k.kinds, kindOf(column))
		}
		if err == nil && !slices.Contains(k.kinds, unfit) {
			return k, nil
		}
	}
	return key{}, err
}

func (k key) list() string {
	quoted := make([]string, len(k.names))
	for i, name := range k.names {
		quoted[i] = quote(name)
	}
	return strings.Join(quoted, ", ")
}

// after returns the condition for the rows that follow last. It is spelt out, since (a, b) > (?, ?)
// would scan the index from its start.
func (k key) after(last [][]byte) (condition string, args []any) {
	var (
		terms     []string
		equal     string
		equalArgs []any
	)
	for i, name := range k.names {
		placeholder, arg := k.kinds[i].parameter(last[i])
		equalArgs = append(equalArgs, arg)
		terms, args = append(terms, equal+quote(name)+" > "+placeholder), append(args, equalArgs...)
		equal += quote(name) + " = " + placeholder + " AND "
	}
	return strings.Join(terms, " OR "), args
}

func (k keyKind) parameter(value []byte) (placeholder string, arg any) {
	switch k {
	case signed:
		arg, _ = strconv.ParseInt(string(value), 10, 64) // the server wrote it
	case unsigned:
		arg, _ = strconv.ParseUint(string(value), 10, 64)
	case binary:
		return "UNHEX(?)", hex.EncodeToString(value)
	default:
		arg = string(value)
	}
	return "?", arg
}

// quote makes one identifier of any name, in every SQL mode.
func quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }
