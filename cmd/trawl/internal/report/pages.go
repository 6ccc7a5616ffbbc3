package report

import (
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// LatestPages returns a table of pages.
func LatestPages(pages []*trawlv1.LatestPage) []string {
	const titleWidth = 50
	return table(pages, func(p *trawlv1.LatestPage) []string {
		return []string{localTime(p.GetCrawledAt()), p.GetClassLabel(), p.GetLang(), terminal.Excerpt(p.GetTitle(), titleWidth), p.GetUrl()}
	}, "FETCHED", "CLASS", "LANG", "TITLE", "URL")
}
