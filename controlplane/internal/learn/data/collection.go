package data

// This file finds the lists in a JSON value, and tells how likely each is to be the main one.

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/trawl/trawl/controlplane/internal/learn/few"
)

const (
	maxDepth       = 14
	maxCollections = 500
	// sampleSize is how many items show what a list's columns are.
	sampleSize = 200
)

var (
	mainList = oneOf(`items? results? data records? rows hits edges nodes features entries docs documents value values list
		content elements objects products posts articles listings itemlistelement hydramember members?`)
	sideList = oneOf(`included includes .*links? .*facets? .*filters? aggregations buckets errors warnings messages .*menus?(items)? nav.* .*breadcrumbs?.*
		footer.* header.* columns fields locales languages currencies translations routes sort.* options suggestions related.* recommend.* curies context`)
	identity = oneOf(`id uuid guid sku slug name title headline`)
	// A wrapper's key says nothing of what is in it.
	wrapper = oneOf(`node nodes edges source attributes properties fields item data value rendered embedded`)
)

// collection is a list of items that one data_path finds.
type collection struct {
	path  path
	items []any
	// headers names the columns of items that are lists.
	headers []string
	// part is set if it only tells more of something else, as a product's reviews do.
	part  bool
	score float64
}

type collector struct {
	found []*collection
	// emptyMain is set if the place for the answer's items is there, and holds none.
	emptyMain bool
}

// collect returns a value's lists, the likeliest first.
func collect(value any) collector {
	var c collector
	c.walk(nil, []any{value}, nil, false)
	slices.SortStableFunc(c.found, func(a, b *collection) int { return cmp.Compare(b.score, a.score) })
	c.found = c.found[:min(len(c.found), maxCollections)]
	return c
}

// walk is given all the values at a path, and the object that holds the first of them.
func (c *collector) walk(at path, values []any, parent object, part bool) {
	if len(at) > maxDepth {
		return
	}
	_, objects, lists := kinds(values)
	if len(lists) > 0 {
		c.list(at, slices.Concat(lists...), parent, part)
	}
	if len(objects) == 0 {
		return
	}
	keys, byKey := members(objects)
	if len(objects) == 1 && isByID(keys, objects[0]) {
		var items []any
		for _, key := range keys {
			items = append(items, objects[0][key])
		}
		c.items(at, at.each(), items, part)
		return
	}
	if len(objects) == 1 && areGroupsByID(keys, objects[0]) {
		var groups []any
		for _, key := range keys {
			groups = append(groups, objects[0][key])
		}
		c.walk(at.each(), groups, nil, part)
		return
	}
	facts, _ := factsOf(objects[0])
	owns := isThing(objects[0]) || len(objects) > 1 && facts >= 3
	part = part || objects[0]["@type"] == "BreadcrumbList"
	for _, key := range keys {
		isPoint := len(objects) == 1 && (!at.has(every) && outweighs(byKey[key][0], facts) || mainList.MatchString(plain(key)))
		c.walk(at.key(key), byKey[key], objects[0], part || owns && !isPoint)
	}
}

func (c *collector) list(at path, items []any, parent object, part bool) {
	scalars, objects, lists := kinds(items)
	whole, isMany := at, at.has(every) || at.has(having)
	if isMany {
		whole = at.each()
	}
	switch {
	case len(items) == 0:
		c.emptyMain = c.emptyMain || !part && !isMany && (len(at) == 0 || mainList.MatchString(at.word(0)))
	case len(items) <= 4 && len(lists) > 0 && len(lists) < len(items) && !isMany: // as in [about, [items]]
		for i, item := range items {
			c.walk(at.at(i), []any{item}, nil, part)
		}
	case len(objects) > len(scalars)+len(lists):
		c.items(at, whole, items, part)
	case len(lists) > len(scalars):
		if _, inner, _ := kinds(lists[0]); len(inner) == len(lists[0]) && len(inner) > 0 {
			c.walk(at.each(), items, nil, part)
		} else if headers := headerRow(lists); headers != nil && !isMany && headersBeside(parent, len(headers)) == nil {
			c.add(&collection{path: at.then(hop{kind: allButFirst}), items: items[1:], headers: headers, part: part})
		} else {
			c.add(&collection{path: whole, items: items, headers: headersBeside(parent, len(lists[0])), part: part})
		}
	case len(at) <= 1 && !isMany:
		c.add(&collection{path: whole, items: items, part: part || len(at) > 0 && len(parent) > 3 && !mainList.MatchString(at.word(0))})
	}
}

// items adds the objects in the list or map at a path, and goes on into them. Where they are of several
// types, as in a JSON-LD graph or a GraphQL cache, each type is a list.
func (c *collector) items(at, whole path, items []any, part bool) {
	for _, typeKey := range []string{"@type", "__typename"} {
		byType := object{}
		for _, item := range items {
			o, _ := item.(object)
			if name, ok := o[typeKey].(string); ok {
				same, _ := byType[name].([]any)
				byType[name] = append(same, item)
			}
		}
		if len(byType) > 1 && !mainList.MatchString(at.word(0)) {
			names, _ := members([]object{byType})
			for _, name := range names {
				same, _ := byType[name].([]any)
				c.add(&collection{path: at.where(typeKey, name), items: same, part: part || len(same) == 1})
				c.walk(at.where(typeKey, name), same, nil, part)
			}
			return
		}
	}
	c.add(&collection{path: whole, items: items, part: part})
	c.walk(at.each(), items, nil, part)
}

