package discovery

import (
	"context"
	"errors"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/database"
)

// ErrNone says that a job's config has no discovery.
var ErrNone = errors.New("the job discovers nothing")

// Report is how far a job's discovery has come, together with its follow-up's.
type Report struct {
	// Parts are the job's and then, if there is one, the follow-up's.
	Parts    []Part
	Searches Searches
	Brands   []Brand
}

// Part is one job's. The schema describes each count.
type Part struct {
	Job                              uuid.UUID
	Status, WaitingFor               string
	Done                             bool
	Created, Matched, Unsure, Unused int64
}

// Searches counts searches. Reused are among Answered.
type Searches struct {
	Waiting, Answered, Reused, Failed, Cancelled int64
	// Failure is why one has failed or is put off, if one is.
	Failure string
}

// Brand is what came of one on a hub.
type Brand struct {
	Name, State string
	Website     *uuid.UUID
	Detail      string
}

// Report takes a job or its follow-up.
func (s *Service) Report(ctx context.Context, job frontier.Job) (r Report, err error) {
	err = database.Snapshot(ctx, s.DB, func(tx pgx.Tx) error {
		r.Parts, err = database.All[Part](ctx, tx, `SELECT j.id, j.status, j.waiting_for, d.done, d.created, d.matched, d.unsure, d.unused
			FROM jobs j JOIN discoveries d ON d.job = j.num WHERE j.id = $1 OR j.payer = $1 AND j.payer <> j.id ORDER BY j.num`, job.Payer)
		if err != nil {
			return err
		} else if len(r.Parts) == 0 {
			return ErrNone
		}
		r.Searches, err = database.One[Searches](ctx, tx, pgx.ErrNoRows, `SELECT count(*) FILTER (WHERE state = 'waiting'), count(*) FILTER (WHERE state IN ('answered', 'done')),
				count(*) FILTER (WHERE state IN ('answered', 'done') AND reused), count(*) FILTER (WHERE state = 'failed'),
				count(*) FILTER (WHERE state = 'cancelled'), coalesce(max(detail) FILTER (WHERE state IN ('waiting', 'failed')), '')
			FROM searches WHERE payer = $1`, job.Payer)
		if err != nil {
			return err
		}
		r.Brands, err = database.All[Brand](ctx, tx, `SELECT name, CASE state WHEN 'listed' THEN 'checking' ELSE state END, website_id, detail
			FROM brands WHERE payer = $1 ORDER BY num`, job.Payer)
		return err
	})
	return r, err
}
