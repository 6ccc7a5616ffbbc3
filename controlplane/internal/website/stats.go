package website

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/database"
)

// Totals sums up some crawls. It is read from the jobs' counters, and never from their records.
type Totals struct {
	Crawls, Completed, Failed  int64
	Records, Duplicates, Bytes int64
	// Seconds is the time that the completed crawls took.
	Seconds   float64
	LastStart *time.Time
}

// Day is the crawls that were created on one day, in UTC.
type Day struct {
	Date string
	Totals
}

const (
	totalsColumns = `count(*), count(*) FILTER (WHERE status = 'completed'), count(*) FILTER (WHERE status = 'failed'),
		coalesce(sum(last_record), 0)::bigint, coalesce(sum(duplicates), 0)::bigint, coalesce(sum(bytes), 0)::bigint,
		coalesce(extract(epoch FROM sum(completed_at - started_at - paused_for) FILTER (WHERE status = 'completed')), 0)::float8, max(started_at)`
	// A job with a mode is a preview, a retry or a re-extraction.
	fromCrawls = ` FROM jobs WHERE mode = '' AND started_at IS NOT NULL `
)

// Totals sums up all the crawls of each of the websites.
func (s *Store) Totals(ctx context.Context, sites []Website) (map[uuid.UUID]Totals, error) {
	ids := make([]uuid.UUID, len(sites))
	for i, site := range sites {
		ids[i] = site.ID
	}
	rows, _ := s.db.Query(ctx, `SELECT website_id, `+totalsColumns+fromCrawls+`AND website_id = ANY($1) GROUP BY website_id`, ids)
	sums, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct {
		ID uuid.UUID
		Totals
	}])
	totals := map[uuid.UUID]Totals{}
	for _, sum := range sums {
		totals[sum.ID] = sum.Totals
	}
	return totals, err
}

// Stats sums up the crawls that were created between two times, in all and by day. A nil time sets no bound.
func (s *Store) Stats(ctx context.Context, site Website, from, to *time.Time) (Totals, []Day, error) {
	// The empty grouping set gives the sum of all the days, even of none, and it sorts first.
	days, err := database.All[Day](ctx, s.db, `
		SELECT coalesce(day, ''), `+totalsColumns+` FROM (
			SELECT *, to_char(created_at AT TIME ZONE 'UTC', 'YYYY-MM-DD') AS day`+fromCrawls+`
			AND website_id = $1 AND created_at BETWEEN coalesce($2::timestamptz, '-infinity') AND coalesce($3::timestamptz, 'infinity')) crawls
		GROUP BY ROLLUP (day) ORDER BY day NULLS FIRST`, site.ID, from, to)
	if err != nil {
		return Totals{}, nil, err
	}
	return days[0].Totals, days[1:], nil
}
