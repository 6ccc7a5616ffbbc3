package report

import (
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// LatestPages returns a table of pages.
func LatestPages(pages []*trawlv1.LatestPage) []string {
	const titleWidth = 50
	rows := [][]string{{"FETCHED", "CLASS", "LANG", "TITLE", "URL"}}
	for _, p := range pages {
		rows = append(rows, []string{localTime(p.GetCrawledAt()), p.GetClassLabel(), p.GetLang(), terminal.Excerpt(p.GetTitle(), titleWidth), p.GetUrl()})
	}
	return terminal.Table(rows)
}
