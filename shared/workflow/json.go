package workflow

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/jsonvalue"
	"github.com/trawl/trawl/shared/outcome"
)

func (pg *page) parseJSON(text []byte) *Error {
	trimmed := bytes.TrimLeft(text, " \t\r\n")
	var err error
	switch pg.value, err = jsonvalue.Parse(text); {
	case err == nil:
		return nil
	case len(trimmed) == 0:
		return &Error{outcome.BadContent, "the answer is empty, and JSON was expected"}
	case trimmed[0] == '<':
		return &Error{outcome.BadContent, `the answer looks like HTML, not JSON; check the URL and the credentials, or use "method": "http"`}
	}
	return &Error{outcome.BadContent, "the answer is not JSON: " + err.Error()}
}

// findJSON reads the JSON that an HTML or XML answer holds, as if that were the answer.
func (pg *page) findJSON(from *field.Field, text []byte, isXML bool) *Error {
	parse := pg.parseHTML
	if isXML {
		parse = pg.parseXML
	}
	if err := parse(text); err != nil {
		return err
	}
	value, err := pg.heldJSON(from)
	if err == nil {
		pg.value, pg.tree = value, nil
	}
	return err
}

// heldJSON returns the first JSON that a field finds in the page's tree.
func (pg *page) heldJSON(from *field.Field) (any, *Error) {
	problem := fmt.Sprintf("%q matched nothing", cmp.Or(from.Source, from.Regex))
	for _, m := range from.Find(&pg.fields, pg.root()) {
		if text, _ := from.Take(&pg.fields, m).(string); text != "" {
			value, err := jsonvalue.Embedded(text)
			if err == nil {
				return value, nil
			}
			problem = err.Error()
		}
	}
	return nil, &Error{outcome.BadContent, "response.from found no JSON in the page: " + problem}
}

// itemsInJSON returns the values that are an answer's items, or the elements in those that are HTML.
func (x *extractor) itemsInJSON(pg *page) (items field.Items) {
	values, listed := x.jsonItems(pg)
	items.All = slices.Grow(items.All, len(values))
	for _, value := range values {
		items.All = append(items.All, field.Match{Value: value})
	}
	if x.elements != nil {
		for i, m := range items.All {
			items.All[i] = field.AsHTML(m)
		}
		return x.htmlItems(pg, items.All...)
	}
	items.Listed, items.Find = listed, func(f *field.Field) [][]field.Match {
		if !f.Shared {
			return nil
		}
		return [][]field.Match{f.Find(&pg.fields, field.Match{Value: pg.value})}
	}
	return items
}

func (x *extractor) jsonItems(pg *page) (items []any, listed bool) {
	root := pg.value
	switch {
	case x.items == nil && x.lists:
		return listOf(root), true
	case x.items == nil:
		return []any{root}, false
	case !x.items.path.Many():
		node, _ := pg.search.First(x.items.path, root)
		_, isList := node.([]any)
		return listOf(node), x.lists || isList
	}
	for _, node := range pg.search.Select(x.items.path, root) {
		// A list of objects is a list of items, while a list of anything else is one item's columns.
		list, isList := node.([]any)
		if !isList || slices.ContainsFunc(list, func(item any) bool { return !isObject(item) }) {
			list = []any{node}
		}
		items = append(items, list...)
	}
	return items, true
}

func isObject(value any) bool {
	_, ok := value.(map[string]any)
	return ok
}

// takesWhole reports whether a row has all of its item's keys, as it does with no field named but its URL.
func (x *extractor) takesWhole() bool {
	return len(x.fields) == 0 || len(x.fields) == 1 && x.urlField != ""
}

// jsonRow adds to an item's fields what it gives without being asked.
func (x *extractor) jsonRow(r row, item any) row {
	object, _ := item.(map[string]any)
	address, isAddress := item.(string)
	if x.takesWhole() && object != nil {
		own := r
		r = maps.Clone(object)
		maps.Copy(r, own)
	} else if len(x.fields) == 0 && !isAddress {
		r["value"] = item
	}
	switch {
	case isAddress && !isFilled(r[x.urlField]) && (x.urlField != "" || len(x.fields) == 0):
		r[x.linkField(r)] = address
	case x.urlField == "":
		for _, name := range urlFields {
			if value, ok := object[name]; ok && x.guessesURL {
				r[name] = value
			}
		}
	}
	return r
}

// linkField returns the name of a row's URL field. A step that has none may find one in the item.
func (x *extractor) linkField(r row) string {
	if x.urlField != "" {
		return x.urlField
	}
	if _, ok := r[urlFields[1]]; ok && !isFilled(r[urlFields[0]]) {
		return urlFields[1]
	}
	return urlFields[0]
}
