package outbox

import (
	"context"
	"encoding/json"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/outcome"
)

// Job is the data of the events of a job's end. Its fields are named as the API's.
type Job struct {
	ID           uuid.UUID       `json:"job_id"`
	WebsiteID    *uuid.UUID      `json:"website_id"`
	ScheduleID   *uuid.UUID      `json:"schedule_id,omitempty"`
	JobType      string          `json:"job_type"`
	Status       outcome.Status  `json:"status"`
	SeedURL      *string         `json:"seed_url"`
	Metadata     json.RawMessage `json:"metadata"`
	Records      int64           `json:"records"`
	Reused       int64           `json:"reused"`
	FailedURLs   int64           `json:"failed_urls"`
	StopReason   outcome.Stop    `json:"stop_reason"`
	Incomplete   bool            `json:"incomplete"`
	Fault        string          `json:"fault,omitempty"`
	ErrorMessage string          `json:"error_message,omitempty"`
	StartedAt    *time.Time      `json:"started_at"`
	CompletedAt  *time.Time      `json:"completed_at"`
	// AwaitsRepair holds back the event of its drift, so that it can tell of the repair too.
	AwaitsRepair bool `json:"-"`
}

var endings = map[outcome.Status]Type{
	outcome.StatusCompleted: JobCompleted, outcome.StatusFailed: JobFailed, outcome.StatusCancelled: JobCancelled,
}

// RaiseJobEnd raises the event of a job's end, and that of its drift if it has any. A completed job
// is also left to be compared with the run before it, if it is a website's crawl or a webhook wants
// to hear of changes.
func RaiseJobEnd[Drift any](ctx context.Context, tx pgx.Tx, tenant uuid.UUID, job Job, drift []Drift) error {
	event := Event{Type: endings[job.Status], Tenant: tenant, Website: job.WebsiteID, Data: job}
	if err := Raise(ctx, tx, event); err != nil || job.Status != outcome.StatusCompleted {
		return err
	}
	if len(drift) > 0 {
		event.Type, event.Data = JobDrifted, struct {
			Job
			Drift []Drift `json:"drift"`
		}{job, drift}
		if job.AwaitsRepair {
			event.HeldFor = &job.ID
		}
		if err := Raise(ctx, tx, event); err != nil {
			return err
		}
	}
	_, err := tx.Exec(ctx, `
		WITH wanted AS (
			INSERT INTO comparisons (job) SELECT num FROM jobs
			WHERE id = $1 AND EXISTS (SELECT FROM webhooks w WHERE tenant_id = $2 AND webhook_wants(w, $3, $4))
			RETURNING 1),
		counted AS (
			INSERT INTO change_counts (job) SELECT num FROM jobs WHERE id = $1 AND website_id IS NOT NULL AND mode = ''
			ON CONFLICT (job) DO UPDATE SET request = excluded.request
			RETURNING 1)
		SELECT pg_notify($5, '') FROM (TABLE wanted UNION TABLE counted) work`, job.ID, tenant, JobChanged, job.WebsiteID, Channel)
	return err
}

// Recount has the changes of a website's crawl counted again, once a retry has added to its records. So are
// those of the website's latest crawl, which may be compared with it.
func Recount(statements *pgx.Batch, website uuid.UUID, job int32) {
	statements.Queue(`INSERT INTO change_counts (job) VALUES ($1) ON CONFLICT (job) DO UPDATE SET request = excluded.request`, job)
	statements.Queue(`UPDATE change_counts SET request = DEFAULT
		WHERE job = (SELECT max(num) FROM jobs WHERE website_id = $1 AND mode = '' AND status = 'completed')`, website)
	statements.Queue(`SELECT pg_notify($1, '')`, Channel)
}
