package schedule

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/errorlog"
)

// reportLapse logs a run that nobody asked to have skipped. It raises an alert once a day for each
// reason, since a short interval would otherwise raise hundreds.
func (s *Schedule) reportLapse(ctx context.Context, tx pgx.Tx, tick Tick) error {
	if tick.Skipped == "" || tick.Skipped == WebsitePaused {
		return nil
	}
	subject := "the scheduled run"
	if s.Kind == KindSeed {
		subject = "the run of schedule " + s.ID.String()
	}
	lapse := errorlog.Lapse{
		Tenant: s.Request.Tenant, Website: s.Request.Website, Rule: errorlog.RunNotStarted,
		Message: database.Text(fmt.Sprintf("%s at %s did not start (%s): %.2000s", subject, tick.DueAt.UTC().Format(time.RFC3339), tick.Skipped, tick.Detail)),
	}
	if err := lapse.Log(ctx, tx); err != nil {
		return err
	}
	due, err := tx.Exec(ctx, `
		UPDATE schedules SET alerted_at = alerted_at || jsonb_build_object($2::text, schedule_clock())
		WHERE id = $1 AND coalesce((alerted_at->>$2::text)::timestamptz <= schedule_clock() - interval '23 hours', true)`, s.ID, tick.Skipped)
	if err != nil || due.RowsAffected() == 0 {
		return err
	}
	return lapse.Alert(ctx, tx)
}
