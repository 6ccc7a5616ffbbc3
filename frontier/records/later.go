package records

// This file tells what became of a record's page afterwards.

import (
	"context"
	"time"

	"github.com/google/uuid"
)

// Newest returns the last record of a record's page, which may be that one. Ids rise with time.
func (s *Reader) Newest(ctx context.Context, id uuid.UUID) (newest uuid.UUID, err error) {
	err = s.db.QueryRow(ctx, `
		SELECT coalesce((
			SELECT l.record FROM records r JOIN jobs j ON j.num = r.job JOIN last_records l ON l.memory = j.memory AND l.key = r.key
			WHERE r.id = $1 AND l.record > r.id AND EXISTS (SELECT FROM records WHERE id = l.record OFFSET 0)), $1)`, id).Scan(&newest)
	return newest, err
}

// GoneAt returns when a run found a page gone of which this was the last record, or nil. The page may have come back since.
func (s *Reader) GoneAt(ctx context.Context, id uuid.UUID) (at *time.Time, err error) {
	err = s.db.QueryRow(ctx, `
		SELECT (
			SELECT coalesce(
				(SELECT gone_at FROM last_records WHERE memory = j.memory AND key = r.key AND record = r.id AND gone_at > seen_at),
				(SELECT completed_at FROM jobs later WHERE series = j.series AND num > j.num
					AND EXISTS (SELECT FROM gone_records WHERE job = later.num AND record = r.id OFFSET 0) ORDER BY num LIMIT 1))
			FROM records r JOIN jobs j ON j.num = r.job WHERE r.id = $1)`, id).Scan(&at)
	return at, err
}
