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
	"strings"
)

const peerModule = "localstack/test/bench/colly"

// runner is one side of the race.
type runner struct {
	name  string
	crawl crawler
	// archive is the folder under --data in which it leaves WARC files, if it does.
	archive string
	// selects is set if its lines have the five fields.
	selects bool
	// rivals are those whose rates its own is divided by.
	rivals []*runner
	laps   []lap
}

// lap is one turn of one runner.
type lap struct {
	result
	served   map[string]int // times that nginx served each page
	archived int
	fields   map[string]fields // by URL
}

// race has Colly and Trawl take turns on real documentation sites.
func race(ctx context.Context, w io.Writer, o options) error {
	return inNewFolder(func(home folder) error {
		peerPath, configPath := filepath.Join(string(home), "colly"), filepath.Join(string(home), "fields.yaml")
		runners, err := choose(entrants(o.trawl, peerPath, configPath), strings.Split(o.runners, ","))
		if err != nil {
			return err
		}
		if err := os.WriteFile(configPath, fieldsConfig, 0o600); err != nil {
			return err
		}
		if out, err := exec.CommandContext(ctx, "go", "build", "-C", peerModule, "-o", peerPath, ".").CombinedOutput(); err != nil {
			return fmt.Errorf("building %s (run bench from the repository's root): %w\n%s", peerModule, err, out)
		}
		sites, err := serveSites(ctx, string(home), strings.Split(o.sites, ","))
		if err != nil {
			return err
		}
		defer sites.stop()
		var faults []error
		for round := range o.rounds {
			// Taking turns spreads the machine's changing load over all.
			for _, r := range runners {
				if err := r.takeTurn(ctx, sites); err != nil {
					return fmt.Errorf("%s: %w", r.name, err)
				}
				last := r.laps[round]
				fmt.Fprintf(os.Stderr, "round %d: %s, %d pages in %.1f s\n", round+1, r.name, len(last.served), last.wall.Seconds())
				if err := r.judgeRound(round); err != nil {
					faults = append(faults, fmt.Errorf("round %d, %s: %w", round+1, r.name, err))
				}
			}
		}
		return errors.Join(append(faults, reportRace(w, runners))...)
	})
}

// entrants returns all runners, each after its rivals.
func entrants(trawl, peer, config string) []*runner {
	// Trawl sets its own collector to this, which buys speed with memory.
	tuned := &runner{name: "tuned", crawl: program(peer, "-gc", "200")}
	colly := &runner{name: "colly", crawl: program(peer)}
	whole := &runner{name: "embedded", crawl: embedded(trawl, unlimited...), archive: "archive", rivals: []*runner{tuned, colly}}
	tunedFields := &runner{name: "tuned-fields", crawl: program(peer, "-gc", "200", "-fields"), selects: true}
	wholeFields := &runner{
		name: "embedded-fields", crawl: embedded(trawl, append([]string{"--config", config}, unlimited...)...),
		archive: "archive", selects: true, rivals: []*runner{tunedFields},
	}
	parts := &runner{name: "split", crawl: split(trawl, unlimited...), archive: "gcs", rivals: []*runner{whole}}
	return []*runner{tuned, colly, whole, tunedFields, wholeFields, parts}
}

// choose returns the named runners, with no rivals but each other.
func choose(all []*runner, names []string) ([]*runner, error) {
	for _, name := range names {
		if !slices.ContainsFunc(all, func(r *runner) bool { return r.name == name }) {
			return nil, fmt.Errorf("-runners: none is called %q; -h lists them", name)
		}
	}
	isLeftOut := func(r *runner) bool { return !slices.Contains(names, r.name) }
	for _, r := range all {
		r.rivals = slices.DeleteFunc(r.rivals, isLeftOut)
	}
	return slices.DeleteFunc(all, isLeftOut), nil
}

// judgeRound holds a turn of Trawl against that of its first rival, if it has one.
func (r *runner) judgeRound(round int) error {
	if r.archive == "" {
		return nil
	}
	var peer lap
	if len(r.rivals) > 0 {
		peer = r.rivals[0].laps[round]
	}
	return errors.Join(judge(r.laps[round], peer), compareFields(r.laps[round].fields, peer.fields))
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
		if r.selects {
			if l.fields, err = readFields(f.output()); err != nil {
				return err
			}
		}
		if r.archive != "" {
			l.archived, err = s.countArchived(ctx, f, r.archive)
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
		faults = append(faults, fmt.Errorf("trawl wrote %d records but archived %d of their bodies", trawl.records, trawl.archived))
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

// reportRace writes each runner's rate against those of its rivals, and then its typical lap.
func reportRace(w io.Writer, runners []*runner) error {
	for _, r := range runners {
		for _, rival := range r.rivals {
			_, _ = fmt.Fprintf(w, "%s / %s, pages/s: %.2f\n", r.name, rival.name, r.typical().rate()/rival.typical().rate())
		}
	}
	t := newTable(w, "", "pages", "fetched twice", "pages/s", costHeads)
	for _, r := range runners {
		l := r.typical()
		t.row(r.name, len(l.served), len(l.fetchedTwice()), fmt.Sprintf("%.0f", l.rate()), l.costs())
	}
	t.note("tuned is Colly at GOGC=200; -fields is with five CSS fields from each page")
	return t.flush()
}
