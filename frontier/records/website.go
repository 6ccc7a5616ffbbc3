package records

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
)

// Summary is part of the latest record of a page or an item.
type Summary struct {
	ID          uuid.UUID
	URL         string
	Title       string
	IsDuplicate bool
	Similarity  *float64
	CrawledAt   time.Time
}

// PageFilter selects among a website's pages.
type PageFilter struct {
	// Duplicate, if nil, selects all.
	Duplicate     *bool
	OldestFirst   bool
	Offset, Limit int64
}

// Summaries returns some of a website's pages that are not gone and that the filter selects, and how many it selects in all. They are
// counted and sorted in last_records, whose rows are narrow, and only those returned are looked up.
func (s *Reader) Summaries(ctx context.Context, website uuid.UUID, f PageFilter) (pages []Summary, total int64, err error) {
	const isDuplicate = `EXISTS (SELECT FROM records WHERE id = record AND duplicate_of IS NOT NULL)`
	from := ` FROM last_records WHERE memory = $1 AND NOT coalesce(gone_at > seen_at, false)`
	if f.Duplicate != nil && *f.Duplicate {
		from += ` AND ` + isDuplicate
	} else if f.Duplicate != nil {
		from += ` AND NOT ` + isDuplicate
	}
	order := ` ORDER BY seen_at DESC, record DESC`
	if f.OldestFirst {
		order = ` ORDER BY seen_at, record`
	}
	if err := s.db.QueryRow(ctx, `SELECT count(*)`+from, website).Scan(&total); err != nil {
		return nil, 0, err
	}
	// LIMIT keeps each join a look-up, whatever the planner thinks of the tables' sizes.
	pages, err = pg.Collect(ctx, s.db, pgx.RowToStructByPos[Summary], `
		SELECT r.id, r.url, v.title, r.duplicate_of IS NOT NULL, r.similarity, r.crawled_at
		FROM (SELECT record, seen_at`+from+order+` OFFSET $2 LIMIT $3) latest
		CROSS JOIN LATERAL (SELECT * FROM records WHERE id = record LIMIT 1) r
		CROSS JOIN LATERAL (SELECT title FROM versions WHERE id = r.version LIMIT 1) v`+order, website, f.Offset, f.Limit)
	return pages, total, err
}
