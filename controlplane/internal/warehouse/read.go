package warehouse

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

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

// readRecords leaves out what was reused: that was no fetch, and its page has a row already. So has
// a record that a retry recovered, under that retry.
func (s span) readRecords(ctx context.Context, conn *pgx.Conn, job row, yield func(row) error) error {
	var (
		r          = job
		url        string
		understood []byte
	)
	// LIMIT keeps each of these a look-up, whatever the planner thinks of the table's size.
	rows, _ := conn.Query(ctx, `
		SELECT r.id, r.url, coalesce(p.final_url, r.url), r.crawled_at, coalesce(p.http_status, 0), coalesce(p.content_type, ''),
			octet_length(v.content), sha256(convert_to(v.content, 'UTF8')), v.title, coalesce(p.storage_uri, ''),
			least(greatest((SELECT attempts FROM tasks WHERE job = r.job AND key = r.key), 1), 255),
			coalesce((SELECT body FROM annexes WHERE id = r.insight), '{}')
		FROM records r CROSS JOIN LATERAL (SELECT * FROM versions WHERE id = r.version LIMIT 1) v
		LEFT JOIN LATERAL (SELECT * FROM responses WHERE id = r.response LIMIT 1) p ON true
		WHERE r.job = $1 AND r.seq > $2 AND r.seq <= $3 AND NOT r.reused AND r.original IS NULL ORDER BY r.seq`, s.Job, s.Record, s.ToRecord)
	_, err := pgx.ForEachRow(rows, []any{
		&r.RecordID, &url, &r.FinalURL, &r.FetchTS, &r.HTTPStatus, &r.ContentType,
		&r.ContentLen, (*[]byte)(&r.ContentSHA256), &r.Title, &r.StorageURI, &r.Attempt, &understood,
	}, func() error {
		var page insight.Page
		if err := json.Unmarshal(understood, &page); err != nil {
			return fmt.Errorf("%w %s: %w", errUnreadable, r.RecordID, err)
		}
		whole := r
		whole.locate(url)
		whole.describe(page)
		return yield(whole)
	})
	return err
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
