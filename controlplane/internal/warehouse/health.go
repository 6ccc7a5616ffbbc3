package warehouse

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"
)

// Fault returns why this process's last attempt failed, or else what it has had to put off, or "".
func (f *Feeder) Fault() string {
	return cmp.Or(*cmp.Or(f.fault.Load(), new("")), *cmp.Or(f.putOff.Load(), new("")))
}

// Health is how far behind the warehouse is.
type Health struct {
	Pending int64
	// Fault is as [Feeder.Fault] returns it.
	Fault string
}

// Health counts a job's failed URLs as pending from its end until the last has been sent.
func (f *Feeder) Health(ctx context.Context) (h Health, err error) {
	h.Fault = f.Fault()
	err = f.db.QueryRow(ctx, `
		SELECT (coalesce(sum(last_record - record + failed), 0) + (SELECT `+refusedRows+` FROM warehouse_refusals))::bigint
		FROM warehouse_cursors JOIN jobs ON num = job, LATERAL (
			SELECT coalesce(sum(n::bigint), 0) AS failed FROM jsonb_path_query(tally, '$[*] ? (@.state == "failed").n') n
			WHERE completed_at IS NOT NULL) urls`).Scan(&h.Pending)
	return h, err
}

const refusedRows = `coalesce(sum(to_record - record + to_task - task), 0)::bigint`

// reviewPutOff notes what has been refused, and returns the time until the first of it is due again, or 0.
func (f *Feeder) reviewPutOff(ctx context.Context) (time.Duration, error) {
	var (
		rows, jobs int64
		wait       *time.Duration
	)
	err := f.db.QueryRow(ctx, `
		SELECT r.n, d.n, least(r.due, d.due) - now()
		FROM (SELECT `+refusedRows+` AS n, min(retry_at) AS due FROM warehouse_refusals) r,
			(SELECT count(*) AS n, min(retry_at) AS due FROM warehouse_deletions WHERE tries > 0) d`).Scan(&rows, &jobs, &wait)
	if err != nil {
		return 0, err
	}
	var faults []string
	if rows > 0 {
		faults = append(faults, fmt.Sprintf("rows that ClickHouse refuses: %d", rows))
	}
	if jobs > 0 {
		faults = append(faults, fmt.Sprintf("deleted jobs whose rows ClickHouse has not deleted: %d", jobs))
	}
	f.putOff.Store(new(strings.Join(faults, "; ")))
	if wait == nil {
		return 0, nil
	}
	return max(*wait, linger), nil
}
