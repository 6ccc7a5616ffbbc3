package warehouse

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/klauspost/compress/gzip"

	"github.com/trawl/trawl/shared/database"
)

// feederLock is held by the one process that feeds. Locks with two keys are apart from processes' own.
const feederLock = `(8, 1)`

// span is one job's part of a batch: the records and tasks after one count and up to another.
type span struct {
	Batch            uuid.UUID
	Job              int32
	Record, ToRecord int64
	Task, ToTask     int64
}

// inTurn does some work under the lock, and reports whether more may be waiting. The work writes by the
// connection that holds the lock, so a feeder that has lost the lock can move no cursor.
func (f *Feeder) inTurn(ctx context.Context, work func(context.Context, *pgx.Conn) (bool, error)) (more bool, err error) {
	conn, err := f.db.Acquire(ctx)
	if err != nil {
		return false, err
	}
	defer conn.Release()
	var locked bool
	if err := conn.QueryRow(ctx, `SELECT pg_try_advisory_lock`+feederLock).Scan(&locked); err != nil || !locked {
		sleep(ctx, turnPause)
		return true, err
	}
	defer func() {
		if _, err := conn.Exec(ctx, `SELECT pg_advisory_unlock`+feederLock); err != nil {
			_ = conn.Conn().Close(ctx) // which unlocks too
		}
	}()
	return work(ctx, conn.Conn())
}

// feed does some of each kind of work. What may have arrived is sent again before anything new, while
// ClickHouse still remembers its name.
func (f *Feeder) feed(ctx context.Context, conn *pgx.Conn) (more bool, err error) {
	if inDoubt, err := readSpans(ctx, conn); err != nil {
		return false, err
	} else if len(inDoubt) > 0 {
		return true, f.deliver(ctx, conn, inDoubt)
	}
	if err := f.resendRefused(ctx, conn); err != nil {
		return false, err
	}
	deleting, err := f.deleteDue(ctx, conn)
	if err != nil {
		return false, err
	}
	spans, full, err := f.plan(ctx, conn)
	if err == nil && len(spans) > 0 {
		err = f.deliver(ctx, conn, spans)
	}
	if more = deleting || full; err == nil && !more {
		err = conn.QueryRow(ctx, `SELECT EXISTS (SELECT FROM warehouse_refusals WHERE retry_at <= now())`).Scan(&more)
	}
	return more, err
}

// deliver sends a batch, or sets it aside if its rows are refused. It then moves the cursors past it, and
// drops those of jobs that are done.
func (f *Feeder) deliver(ctx context.Context, conn *pgx.Conn, spans []span) error {
	var batch pgx.Batch // which is one transaction
	if err := f.send(ctx, conn, spans); isOfRows(err) {
		queueAside(&batch, spans...)
	} else if err != nil {
		return err
	}
	batch.Queue(`DELETE FROM warehouse_cursors USING jobs
		WHERE batch = $1 AND num = job AND completed_at IS NOT NULL AND to_record = last_record AND to_task = last_task`, spans[0].Batch)
	batch.Queue(`UPDATE warehouse_cursors SET batch = NULL, record = to_record, task = to_task WHERE batch = $1`, spans[0].Batch)
	return conn.SendBatch(ctx, &batch).Close()
}

func readSpans(ctx context.Context, conn *pgx.Conn) ([]span, error) {
	return database.All[span](ctx, conn, `SELECT batch, job, record, to_record, task, to_task FROM warehouse_cursors WHERE batch IS NOT NULL ORDER BY job`)
}

// plan fixes the next batch. The jobs with least to send go first, so a huge one holds up no other.
// A job's tasks are searched for failures once it has ended, and only if it had any.
func (f *Feeder) plan(ctx context.Context, conn *pgx.Conn) (spans []span, full bool, err error) {
	const maxJobs = 1000
	waiting, err := database.All[span](ctx, conn, `
		SELECT $1::uuid, job, record, last_record, task, to_task FROM (
			SELECT job, record, last_record, CASE WHEN completed_at IS NULL THEN 0 ELSE last_task END AS to_task,
				CASE WHEN completed_at IS NULL OR tally @> '[{"state": "failed"}]' THEN task ELSE last_task END AS task
			FROM warehouse_cursors JOIN jobs ON num = job WHERE record < last_record OR completed_at IS NOT NULL) waiting
		ORDER BY last_record - record + to_task - task, job LIMIT $2`, uuid.New(), maxJobs)
	if err != nil || len(waiting) == 0 {
		return nil, false, err
	}
	var batch pgx.Batch // which is one transaction
	room := f.batchSize
	for _, s := range waiting {
		s.ToRecord = min(s.ToRecord, s.Record+room)
		room -= s.ToRecord - s.Record
		s.ToTask = min(s.ToTask, s.Task+room)
		room -= s.ToTask - s.Task
		batch.Queue(`UPDATE warehouse_cursors SET batch = $2, to_record = $3, task = $4, to_task = $5 WHERE job = $1`,
			s.Job, s.Batch, s.ToRecord, s.Task, s.ToTask)
		if spans = append(spans, s); room == 0 {
			break
		}
	}
	return spans, room == 0 || len(waiting) == maxJobs, conn.SendBatch(ctx, &batch).Close()
}

func (f *Feeder) send(ctx context.Context, conn *pgx.Conn, spans []span) error {
	var body bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&body, gzip.BestSpeed) // the level is valid
	lines, count := json.NewEncoder(packer), 0
	lines.SetEscapeHTML(false)
	for _, s := range spans {
		if err := s.read(ctx, conn, func(r row) error { count++; return lines.Encode(r) }); err != nil {
			return err
		}
	}
	if err := packer.Close(); err != nil || count == 0 {
		return err
	}
	return f.clickhouse.insert(ctx, spans[0].Batch.String(), body.Bytes())
}
