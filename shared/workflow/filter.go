package workflow

import (
	"strings"

	"github.com/trawl/trawl/shared/selector"
)

// filter is the part of a data_path that picks among a page's items. A site pages by all of them.
type filter struct {
	// among selects what the filter is applied to, and then is the rest of the path.
	among, then selector.Path
}

// filterOf returns the last filter of a path that compiles, or nil if it picks from no one list of items.
func filterOf(path string) *filter {
	start, end := lastFilter(path)
	if end == 0 || strings.HasSuffix(path[:start], "..") {
		return nil
	}
	among, err := selector.CompilePath(path[:start] + "[*]")
	if err != nil {
		return nil
	}
	then, err := selector.CompilePath("$" + path[end:])
	if err != nil || then.Many() {
		return nil
	}
	return &filter{among, then}
}

// lastFilter returns the bounds of the last "[?…]" that is in no other; end is 0 if there is none.
func lastFilter(path string) (start, end int) {
	var depth, opened int
	var quote byte
	for i := 0; i < len(path); i++ {
		switch c := path[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case depth > 0 && (c == '"' || c == '\''):
			quote = c
		case c == '[':
			if depth++; depth == 1 {
				opened = i
			}
		case c == ']':
			if depth--; depth == 0 && strings.HasPrefix(strings.TrimSpace(path[opened+1:i]), "?") {
				start, end = opened, i+1
			}
		}
	}
	return start, end
}

// unfiltered returns the items that the site sent. It is nil if the filter picks a section of the
// answer that holds them, and not the items themselves.
func (f *filter) unfiltered(pg *page) []any {
	if f == nil {
		return nil
	}
	items := pg.search.Select(f.among, pg.value)
	for _, item := range items {
		node, _ := pg.search.First(f.then, item)
		if _, isList := node.([]any); isList && isObject(item) {
			return nil
		}
	}
	return items
}
