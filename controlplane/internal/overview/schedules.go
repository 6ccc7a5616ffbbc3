package overview

import (
	"context"

	"github.com/google/uuid"

	"github.com/trawl/trawl/shared/database"
)

// stalledSchedules returns those whose latest tick started no run, unless a crawl has made up for it since.
func (b Board) stalledSchedules(ctx context.Context, tenant uuid.UUID) ([]Concern, error) {
	return database.All[Concern](ctx, b.DB, `
		SELECT 'schedule', 'The last scheduled run did not start: ' || tick.detail, coalesce(w.name, s.request->>'seed_url', s.id::text),
			$3::uuid, s.website_id, tick.due_at
		FROM schedules s LEFT JOIN websites w ON w.id = s.website_id,
			LATERAL (SELECT * FROM schedule_ticks WHERE schedule_id = s.id ORDER BY num DESC LIMIT 1) tick
		WHERE s.tenant_id = $1 AND NOT s.paused AND coalesce(w.status = 'active', true) AND tick.skip_reason NOT IN ('', 'website_paused')
			AND NOT EXISTS (
				SELECT FROM jobs j WHERE j.tenant_id = $1 AND j.completed_at > tick.due_at AND j.status = 'completed' AND j.mode = ''
					AND (j.id = s.last_job OR s.kind = 'website' AND j.website_id = s.website_id AND j.job_type = 'scheduled'))
		ORDER BY tick.due_at DESC LIMIT $2`, tenant, mostOfAKind, uuid.Nil)
}
