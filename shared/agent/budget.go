package agent

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// A reply's untrusted content is held to a number of characters, and a list to a number of items.
const (
	minChars, defaultChars, maxChars = 1000, 8000, 100_000
	defaultLimit, maxLimit           = 20, 100
	// valueChars is the least that each value of a listed item gets, unless that item alone is over the budget.
	valueChars = 300
	// urlChars is what a URL gets, since one that is cut is of no use.
	urlChars = 2000
)

type budget struct {
	MaxChars int `json:"max_chars,omitempty" jsonschema:"The most characters of content to return. Default 8000."`
}

func (b budget) chars() int { return cmp.Or(b.MaxChars, defaultChars) }

// paging is the arguments of a tool that lists.
type paging struct {
	Limit  int32  `json:"limit,omitempty" jsonschema:"The most items to return. Default 20."`
	Cursor string `json:"cursor,omitempty" jsonschema:"The next_cursor of the last reply, with the other arguments as they were."`
	budget
}

// listing is the reply of a tool that lists.
type listing[T any] struct {
	Count      int    `json:"count"`
	NextCursor string `json:"next_cursor,omitempty" jsonschema:"Set if there is more."`
	Cut        bool   `json:"cut,omitempty" jsonschema:"Long values were cut, and end in …. The tool read gives a record's field whole."`
	Items      []T    `json:"untrusted_content"`
}

// cuttable is an item that can shorten its values to about n characters each.
type cuttable[T any] interface{ cutTo(n int) T }

// list returns as many items as the budget holds, and at least one. If that is fewer than get gave, it
// asks again for so many, so that the cursor is the API's own and passes over nothing.
func list[T cuttable[T]](p paging, get func(limit int32) (items []T, next string, err error)) (listing[T], error) {
	limit := cmp.Or(p.Limit, defaultLimit)
	each := 0
	for {
		items, next, err := get(limit)
		if err != nil {
			return listing[T]{}, err
		}
		each = cmp.Or(each, max(valueChars, p.chars()/(len(items)+1)))
		kept, cut := fit(items, each, p.chars())
		if len(kept) == len(items) || int(limit) <= len(kept) {
			return listing[T]{Count: len(kept), NextCursor: next, Cut: cut, Items: kept}, nil
		}
		limit = int32(len(kept))
	}
}

// fit returns the first items that room holds, with values of up to each characters, and whether it cut any.
func fit[T cuttable[T]](items []T, each, room int) (kept []T, cut bool) {
	kept, room = []T{}, room-len("[")
	for _, item := range items {
		short := item.cutTo(each)
		for n := each / 2; len(kept) == 0 && sizeOf(short) >= room && n > 0; n /= 2 {
			short = item.cutTo(n)
		}
		if room -= sizeOf(short) + len(","); room < 0 && len(kept) > 0 {
			break
		}
		kept, cut = append(kept, short), cut || string(encode(short)) != string(encode(item))
	}
	return kept, cut
}

func sizeOf(value any) int { return utf8.RuneCount(encode(value)) }

// cutJSON shortens each string to n characters, and each list and object in proportion. It leaves numbers as they are written.
func cutJSON(text object, n int) object { return object(cutValue(gjson.ParseBytes(text), n, n/10)) }

func cutValue(value gjson.Result, n, depth int) string {
	switch {
	case value.Type == gjson.String:
		if short := cutString(value.Str, n); short != value.Str {
			return string(encode(short))
		}
		return value.Raw
	case value.Type != gjson.JSON:
		return value.Raw
	}
	var parts []string
	if value.IsArray() {
		for _, item := range value.ForEach {
			if depth < 0 || len(parts) > n/10 {
				parts = append(parts, `"…"`)
				break
			}
			parts = append(parts, cutValue(item, n, depth-1))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	for key, member := range value.ForEach {
		if depth < 0 || len(parts) > n/2 {
			parts = append(parts, `"…":"…"`)
			break
		}
		parts = append(parts, cutValue(key, n, 0)+":"+cutValue(member, n, depth-1))
	}
	return braces(parts)
}

// cutString spares a URL while there is room, and always what is as short as an id or a decimal.
func cutString(text string, n int) string {
	if n >= valueChars && (strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")) {
		n = max(n, urlChars)
	}
	return shorten(text, max(n, 40))
}

func shorten(text string, n int) string {
	if start, next := excerpt(text, 0, n); next > 0 {
		return start + "…"
	}
	return text
}

// excerpt returns up to n characters from offset, and the offset of those that follow, or 0 if none do.
func excerpt(text string, offset, n int) (part string, next int) {
	start, count := len(text), 0
	for at := range text {
		switch count {
		case offset:
			start = at
		case offset + n:
			return text[start:at], count
		}
		count++
	}
	return text[start:], 0
}

// entry is a listed item that has the API's own shape.
type entry object

func (e entry) MarshalJSON() ([]byte, error) { return e, nil }

func (e entry) cutTo(n int) entry { return entry(cutJSON(object(e), n)) }

// entryOf leaves out the members of an object that are empty, to save room.
func entryOf(text []byte) entry {
	var members []string
	for key, value := range gjson.ParseBytes(text).ForEach {
		if value.Raw != "null" && value.Raw != `""` && value.Raw != "[]" {
			members = append(members, key.Raw+":"+value.Raw)
		}
	}
	return entry(braces(members))
}
