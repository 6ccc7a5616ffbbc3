package understand

import (
	"slices"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// Names returns the headings that tell a page's text from the same text under another name: the
// headline, the last one above the text, and the first few in it. Those of menus and sidebars are
// left out, since they differ between copies of one page.
func (r *Reading) Names(text string) (names []string) {
	const mostHeadings, mostText = 16, 8 << 10
	if r.facts.Headline != dom.Root {
		names = append(names, r.page.Tree.Line(r.facts.Headline))
	}
	text = text[:min(len(text), mostText)]
	firstLine, _, _ := strings.Cut(text, "\n")
	above := r.page.Text[:max(0, strings.Index(r.page.Text, firstLine))]
	above = above[max(0, len(above)-mostText):]
	headings := r.facts.Headings[:min(len(r.facts.Headings), mostHeadings)]
	if found := linesAmong(above, headings); len(found) > 0 && !slices.Contains(names, firstLine) {
		names = append(names, found[len(found)-1])
	}
	names = append(names, linesAmong(text, headings)...)
	slices.Sort(names)
	return slices.Compact(names)
}

// linesAmong returns the lines of text that are headings.
func linesAmong(text string, headings []string) (found []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); slices.Contains(headings, line) {
			found = append(found, line)
		}
	}
	return found
}