func (c *collector) add(found *collection) {
	found.score = math.Sqrt(float64(len(found.items))) * (0.2 + float64(min(richness(found.items), 10)))
	if mainList.MatchString(found.path.word(0)) {
		found.score *= 3
	}
	if found.isAside() {
		found.score /= 30
	}
	if found.part {
		found.score /= 100
	}
	c.found = append(c.found, found)
}

func (c *collection) isAside() bool {
	return slices.ContainsFunc(c.path.words(), func(word string) bool { return sideList.MatchString(plain(word)) })
}

// richness counts the places, outside their own lists, in which items have something to say.
func richness(items []any) (n int) {
	for _, l := range leavesOf(few.Spread(items, 8), false) {
		varies := len(l.values) == 1 || slices.ContainsFunc(l.values, func(v any) bool { return textOf(v) != textOf(l.values[0]) })
		if !l.many && varies && !isPagingKey(l.path.word(0)) {
			n++
		}
	}
	return n
}

// isThing tells an object that describes something from an envelope or a group, which only holds things.
func isThing(o object) bool {
	facts, named := factsOf(o)
	return named && facts >= 3
}

// factsOf counts an object's own scalars, and tells whether one of them names it.
func factsOf(o object) (facts int, named bool) {
	for key, value := range o {
		if textOf(value) != "" && !isPagingKey(plain(key)) && !strings.HasPrefix(key, "@") && key != "__typename" {
			facts, named = facts+1, named || identity.MatchString(plain(key))
		}
	}
	return facts, named
}

// outweighs reports whether a list is long or rich enough for what holds it to be there for it, as a category is.
func outweighs(value any, holderFacts int) bool {
	list, _ := value.([]any)
	if len(list) < 2 {
		return false
	}
	item, _ := list[0].(object)
	facts, _ := factsOf(item)
	return len(list) >= 10 && item != nil || facts > holderFacts
}

// areGroupsByID reports whether an object has lists of items under days or ids.
func areGroupsByID(keys []string, o object) bool {
	return len(keys) > 0 && !slices.ContainsFunc(keys, func(key string) bool {
		list, isList := o[key].([]any)
		_, objects, _ := kinds(list[:min(len(list), 1)])
		return !isList || len(objects) == 0 && len(list) > 0 || key == "" || key[0] < '0' || key[0] > '9'
	})
}

// isByID reports whether an object's keys are the ids of like objects, and not the names of its parts.
func isByID(keys []string, o object) bool {
	if len(keys) < 2 {
		return false
	}
	var numbered, alike int
	middle, _ := o[keys[len(keys)/2]].(object)
	for _, key := range keys {
		item, ok := o[key].(object)
		if !ok {
			return false
		}
		var common int
		isID := strings.ContainsAny(key, "0123456789:")
		for name, value := range item {
			if _, ok := middle[name]; ok {
				common++
			}
			isID = isID || value == key
		}
		if isID {
			numbered++
		}
		if 3*common >= 2*max(len(item), len(middle), 2) {
			alike++
		}
	}
	return 4*numbered >= 3*len(keys) || len(keys) >= 4 && alike == len(keys)
}

// headerRow returns the first of the rows if it names the columns: it is all words, and stands above figures.
func headerRow(rows [][]any) (headers []string) {
	hasDigit := func(value any) bool { return strings.ContainsAny(textOf(value), "0123456789") }
	var aboveFigures bool
	for i, cell := range rows[0] {
		text, _ := cell.(string)
		if text == "" || text[0] >= '0' && text[0] <= '9' || len(rows) < 2 {
			return nil
		}
		headers = append(headers, text)
		aboveFigures = aboveFigures || !hasDigit(text) &&
			!slices.ContainsFunc(few.Spread(rows[1:], 20), func(row []any) bool { return i >= len(row) || !hasDigit(row[i]) })
	}
	if !aboveFigures {
		return nil
	}
	return headers
}

var headerList = oneOf(`col(umn)?s? column(names|headers) fields fieldnames head(ers?|ings) keys labels schema`)

// headersBeside returns the names of a table's columns from the object that holds its rows.
func headersBeside(parent object, width int) []string {
	if len(parent) > sampleSize { // it is no table, and may hold any number of lists
		return nil
	}
	keys, _ := members([]object{parent})
	for _, key := range keys {
		if list, _ := parent[key].([]any); len(list) == width && headerList.MatchString(plain(key)) {
			headers := make([]string, width)
			for i, column := range list {
				o, _ := column.(object)
				headers[i] = cmp.Or(textOf(column), textOf(o[labelKey(o)]))
			}
			return headers
		}
	}
	return nil
}

// labelKey returns the key by which an object is called, or "".
func labelKey(o object) string {
	for _, key := range []string{"name", "label", "title", "key", "rel", "Name", "display_name", "displayName", "slug", "url", "src"} {
		if text, _ := o[key].(string); text != "" {
			return key
		}
	}
	return ""
}
