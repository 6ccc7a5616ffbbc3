package records

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// withColumns returns a record's metadata: the item's fields, and then the other columns of its row in a list.
func withColumns(fields, columns string) string {
	if fields == "" || columns == "" {
		return cmp.Or(fields, columns, "{}")
	}
	var members []string
	taken := map[string]bool{}
	for _, object := range []string{fields, columns} {
		gjson.Parse(object).ForEach(func(name, value gjson.Result) bool {
			if !taken[name.Str] {
				members, taken[name.Str] = append(members, name.Raw+":"+value.Raw), true
			}
			return true
		})
	}
	return "{" + strings.Join(members, ",") + "}"
}
