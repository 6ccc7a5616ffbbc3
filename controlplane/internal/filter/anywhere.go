package filter

import (
	"github.com/tidwall/gjson"

	"github.com/trawl/trawl/frontier/records"
)

// anywhereName stands for all of a row's text: its URL, its title and every value of its fields.
const anywhereName = "*"

// anywhere returns that field. Where a config has no fields, a row is its page, so the main text counts too.
func (s Schema) anywhere() field {
	f := field{kind: text, anywhere: records.PartRow | records.PartTitle | records.PartMetadata}
	if len(s.Declared.Fields) == 0 && !s.Declared.Open {
		f.anywhere |= records.PartContent
	}
	return f
}

// gatherAnywhere adds each value in those parts of the record, as text.
func (r *reading) gatherAnywhere(c cell, parts records.Parts) cell {
	var visit func(gjson.Result, int)
	visit = func(v gjson.Result, depth int) {
		if v.Type != gjson.JSON {
			c = r.gather(c, v, "", text)
		} else if depth <= maxDepth {
			for _, inner := range v.ForEach {
				visit(inner, depth+1)
			}
		}
	}
	visit(gjson.Result{Type: gjson.String, Str: r.record.URL}, 0)
	visit(gjson.Result{Type: gjson.String, Str: r.record.Title}, 0)
	visit(gjson.Parse(r.record.Metadata), 0)
	if parts&records.PartContent != 0 {
		visit(gjson.Result{Type: gjson.String, Str: r.record.Content}, 0)
	}
	return c
}
