package data

import (
	"slices"

	"github.com/trawl/trawl/shared/config"
)

// guesses returns the pagers to try where the parameter is not known, the likeliest first.
func (f foundPager) guesses() (all []config.Pagination) {
	if !f.guessed {
		return nil
	}
	add := func(p config.Pagination) {
		if !slices.Contains(all, p) {
			all = append(all, p)
		}
	}
	p := *f.pagination
	add(p)
	switch p.Type {
	case "cursor_based":
		for _, p.CursorParam = range []string{"cursor", "after", "page_token", "next_cursor"} {
			add(p)
		}
	case "offset_based":
		if p.StartOffset == 0 && p.NextPageIndicator == "" {
			add(config.Pagination{Type: "page_based", PageParam: "page", HasNextIndicator: p.HasNextIndicator})
		}
		for _, p.OffsetParam = range []string{"offset", "skip", "start"} {
			add(p)
		}
	default:
		for _, p.PageParam = range []string{"page", "p"} {
			add(p)
		}
		if f.unnumbered {
			add(config.Pagination{Type: "offset_based", OffsetParam: "offset", HasNextIndicator: p.HasNextIndicator})
			add(config.Pagination{Type: "offset_based", OffsetParam: "skip", HasNextIndicator: p.HasNextIndicator})
		}
	}
	return all
}
