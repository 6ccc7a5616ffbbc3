package hosts

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/outcome"
)

// Robots is a job's last attempt to read an origin's robots.txt.
type Robots struct {
	Body []byte
	// Failures counts the failed attempts in a row; Reason and Detail tell of the last.
	Failures int
	Reason   outcome.Reason
	Detail   string
	// Expires is when to ask again. It is zero if nobody has asked yet.
	Expires time.Time
	// DownAt is when the last attempt began, if it failed for a fault that may pass.
	DownAt time.Time
}

// Robots returns what the job's workers know of an origin's robots.txt.
func (jc JobCache) Robots(ctx context.Context, job int32, origin string) (r Robots, err error) {
	var (
		left    time.Duration
		downFor *time.Duration
	)
	err = pg.Pinned(jc.DB).QueryRow(ctx, `
		SELECT body, failures, reason, detail, expires_at - clock_timestamp(), clock_timestamp() - down_at FROM robots WHERE job = $1 AND origin = $2`,
		job, origin).Scan(&r.Body, &r.Failures, &r.Reason, &r.Detail, &left, &downFor)
	if errors.Is(err, pgx.ErrNoRows) {
		return Robots{}, nil
	}
	if r.Expires = time.Now().Add(left); downFor != nil {
		r.DownAt = time.Now().Add(-*downFor)
	}
	return r, err
}

// SaveRobots shares an attempt with the job's other workers. It needs no lease, since any
// worker's reading is as good as another's.
func (jc JobCache) SaveRobots(ctx context.Context, job int32, origin string, r Robots) error {
	var downFor *time.Duration
	if !r.DownAt.IsZero() {
		downFor = new(time.Since(r.DownAt))
	}
	_, err := jc.DB.Exec(ctx, `
		INSERT INTO robots (job, origin, body, failures, reason, detail, expires_at, down_at)
		SELECT num, $2, $3, $4, $5, $6, clock_timestamp() + $7, clock_timestamp() - $8::interval FROM jobs WHERE num = $1 AND completed_at IS NULL
		ON CONFLICT (job, origin) DO UPDATE SET body = excluded.body, failures = excluded.failures,
			reason = excluded.reason, detail = excluded.detail, expires_at = excluded.expires_at, down_at = excluded.down_at`,
		job, origin, r.Body, r.Failures, r.Reason, pg.Clip(r.Detail), time.Until(r.Expires), downFor)
	return err
}
