package warehouse

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/database"
)

const (
	// mostParts is how far one job's refused rows are divided. Higher, and a table that takes no row at all
	// gets an insert for each; lower, and good rows wait with the bad ones of their job.
	mostParts = 128
	// partsPerTurn keeps the search for a bad row from holding up new rows.
	partsPerTurn = 20
	// backOff is the SET clause for what has failed again. The wait doubles from 2 seconds to 15 minutes.
	backOff = `tries = tries + 1, retry_at = now() + least(interval '2 s' * 2 ^ least(tries, 10), interval '15 minutes')`
)

func (s span) size() int64 { return s.ToRecord - s.Record + s.ToTask - s.Task }

// halves divides a span of two rows or more.
func (s span) halves() (first, second span) {
	half := s.size() / 2
	first, second = s, s
	first.ToRecord = min(s.ToRecord, s.Record+half)
	first.ToTask = s.Task + half - (first.ToRecord - s.Record)
	second.Record, second.Task = first.ToRecord, first.ToTask
	return first, second
}

// queueAside adds the statement that keeps spans to be sent one by one, each under a new name.
func queueAside(batch *pgx.Batch, spans ...span) {
	for _, s := range spans {
		if s.size() > 0 {
			batch.Queue(`INSERT INTO warehouse_refusals (job, record, to_record, task, to_task)
				SELECT num, $2, $3, $4, $5 FROM jobs WHERE num = $1 FOR KEY SHARE`, s.Job, s.Record, s.ToRecord, s.Task, s.ToTask)
		}
	}
}

// resendRefused sends the parts that are due.
func (f *Feeder) resendRefused(ctx context.Context, conn *pgx.Conn) error {
	due, err := database.All[span](ctx, conn, `SELECT batch, job, record, to_record, task, to_task FROM warehouse_refusals
		WHERE retry_at <= now() ORDER BY retry_at, batch LIMIT $1`, partsPerTurn)
	if err != nil {
		return err
	}
	for _, part := range due {
		if err = f.send(ctx, conn, []span{part}); err == nil {
			_, err = conn.Exec(ctx, `DELETE FROM warehouse_refusals WHERE batch = $1`, part.Batch)
		} else if isOfRows(err) {
			err = f.narrow(ctx, conn, part, err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// narrow halves a part that was refused, so that in the end only the rows at fault wait.
func (f *Feeder) narrow(ctx context.Context, conn *pgx.Conn, part span, cause error) error {
	var (
		parts, tries int
		job          uuid.UUID
	)
	err := conn.QueryRow(ctx, `SELECT count(*), coalesce(max(tries), 0), (SELECT id FROM jobs WHERE num = $1) FROM warehouse_refusals WHERE job = $1`,
		part.Job).Scan(&parts, &tries, &job)
	if err != nil || parts == 0 { // The job has just been deleted.
		return err
	}
	var batch pgx.Batch // which is one transaction
	if part.size() > 1 && parts < mostParts {
		first, second := part.halves()
		queueAside(&batch, first, second)
		batch.Queue(`DELETE FROM warehouse_refusals WHERE batch = $1`, part.Batch)
	} else {
		if tries == 0 {
			f.log.Warn("the warehouse refuses some of a job's rows; they wait in Postgres, and the rest go on", "job_id", job, "error", cause)
		}
		batch.Queue(`UPDATE warehouse_refusals SET `+backOff+` WHERE batch = $1`, part.Batch)
	}
	return conn.SendBatch(ctx, &batch).Close()
}
