package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
)

// judge returns what Trawl got wrong in one round.
func judge(trawl, peer result) error {
	var missed []string
	for page := range peer.served {
		if trawl.served[page] == 0 {
			missed = append(missed, page)
		}
	}
	var faults []error
	if len(missed) > 0 {
		faults = append(faults, fmt.Errorf("trawl missed %d of the peer's pages, such as %s", len(missed), slices.Min(missed)))
	}
	if twice := trawl.fetchedTwice(); len(twice) > 0 {
		faults = append(faults, fmt.Errorf("trawl fetched %d pages more than once, such as %s", len(twice), slices.Min(twice)))
	}
	if trawl.archived != trawl.records {
		faults = append(faults, fmt.Errorf("trawl wrote %d records but archived %d responses", trawl.records, trawl.archived))
	}
	return errors.Join(faults...)
}

func (r result) fetchedTwice() []string {
	var pages []string
	for page, times := range r.served {
		if times > 1 {
			pages = append(pages, page)
		}
	}
	return pages
}

// rate counts a page only if it was both fetched and written.
func (r result) rate() float64 {
	return float64(min(len(r.served), r.records)) / r.wall.Seconds()
}

func (c *crawler) median(figure func(result) float64) float64 {
	var values []float64
	for _, r := range c.results {
		values = append(values, figure(r))
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// report writes each crawler's medians, and the ratio of their rates.
func report(w io.Writer, trawl, peer *crawler) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	_, _ = fmt.Fprintf(table, "median of %d\tpages\tfetched twice\trecords\tpages/s\tCPU ms/page\tpeak RSS MB\t\n", len(trawl.results))
	for _, c := range []*crawler{trawl, peer} {
		_, _ = fmt.Fprintf(table, "%s\t%.0f\t%.0f\t%.0f\t%.0f\t%.2f\t%.0f\t\n", c.name,
			c.median(func(r result) float64 { return float64(len(r.served)) }),
			c.median(func(r result) float64 { return float64(len(r.fetchedTwice())) }),
			c.median(func(r result) float64 { return float64(r.records) }),
			c.median(result.rate),
			c.median(func(r result) float64 { return 1000 * r.cpu.Seconds() / float64(len(r.served)) }),
			c.median(func(r result) float64 { return float64(r.peakRSS) / 1e6 }),
		)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "\n%s/%s pages/s: %.2f\n", trawl.name, peer.name, trawl.median(result.rate)/peer.median(result.rate))
	return err
}
