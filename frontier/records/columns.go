package records

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// withColumns returns a record's metadata: the item's fields, and then the other columns of its row in a list.
// A field that is empty yields to the column of its name.
func withColumns(fields, columns string) string {
	if fields == "" || columns == "" {
		return cmp.Or(fields, columns, "{}")
	}
	var members []string
	taken, row := map[string]bool{}, gjson.Parse(columns).Map()
	for _, object := range []string{fields, columns} {
		gjson.Parse(object).ForEach(func(name, value gjson.Result) bool {
			if column := row[name.Str]; !isFilled(value) && isFilled(column) {
				value = column
			}
			if !taken[name.Str] {
				members, taken[name.Str] = append(members, name.Raw+":"+value.Raw), true
			}
			return true
		})
	}
	return "{" + strings.Join(members, ",") + "}"
}

// withoutColumns takes out of an earlier record's metadata what withColumns would add to fields, so that
// the two can be compared.
func withoutColumns(metadata, fields, columns string) string {
	if fields == "" || columns == "" {
		return metadata
	}
	var members []string
	own, row := gjson.Parse(fields).Map(), gjson.Parse(columns).Map()
	gjson.Parse(metadata).ForEach(func(name, value gjson.Result) bool {
		field, column := own[name.Str], row[name.Str]
		if field.Exists() && !isFilled(field) && value.Raw == column.Raw {
			value = field
		}
		if field.Exists() || !column.Exists() {
			members = append(members, name.Raw+":"+value.Raw)
		}
		return true
	})
	return "{" + strings.Join(members, ",") + "}"
}

// isFilled is field.IsFilled for JSON text.
func isFilled(value gjson.Result) bool {
	if value.IsArray() {
		return slices.ContainsFunc(value.Array(), isFilled)
	}
	return value.String() != ""
}
