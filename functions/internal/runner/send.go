package runner

import (
	"context"
	"crypto/rand"
	"errors"
	"path"
	"strings"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/pause"
	"github.com/trawl/trawl/shared/telemetry"
)

const (
	// A commit costs a fifth as much a page in groups of 64 as one by one, and no less in larger ones.
	maxGroup      = 64
	maxGroupBytes = 8 << 20
	// linkBytes is about what a found link takes in memory.
	linkBytes = 200

	// maxCommits leaves database connections free while commits wait for their jobs' locks.
	maxCommits = 4
	// A write is tried for persistence, so that a short outage costs no fetch; during a shutdown, once.
	persistence    = 30 * time.Second
	attemptTimeout = time.Minute
	// archiveRest is how long pages that could not be archived wait to be fetched again.
	archiveRest = 30 * time.Second
)

// group is results that are archived and committed together.
type group struct {
	done  []finished
	bytes int
	// urgent is set if a worker waits to hear of the commit.
	urgent bool
}

func (g *group) add(done finished) {
	g.done, g.urgent = append(g.done, done), g.urgent || done.settled != nil
	g.bytes += linkBytes * len(done.Found)
	if done.raw != nil {
		g.bytes += len(done.raw.Packed)
	}
	for _, item := range done.Items {
		g.bytes += item.Size()
	}
}

func (g *group) full() bool {
	return g.urgent || len(g.done) >= maxGroup || g.bytes >= maxGroupBytes
}

// send archives a group's responses and then commits it, so no record ever points at nothing.
func (r *run) send(ctx context.Context, g *group) error {
	traced, span := r.telemetry.Span(ctx, "archive")
	err := r.archiveGroup(traced, g)
	if telemetry.End(span, err); err != nil {
		r.log.ErrorContext(ctx, "could not write to the archive", "job_id", r.batch.Plan.JobID, "error", err)
		r.archiveDown.Store(true)
		g.giveBackPages("Crawling waits until the archive can be written to: " + err.Error())
	}
	report := r.worker.News()
	for _, done := range g.done {
		report.Results = append(report.Results, done.Result)
	}
	return persist(ctx, func(ctx context.Context) error {
		r.commits <- struct{}{}
		defer func() { <-r.commits }()
		return r.frontier.Commit(ctx, r.batch, report)
	})
}

// probeArchive reports whether the archive takes writes again. Until it does no batch is claimed,
// so that sites are not asked over and over for pages that cannot be kept.
func (r *Runner) probeArchive(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, roomWithin*3)
	defer cancel()
	// The name is new, since an account that may only create objects cannot write one twice.
	name := "probe-" + strings.ToLower(rand.Text())
	_, err := r.archive.Put(ctx, name, make([]byte, 1<<20))
	if err == nil {
		_ = r.archive.Delete(ctx, name) // such an account leaves it behind
	}
	r.archiveDown.Store(err != nil)
	return err == nil
}

// ObjectName returns a new name in a job's part of the archive. It ends in a random part,
// since GCS slows down on names in sequence.
func ObjectName(plan *frontier.Plan) string {
	website := "no-website"
	if plan.WebsiteID != nil {
		website = plan.WebsiteID.String()
	}
	return path.Join(plan.TenantID.String(), website, plan.JobID.String(), strings.ToLower(rand.Text()))
}

// giveBackPages returns the tasks whose pages cannot be stored. The fault is not the site's, so it
// costs them no attempt.
func (g *group) giveBackPages(warning string) {
	for i, done := range g.done {
		if done.raw != nil {
			g.done[i].Result = frontier.Result{Task: done.Task, State: outcome.Open, NotBefore: time.Now().Add(archiveRest), Warning: warning}
			warning = ""
		}
	}
}

// persist tries write until it succeeds or time is up. The end of ctx stops further attempts, but
// not the one under way.
func persist(ctx context.Context, write func(context.Context) error) error {
	giveUp := time.Now().Add(persistence)
	for wait := 100 * time.Millisecond; ; wait = min(2*wait, 2*time.Second) {
		attempt, cancel := context.WithTimeout(context.WithoutCancel(ctx), attemptTimeout)
		err := write(attempt)
		cancel()
		if err == nil || errors.Is(err, frontier.ErrLeaseLost) || time.Now().After(giveUp) || pause.For(ctx, wait) != nil {
			return err
		}
	}
}
