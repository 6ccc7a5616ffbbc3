package search

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/trawl/trawl/controlplane/internal/search/words"
	"github.com/trawl/trawl/frontier"
)

// settings hold for a search's statements. Without a scan of the table, the same search meets the same candidates.
const settings = `SET LOCAL enable_seqscan = off; SET LOCAL max_parallel_workers_per_gather = 0; SET LOCAL work_mem = '32MB'; SET LOCAL statement_timeout = '20s'`

// ErrTooSlow is for a search that was given up. Its text continues a sentence that starts with the query's name.
var ErrTooSlow = errors.New("took more than 20 seconds; add a rarer word, or narrow the search")

// Scope selects among a tenant's pages and items. What is empty selects all.
type Scope struct {
	Tenant  uuid.UUID
	Website *uuid.UUID
	Job     *frontier.Job
	// Host has a port, and Hostname none.
	Host, Hostname, Lang string
	Since, Until         *time.Time
}

// memory returns the one history that the scope lies in, or nil.
func (s Scope) memory() *uuid.UUID {
	if s.Website == nil && s.Job != nil {
		return &s.Job.History
	}
	return s.Website
}

// Request is one search.
type Request struct {
	Scope
	Query words.Query
	// After is the last hit of the previous reply.
	After *Position
	Limit int
}

// Result is a page of hits.
type Result struct {
	Hits []Hit
	// Next is nil on the last page.
	Next *Position
	// Total counts the matches that were ranked. Capped is set if there are more.
	Total  int
	Capped bool
	// Behind counts the records in the scope's histories that are yet to be indexed.
	Behind int64
}

// Hit is a record that matches.
type Hit struct {
	Record
	Lang    string
	Score   float32
	Snippet Snippet
}

// Find brings the index up to date, as far as a short time allows, and searches it.
func (x Index) Find(ctx context.Context, req Request) (res Result, err error) {
	if req.Website != nil && req.Job != nil && req.Job.History != *req.Website {
		return res, nil
	}
	if res.Behind, err = x.catchUp(ctx, req.Tenant, req.memory()); err != nil {
		return res, err
	}
	err = pgx.BeginTxFunc(ctx, x.DB, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, settings); err != nil {
			return err
		}
		q, err := newQuery(ctx, tx, req.Tenant, req.Query)
		if err != nil {
			return err
		}
		var found []candidate
		if found, res.Capped, err = newFinder(tx, req.Scope, q).candidates(ctx); err != nil {
			return err
		}
		if res.Total = len(found); req.After != nil {
			found = slices.DeleteFunc(found, func(c candidate) bool { return c.compare(*req.After) <= 0 })
		}
		res.Hits, res.Next, err = readHits(ctx, tx, q, found, req.Limit)
		return err
	})
	const cancelled = "57014"
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == cancelled && ctx.Err() == nil {
		err = ErrTooSlow
	}
	return res, err
}

// readHits reads one record at a time, since each may be large. It goes on past those that have expired and are yet to be deleted.
func readHits(ctx context.Context, tx pgx.Tx, q query, found []candidate, limit int) (hits []Hit, next *Position, err error) {
	for i, c := range found {
		if len(hits) == limit {
			return hits, &found[i-1].Position, nil
		}
		records, err := readRecords(ctx, tx, c.Record)
		if err != nil {
			return nil, nil, err
		}
		for _, r := range records {
			hit := Hit{Record: r.Record, Lang: r.lang(), Score: c.Score}
			sections, err := r.sections(ctx, tx)
			if err != nil {
				return nil, nil, err
			}
			if hit.Snippet, err = q.snippet(ctx, tx, r.stemLang(), sections); err != nil {
				return nil, nil, err
			}
			hits = append(hits, hit)
		}
	}
	return hits, nil, nil
}
