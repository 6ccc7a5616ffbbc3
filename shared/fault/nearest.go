package fault

import (
	"slices"
	"strconv"
	"strings"
)

// foreignWords are other tools' words for a key. One is offered where the key is known, and also the one beside it.
var foreignWords = []struct {
	words              []string
	key, value, beside string
}{
	{words: []string{"css", "css_selector", "sel", "select", "query", "jsonpath", "json_path"}, key: "selector"},
	{words: []string{"attr", "attrib", "prop", "property"}, key: "attribute"},
	{words: []string{"re", "re_first", "pattern", "regexp"}, key: "regex"},
	{words: []string{"format", "cast", "convert", "dtype", "datatype", "data_type"}, key: "as"},
	{words: []string{"multiple", "many", "multi", "all", "getall", "list", "array"}, key: "type", value: "array", beside: "attribute"},
	{words: []string{"children", "nested", "properties"}, key: "fields"},
	{words: []string{"fallback", "default_value"}, key: "default"},
}

// ownWord returns what to write, in quotes, for another tool's word, or "".
func ownWord(name string, known []string) string {
	for _, w := range foreignWords {
		if !slices.Contains(w.words, strings.ToLower(name)) || !slices.Contains(known, w.key) || w.beside != "" && !slices.Contains(known, w.beside) {
			continue
		} else if w.value == "" {
			return strconv.Quote(w.key)
		}
		return strconv.Quote(w.key) + ": " + strconv.Quote(w.value)
	}
	return ""
}

// nearest returns the known name that name is most likely a slip for, or "".
func nearest(name string, known []string) string {
	name = strings.ToLower(name)
	best, bestDistance := "", len(name)/3+2
	for _, candidate := range known {
		if len(name) > 2*len(candidate) {
			continue
		}
		if d := EditDistance(name, strings.ToLower(candidate)); d < bestDistance && d < max(len(candidate), 2) {
			best, bestDistance = candidate, d
		}
	}
	return best
}

// EditDistance counts the bytes to add, remove or replace to make one text the other.
func EditDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			replace := diagonal
			if a[i] != b[j] {
				replace++
			}
			diagonal = row[j+1]
			row[j+1] = min(replace, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
