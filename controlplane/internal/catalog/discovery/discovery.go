// Package discovery turns jobs' records into the catalog, and finds more to crawl.
//
// A job with a discovery block has its records read as they come. Once it has ended, what they ask
// for is done in a follow-up: an ordinary list job with the same payer, whose input stays open while
// searches and checks add to it. Keywords get such a job of their own.
//
// All state is in Postgres and every step can be done twice, so any number of processes may run
// this, and any may die. Searches are made apart from the crawl's queue, and never hold it up.
package discovery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/controlplane/internal/background"
	"github.com/trawl/trawl/controlplane/internal/catalog/namematch"
	"github.com/trawl/trawl/controlplane/internal/catalog/serpapi"
	"github.com/trawl/trawl/controlplane/internal/store"
	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/outbox"
	"github.com/trawl/trawl/shared/spend"
)

const (
	// atOnce asks background.Repeat for another round with no pause.
	atOnce = time.Nanosecond
	// catalogLock is the first half of the advisory lock on a tenant's catalog.
	catalogLock = 0x636174
)

// Service does the discoveries of all tenants.
type Service struct {
	DB       *pgxpool.Pool
	Frontier *frontier.Jobs
	Spend    *spend.Store
	Records  *store.Store
	Websites *website.Store
	Search   *serpapi.Client
	Log      *slog.Logger
}

// Run works until ctx ends.
func (s *Service) Run(ctx context.Context) {
	defer s.Search.Close()
	var duties sync.WaitGroup
	defer duties.Wait()
	tend, search, keywords := database.NewBell(), database.NewBell(), database.NewBell()
	duties.Go(func() { database.Listen(ctx, s.DB, outbox.CatalogChannel, tend, search) })
	duties.Go(func() { s.watchWebsites(ctx, keywords) })
	duties.Go(func() { background.Repeat(ctx, s.Log, "make the catalog's searches", search, s.searchAll) })
	duties.Go(func() { background.Repeat(ctx, s.Log, "start keyword searches", keywords, s.startKeywords) })
	background.Repeat(ctx, s.Log, "build the catalog", tend, s.tendAll)
}

// subject is a job whose discovery is not done.
type subject struct {
	Tenant, ID uuid.UUID
}

// takeTurns gives one turn to each job that a condition on d and j selects, so that none waits for a longer one, or for
// one that fails. $1 is the type of a follow-up. It returns atOnce if a turn had more to do, and idle if all had nothing.
func (s *Service) takeTurns(ctx context.Context, where string, idle time.Duration, take func(context.Context, subject) (bool, error)) (sleep time.Duration, err error) {
	subjects, err := database.All[subject](ctx, s.DB, `SELECT j.tenant_id, j.id FROM discoveries d JOIN jobs j ON j.num = d.job WHERE NOT d.done AND (`+where+`) ORDER BY d.job`,
		config.TypeDiscovery)
	for _, subject := range subjects {
		more, failure := take(ctx, subject)
		if sleep = cmp.Or(sleep, idle); more {
			sleep = atOnce
		}
		if failure != nil && !errors.Is(failure, frontier.ErrNoJob) {
			err = errors.Join(err, fmt.Errorf("job %s: %w", subject.ID, failure))
		}
	}
	return sleep, err
}

// tendAll takes on the jobs that have new records, have ended, or are follow-ups.
func (s *Service) tendAll(ctx context.Context) (time.Duration, error) {
	return s.takeTurns(ctx, `j.last_record > d.seen OR j.completed_at IS NOT NULL OR j.job_type = $1`, 0, s.tend)
}

// turn is one transaction's work on one job.
type turn struct {
	*Service
	tx         pgx.Tx
	job        frontier.Job
	config     config.Job
	vocabulary namematch.Vocabulary
	// batch is sent at the end of the turn.
	batch pgx.Batch
}

// tend takes a job's discovery one step on, and reports whether another is due.
func (s *Service) tend(ctx context.Context, subject subject) (more bool, err error) {
	err = pgx.BeginFunc(ctx, s.DB, func(tx pgx.Tx) error {
		t := &turn{Service: s, tx: tx}
		if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock($1, hashtext($2))`, catalogLock, subject.Tenant.String()); err != nil {
			return err
		}
		if t.job, err = s.Frontier.Job(ctx, subject.Tenant, subject.ID); err != nil {
			return err
		}
		if t.config, err = s.Frontier.Config(ctx, t.job); err != nil {
			return err
		}
		t.vocabulary = namematch.NewVocabulary(t.config.Discovery.Matching)
		if more, err = t.step(ctx); err != nil {
			return err
		}
		return tx.SendBatch(ctx, &t.batch).Close()
	})
	return more, err
}

func (t *turn) step(ctx context.Context) (more bool, err error) {
	var seen int64
	err = t.tx.QueryRow(ctx, `SELECT seen FROM discoveries WHERE job = $1 AND NOT done`, t.job.Num).Scan(&seen)
	switch {
	case errors.Is(err, pgx.ErrNoRows): // another process was first
		return false, nil
	case err != nil:
		return false, err
	case seen < t.job.LastRecord:
		return true, t.readRecords(ctx, seen)
	case t.job.Status.Final():
		return false, t.finish(ctx)
	case t.config.Following && t.job.InputUntil != nil:
		return t.feed(ctx)
	}
	return false, nil
}
