package website

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// SinkChannel is notified when a sink may have become due.
const SinkChannel = "trawl_sinks"

// saveSink makes the website's sink due, or removes it. One that now names another table starts afresh, and its feeder loses it.
func saveSink(ctx context.Context, tx pgx.Tx, site Website) error {
	sink := site.workflow().Sink
	if sink == nil {
		_, err := tx.Exec(ctx, `DELETE FROM sinks WHERE website_id = $1`, site.ID)
		return err
	}
	_, err := tx.Exec(ctx, `DELETE FROM sinks WHERE website_id = $1 AND (variable, table_name) <> ($2, $3)`, site.ID, sink.Variable(), sink.Table)
	if err == nil {
		_, err = tx.Exec(ctx, `
			INSERT INTO sinks (website_id, tenant_id, variable, table_name) VALUES ($1, $2, $3, $4)
			ON CONFLICT (website_id) DO UPDATE SET asked = sinks.asked + 1, next_attempt_at = 'epoch' RETURNING pg_notify($5, '')`,
			site.ID, site.Tenant, sink.Variable(), sink.Table, SinkChannel)
	}
	return err
}
