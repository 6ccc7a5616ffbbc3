-- +goose Up

-- The schedule that made the job. It stays when the schedule is deleted.
ALTER TABLE jobs ADD COLUMN schedule_id uuid;
UPDATE jobs j SET schedule_id = s.id FROM schedules s
WHERE s.kind = 'website' AND j.website_id = s.website_id AND j.job_type = 'scheduled' AND j.once_key LIKE 'schedule/%';
UPDATE jobs j SET schedule_id = s.id FROM schedules s WHERE s.kind = 'seed' AND j.id = s.last_job;
UPDATE jobs j SET schedule_id = t.schedule_id FROM schedule_ticks t WHERE j.id = t.job_id AND j.schedule_id IS NULL;
-- Only the previous release writes keyed_calls.schedule_id, and it cannot run without the column.
UPDATE jobs j SET schedule_id = k.schedule_id FROM keyed_calls k WHERE j.id = k.job_ids[1] AND k.schedule_id IS NOT NULL;

-- How a website's crawl differs from the run before it, so that a list of websites reads no record.
-- It has no part in comparisons, every row of which the previous release would announce to webhooks.
CREATE TABLE change_counts (
    job        integer PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    -- Set until the job is counted. Each request sets another, so that a count which was under way is not kept.
    request    uuid DEFAULT gen_random_uuid(),
    -- The run that the job was compared with, if there was one.
    previous   uuid,
    new        bigint NOT NULL DEFAULT 0,
    changed    bigint NOT NULL DEFAULT 0,
    gone       bigint NOT NULL DEFAULT 0,
    gone_known boolean NOT NULL DEFAULT false,
    unchecked  bigint NOT NULL DEFAULT 0
);
CREATE INDEX change_counts_requested ON change_counts (job) WHERE request IS NOT NULL;

INSERT INTO change_counts (job)
SELECT max(num) FROM jobs WHERE website_id IS NOT NULL AND mode = '' AND status = 'completed' GROUP BY website_id;
