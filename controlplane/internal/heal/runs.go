package heal

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
)

const (
	// rowsRemembered is how many of a step's rows mend gets. They should reach past a list's first page.
	rowsRemembered = 500
	// maxGoodRuns is how many runs' rows are looked for.
	maxGoodRuns = 4
	// upheaval is the share of its rows that a run must lose to the next, for that one to be in doubt.
	upheaval = 0.3
)

// run is one crawl of a website, with its config and its first rows.
type run struct {
	frontier.Job
	config config.Job
	rows   []records.Row
}

func (s *Service) readRun(ctx context.Context, job frontier.Job) (r run, err error) {
	if r.config, err = s.Frontier.Config(ctx, job); err == nil {
		r.Job = job
		r.rows, err = s.Site.Store.FirstRows(ctx, job.Num, rowsRemembered)
	}
	return r, err
}

// looksGood is all that a run can tell of itself. One that read its columns the wrong way round looks good.
func (r run) looksGood() bool {
	return r.Status == outcome.StatusCompleted && !r.LooksBroken() && len(r.rows) > 0
}

// lostTo returns the share of a run's rows that the next run lacks.
func (r run) lostTo(next run) float64 {
	kept := map[string]bool{}
	for _, row := range next.rows {
		kept[row.Metadata] = true
	}
	lost := slices.DeleteFunc(slices.Clone(r.rows), func(row records.Row) bool { return kept[row.Metadata] })
	return max(float64(len(lost))/float64(len(r.rows)), 1-float64(next.LastRecord)/float64(r.LastRecord))
}

func sameSteps(a, b *config.Job) bool {
	one, _ := json.Marshal(a.Steps) // they were read from JSON
	other, _ := json.Marshal(b.Steps)
	return string(one) == string(other)
}

// goodRuns returns the runs that may be the last to have read the site well, newest first. The first is
// the latest that looks good. A broken run may look so too, so the others each come just before a loss of rows.
// jobs are newest first.
func goodRuns(jobs []frontier.Job, read func(frontier.Job) (run, error)) (good []run, err error) {
	var next run
	for _, job := range jobs {
		r, err := read(job)
		if err != nil {
			return nil, err
		}
		switch {
		case len(good) > 0 && !sameSteps(&r.config, &next.config): // an edit, which its author meant, changed the rows
			return good, nil
		case !r.looksGood():
		case len(good) == 0, !next.looksGood(), r.lostTo(next) >= upheaval, next.ID == jobs[0].ID && r.lostTo(next) > 0:
			if good = append(good, r); len(good) == maxGoodRuns {
				return good, nil
			}
		}
		next = r
	}
	return good, nil
}
