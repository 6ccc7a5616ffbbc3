package learn

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/jsonvalue"
)

const (
	maxExamples = 500
	maxColumns  = 200
)

// ReadExamples reads JSON text that is a row or a list of rows, or is empty. Unless they are typed, a
// string may stand for a number, and for a list if it is one in JSON.
func ReadExamples(text string, typed bool, path string, faults *fault.List) (examples []draft.Example) {
	if text == "" {
		return nil
	} else if _, err := jsonvalue.Parse([]byte(text)); err != nil {
		faults.Add(path, "%v", err)
		return nil
	}
	rows := gjson.Parse(text).Array()
	if len(rows) > maxExamples {
		faults.Add(path, "must be at most %d rows, not %d; one or two are enough", maxExamples, len(rows))
		return nil
	}
	for i, row := range rows {
		examples = append(examples, readExample(row, typed, fault.Index(path, i), faults))
	}
	return examples
}

func readExample(row gjson.Result, typed bool, path string, faults *fault.List) (example draft.Example) {
	if !row.IsObject() {
		faults.Add(path, `must be an object, like {"name": "Teapot", "price": 12.5}`)
		return nil
	}
	for name, raw := range row.ForEach {
		switch {
		case len(example) == maxColumns:
			faults.Add(path, "must have at most %d columns", maxColumns)
			return nil
		case strings.TrimSpace(name.Str) == "":
			faults.Add(path, "a column has no name")
		case slices.ContainsFunc(example, func(c draft.Cell) bool { return c.Name == name.Str }):
			faults.Add(path, "the column %q is given twice; give several values as a list", name.Str)
		}
		value, _ := jsonvalue.Parse([]byte(raw.Raw)) // the whole text has been read
		if text, ok := value.(string); ok && !typed && strings.HasPrefix(text, "[") {
			if list, err := jsonvalue.Parse([]byte(text)); err == nil {
				value = list
			}
		}
		if !field.IsFilled(value) {
			value = nil
		}
		example = append(example, draft.Cell{Name: name.Str, Value: value, Typed: typed})
	}
	if len(filled(example)) == 0 {
		faults.Add(path, "has no value")
	}
	return example
}

// columnNames returns those of all the examples, in the order that they first come.
func columnNames(examples []draft.Example) (names []string) {
	seen := map[string]bool{}
	for _, example := range examples {
		for _, cell := range example {
			if !seen[cell.Name] {
				names, seen[cell.Name] = append(names, cell.Name), true
			}
		}
	}
	return names
}

func checkExamples(examples []draft.Example, faults *fault.List) {
	names := columnNames(examples)
	if len(names) > maxColumns {
		faults.Add("examples", "must have at most %d columns, not %d", maxColumns, len(names))
		return
	}
	for _, name := range names {
		if !slices.ContainsFunc(examples, func(e draft.Example) bool { return e.Get(name).Value != nil }) {
			faults.Add("examples", "the column %q has no value in any row, so it cannot be looked for", name)
		}
	}
}

// filled returns the cells that have a value.
func filled(example draft.Example) draft.Example {
	return slices.DeleteFunc(slices.Clone(example), func(c draft.Cell) bool { return c.Value == nil })
}
