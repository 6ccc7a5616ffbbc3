package data

// This file names and orders the columns that were found with no example.

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/trawl/trawl/controlplane/internal/learn/naming"
	"github.com/trawl/trawl/shared/workflow"
)

// unwrapped returns a path's words without those that say nothing: node.title is the title.
func unwrapped(words []string) (kept []string) {
	for i, word := range words {
		isLast := i == len(words)-1
		if !wrapper.MatchString(plain(word)) || isLast && (len(kept) == 0 || plain(word) != "rendered" && plain(word) != "value") {
			kept = append(kept, word)
		}
	}
	return kept
}

// namesOf returns a distinct name for each leaf. Of those that would share one, the nearest to the top keeps it.
func namesOf(leaves []leaf, list *collection) []string {
	order := make([]int, len(leaves))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return len(leaves[i].path) - len(leaves[j].path) })
	names, taken := make([]string, len(leaves)), newNames()
	for _, i := range order {
		names[i] = taken.Claim(naming.Name(shortName(leaves[i], list)), naming.Name(strings.Join(leaves[i].path.words(), " ")))
	}
	return names
}

func shortName(l leaf, list *collection) string {
	if len(l.path) == 0 {
		return "value"
	}
	words, last := unwrapped(l.path.words()), l.path[len(l.path)-1]
	switch {
	case last.kind == nth && l.path.word(0) == "coordinates" && l.path.word(1) == "geometry" && last.index < 3:
		return []string{"longitude", "latitude", "elevation"}[last.index]
	case l.path[0].kind == nth && l.path[0].index < len(list.headers):
		words = append([]string{list.headers[l.path[0].index]}, words...)
	case l.path[0].kind == nth:
		words = append([]string{"column", strconv.Itoa(l.path[0].index + 1)}, words...)
	case last.kind == nth:
		words = append(words, strconv.Itoa(last.index+1))
	case len(words) > 1 && (l.path.has(every) || l.path.has(having) && last.key == "href"): // tags[*].name is the tags
		words = words[:len(words)-1]
	case len(words) > 1 && words[0] == "relationships":
		words = words[1:]
	}
	return strings.Join(words, " ")
}

// newNames starts with those that would make a step download files, or take another link for its item's.
func newNames() naming.Taken { return naming.Taken{"documents": true, "detail_url": true} }

// sortAsWritten puts leaves in the order of the answer's text, which parsing has lost.
func sortAsWritten(doc *workflow.Document, list *collection, leaves []leaf) {
	const window = 1 << 18
	find := func(text []byte, key string) int { return bytes.Index(text, []byte(`"`+key+`"`)) }
	text := doc.Text
	for _, key := range list.path.words() {
		text = text[max(find(text, key), 0):]
	}
	text = text[:min(len(text), window)]
	places := map[string][]int{}
	for _, l := range leaves {
		var place []int
		var from int
		for _, h := range l.path {
			switch at := find(text[from:], h.key); {
			case doc.Table != nil:
				place = append(place, slices.Index(doc.Table.Columns, h.key))
			case h.kind != member:
				place = append(place, h.index)
			case at < 0:
				place = append(place, window)
			default:
				from += at
				place = append(place, from)
			}
		}
		places[l.path.String()] = place
	}
	slices.SortStableFunc(leaves, func(a, b leaf) int { return slices.Compare(places[a.path.String()], places[b.path.String()]) })
}
