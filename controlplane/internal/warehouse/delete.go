package warehouse

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

const (
	// deletionChannel is notified, by the schema, when a job is deleted that may have rows in the warehouse.
	deletionChannel = "trawl_warehouse"
	// jobsPerDeletion keeps a statement well within ClickHouse's max_query_size.
	jobsPerDeletion = 2000
)

// DeleteRows deletes the rows of deleted jobs now. What is left when ctx ends is done by the next process that feeds.
func (f *Feeder) DeleteRows(ctx context.Context) {
	for more, err := true, error(nil); more && err == nil; {
		more, err = f.inTurn(ctx, f.deleteDue)
	}
}

// deleteDue reports whether more may be due. It runs in the feeder's turn, so no batch that has such rows is on its way.
// A deletion that ClickHouse refuses is put off, and holds up no insert.
func (f *Feeder) deleteDue(ctx context.Context, conn *pgx.Conn) (more bool, err error) {
	inherited, err := f.Installation.LastInherited(ctx)
	if err != nil {
		return false, err
	}
	rows, _ := conn.Query(ctx, `SELECT job_id FROM warehouse_deletions WHERE job > $1 AND retry_at <= now() LIMIT $2`, inherited, jobsPerDeletion)
	jobs, err := pgx.CollectRows(rows, pgx.RowTo[uuid.UUID])
	if err != nil || len(jobs) == 0 {
		return false, err
	}
	settle := `DELETE FROM warehouse_deletions`
	if err := f.clickhouse.deleteJobs(ctx, jobs); err != nil {
		f.log.Warn("the rows of deleted jobs are still in the warehouse; a server or a crawl with CLICKHOUSE_URL tries again", "error", err)
		settle = `UPDATE warehouse_deletions SET ` + backOff
	}
	_, err = conn.Exec(ctx, settle+` WHERE job_id = ANY($1)`, jobs)
	return len(jobs) == jobsPerDeletion, err
}
