package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

const peerModule = "localstack/test/bench/colly"

// runner is one side of the race.
type runner struct {
	name  string
	crawl crawler
	// archive is the folder under --data in which it leaves WARC files, if it does.
	archive string
	// rivals are those whose rates its own is divided by.
	rivals []*runner
	laps   []lap
}

// lap is one turn of one runner.
type lap struct {
	result
	served   map[string]int // times that nginx served each page
	archived int
}

// race has Colly, embedded Trawl and split Trawl take turns on four real documentation sites.
func race(ctx context.Context, w io.Writer, o options) error {
	return inNewFolder(func(home folder) error {
		sites, err := serveSites(ctx, string(home), debianSites)
		if err != nil {
			return err
		}
		defer sites.stop()
		peerPath := filepath.Join(string(home), "colly")
		if out, err := exec.CommandContext(ctx, "go", "build", "-C", peerModule, "-o", peerPath, ".").CombinedOutput(); err != nil {
			return fmt.Errorf("building %s (run bench from the repository's root): %w\n%s", peerModule, err, out)
		}
		colly := &runner{name: "colly", crawl: program(peerPath)}
		// Trawl sets its own collector to this, which buys speed with memory.
		tuned := &runner{name: "colly, GOGC=200", crawl: program(peerPath, "-gc", "200")}
		whole := &runner{name: "embedded", crawl: embedded(o.trawl, unlimited...), archive: "archive", rivals: []*runner{colly, tuned}}
		parts := &runner{name: "split", crawl: split(o.trawl, unlimited...), archive: "gcs", rivals: []*runner{whole}}
		runners := []*runner{colly, tuned, whole, parts}
		var faults []error
		for round := range o.rounds {
			// Taking turns spreads the machine's changing load over all.
			for _, r := range runners {
				if err := r.takeTurn(ctx, sites); err != nil {
					return fmt.Errorf("%s: %w", r.name, err)
				}
				last := r.laps[round]
				fmt.Fprintf(os.Stderr, "round %d: %s, %d pages in %.1f s\n", round+1, r.name, len(last.served), last.wall.Seconds())
				if r.archive == "" {
					continue
				}
				if err := judge(last, colly.laps[round]); err != nil {
					faults = append(faults, fmt.Errorf("round %d, %s: %w", round+1, r.name, err))
				}
			}
		}
		return errors.Join(append(faults, reportRace(w, runners))...)
	})
}

func (r *runner) takeTurn(ctx context.Context, s *sites) error {
	return inNewFolder(func(f folder) (err error) {
		var l lap
		if l.result, err = r.crawl(ctx, f, s.seeds...); err != nil {
			return err
		}
		if l.served, err = s.takeServed(ctx); err != nil {
			return err
		}
		if r.archive != "" {
			l.archived, err = countArchived(filepath.Join(f.data(), r.archive))
		}
		r.laps = append(r.laps, l)
		return err
	})
}

// judge returns what Trawl got wrong in one round.
func judge(trawl, peer lap) error {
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

func (l lap) fetchedTwice() []string {
	var pages []string
	for page, times := range l.served {
		if times > 1 {
			pages = append(pages, page)
		}
	}
	return pages
}

// rate counts a page only if it was both fetched and written.
func (l lap) rate() float64 {
	return float64(min(len(l.served), l.records)) / l.wall.Seconds()
}

// typical returns the lap with the median rate, or the slower of the middle two.
func (r *runner) typical() lap {
	return median(r.laps, lap.rate)
}

// reportRace writes each runner's typical lap, and its rate against those of its rivals.
func reportRace(w io.Writer, runners []*runner) error {
	t := newTable(w, "", "pages", "fetched twice", "pages/s", costHeads)
	for _, r := range runners {
		l := r.typical()
		t.row(r.name, len(l.served), len(l.fetchedTwice()), fmt.Sprintf("%.0f", l.rate()), l.costs())
	}
	for _, r := range runners {
		for _, rival := range r.rivals {
			t.note("%s / %s, pages/s: %.2f", r.name, rival.name, r.typical().rate()/rival.typical().rate())
		}
	}
	return t.flush()
}
