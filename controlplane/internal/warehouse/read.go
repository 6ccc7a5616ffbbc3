package warehouse

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/insight"
)

// read yields a span's rows. They never change, so a batch is the same each time that it is read.
func (s span) read(ctx context.Context, conn *pgx.Conn, yield func(row) error) error {
	var (
		job     row
		jobType string
		cfg     config.Job
		ended   *time.Time
	)
	err := conn.QueryRow(ctx, `SELECT tenant_id, id, job_type, config, completed_at FROM jobs WHERE num = $1`, s.Job).
		Scan(&job.TenantID, &job.JobID, &jobType, &cfg, &ended)
	if errors.Is(err, pgx.ErrNoRows) { // it was deleted with its website's data
		return nil
	} else if err != nil {
		return err
	}
	job.IngestSource = ingestSource(jobType, cfg)
	if err := s.readRecords(ctx, conn, job, yield); err != nil || s.ToTask == s.Task {
		return err
	}
	job.FetchTS = *ended
	return s.readFailures(ctx, conn, job, yield)
}

func ingestSource(jobType string, cfg config.Job) string {
	switch {
	case cfg.Mode == config.ModeReextract:
		return string(cfg.Mode)
	case cfg.Bulk == config.BulkUpload || cfg.Bulk == config.BulkBucket:
		return "file"
	}
	return cmp.Or(cfg.Bulk, jobType)
}

func (s span) readRecords(ctx context.Context, conn *pgx.Conn, job row, yield func(row) error) error {
	return records.EachFetch(ctx, conn, s.Job, s.Record, s.ToRecord, func(f records.Fetch) error {
		var page insight.Page
		if err := json.Unmarshal(f.Insight, &page); err != nil {
			return fmt.Errorf("%w %s: %w", errUnreadable, f.ID, err)
		}
		r := job
		r.RecordID, r.FinalURL, r.FetchTS, r.HTTPStatus, r.ContentType = &f.ID, f.FinalURL, f.At, f.HTTPStatus, f.ContentType
		r.ContentLen, r.ContentSHA256, r.Title, r.StorageURI, r.Attempt = f.ContentLen, f.ContentSHA256, f.Title, f.StorageURI, f.Attempts
		r.locate(f.URL)
		r.describe(page)
		return yield(r)
	})
}

func (s span) readFailures(ctx context.Context, conn *pgx.Conn, job row, yield func(row) error) error {
	var url string
	first := int64(s.Job) << 32 // as the schema has it
	rows, _ := conn.Query(ctx, `
		SELECT url, http_status, least(attempts, 255), reason FROM tasks
		WHERE id > $1 AND id <= $2 AND state = 'failed' AND kind = 'page' ORDER BY id`, first+s.Task, first+s.ToTask)
	_, err := pgx.ForEachRow(rows, []any{&url, &job.HTTPStatus, &job.Attempt, &job.Error}, func() error {
		whole := job
		whole.locate(url)
		return yield(whole)
	})
	return err
}
