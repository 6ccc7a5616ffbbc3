package report

import (
	"cmp"
	"fmt"

	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// Hits returns a paragraph for each hit of a search.
func Hits(hits []*trawlv1.SearchHit) (lines []string) {
	const titleWidth = 100
	for _, hit := range hits {
		snippet := hit.GetSnippet()
		if source := cmp.Or(hit.GetField(), hit.GetDocument().GetName(), hit.GetDocument().GetUrl()); source != "" {
			snippet = source + ": " + snippet
		}
		lines = append(lines, cmp.Or(terminal.Excerpt(hit.GetTitle(), titleWidth), "(no title)"), "  "+hit.GetUrl())
		if snippet != hit.GetTitle() {
			lines = append(lines, "  "+terminal.Escape(snippet))
		}
		lines = append(lines, "  record "+hit.GetId(), "")
	}
	return lines
}

// SearchSummary says how much matched, and how to see the rest.
func SearchSummary(reply *trawlv1.SearchResponse) []string {
	lines := []string{fmt.Sprintf("%d matches.", reply.GetTotal())}
	switch {
	case reply.GetCapped():
		lines[0] = fmt.Sprintf("Only %d of the matches were ranked. Add a word, or narrow the search, to rank them all.", reply.GetTotal())
	case reply.GetTotal() == 0:
		lines[0] = "Nothing matches."
	case reply.GetTotal() == 1:
		lines[0] = "1 match."
	}
	if reply.GetNextCursor() != "" {
		lines = append(lines, fmt.Sprintf("There are more; --cursor %s shows them.", reply.GetNextCursor()))
	}
	return lines
}

// Indexing says how far the search index is behind.
func Indexing(behind int64) string {
	return fmt.Sprintf("Indexing for search; records to go: %d", behind)
}
