package main

import (
	"context"
	"fmt"
	"io"
)

// tenTimesTheSize spiders one generated site, and then one with ten times the pages.
func tenTimesTheSize(ctx context.Context, w io.Writer, o options) error {
	t := newTable(w, "pages", "seconds", "pages/s", costHeads)
	var rates, peaks []float64
	for _, pages := range []int{o.pages / 10, o.pages} {
		site, err := generate(1, pages, 0)
		if err != nil {
			return err
		}
		r, err := site.crawl(ctx, o.trawl, unlimited...)
		if site.stop(); err != nil {
			return err
		}
		rate := float64(pages) / r.wall.Seconds()
		rates, peaks = append(rates, rate), append(peaks, float64(r.peakRSS))
		t.row(pages, fmt.Sprintf("%.0f", r.wall.Seconds()), fmt.Sprintf("%.0f", rate), r.costs())
	}
	t.note("larger / smaller: %.2f in pages/s, %.2f in peak memory", rates[1]/rates[0], peaks[1]/peaks[0])
	return t.flush()
}
