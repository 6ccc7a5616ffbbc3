package workflow

import (
	"bytes"
	"maps"
	"slices"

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

// jsonRows also reports whether the items were in a list.
func (x *extractor) jsonRows(pg *page) (rows []row, listed bool) {
	items, listed := x.jsonItems(pg)
	for _, item := range items {
		rows = append(rows, x.jsonRow(pg, item))
	}
	return rows, listed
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

func (x *extractor) jsonRow(pg *page, item any) row {
	r := row{}
	object, _ := item.(map[string]any)
	address, isAddress := item.(string)
	// With no field named but its URL, an item is taken whole.
	if whole := len(x.fields) == 0 || len(x.fields) == 1 && x.urlField != ""; whole && object != nil {
		maps.Copy(r, object)
	} else if len(x.fields) == 0 && !isAddress {
		r["value"] = item
	}
	for _, f := range x.fields {
		scope := item
		if f.pageWide {
			scope = pg.value
		}
		r[f.name] = f.jsonValue(pg, scope)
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

func (f *field) jsonValue(pg *page, item any) any {
	nodes := pg.search.Select(f.path, item)
	switch {
	case f.array && !f.path.Many() && len(nodes) == 1:
		return append([]any{}, listOf(nodes[0])...)
	case f.array:
		return append([]any{}, nodes...)
	case len(nodes) == 0:
		return nil
	}
	return nodes[0]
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
