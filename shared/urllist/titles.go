package urllist

import (
	"slices"
	"strings"
)

// maxTitles is how many lines of titles may follow one that has a URL.
const maxTitles = 12

// skipTitles deals with a report that names its site above its table, as in "Site:,example.com".
// first is the first line with a URL. If that is such a title, it blanks the titles and returns the
// line of the table's first row. Rows taken for titles would be lost, so all the signs must agree:
// a caption and a colon before each URL, no header above, a blank line, and then a header that names the URL column.
func skipTitles(lines *lines, first int, candidates, asked string) int {
	top := lines.arrived(0, first+maxTitles, false)
	namesColumn := func(cell string) bool { return rankOf(cell) >= qualified }
	for i, l := range top {
		cells := strings.FieldsFunc(l.text, func(r rune) bool { return strings.ContainsRune(candidates, r) })
		for n := range cells {
			cells[n] = bare(cells[n])
		}
		switch {
		case holdsURL(l.text, candidates):
			if len(cells) != 2 || isURL(cells[0]) || !strings.HasSuffix(cells[0], ":") {
				return first
			}
		case !slices.ContainsFunc(cells, namesColumn) && !hasColumn(cells, asked):
		case i <= first || trimLine(top[i-1].text) != "":
			return first
		default:
			if row, ok := lines.peek(i + 1); !ok || !holdsURL(row.text, candidates) {
				return first
			}
			for n := range i {
				lines.held[n].text = ""
			}
			return i + 1
		}
	}
	return first
}
