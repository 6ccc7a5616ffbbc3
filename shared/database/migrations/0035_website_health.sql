-- +goose Up

-- The schedule that made the job. It stays when the schedule is deleted.
ALTER TABLE jobs ADD COLUMN schedule_id uuid;
UPDATE jobs j SET schedule_id = s.id FROM schedules s
WHERE s.kind = 'website' AND j.website_id = s.website_id AND j.job_type = 'scheduled' AND j.once_key LIKE 'schedule/%';
UPDATE jobs j SET schedule_id = s.id FROM schedules s WHERE s.kind = 'seed' AND j.id = s.last_job;
UPDATE jobs j SET schedule_id = t.schedule_id FROM schedule_ticks t WHERE j.id = t.job_id AND j.schedule_id IS NULL;

ALTER TABLE comparisons
    -- Whether a webhook wants to hear of the changes. A website's crawl is counted even if none does.
    ADD COLUMN announce boolean NOT NULL DEFAULT true,
    -- Goes up when a retry adds to the job, so that a count which was under way is not kept.
    ADD COLUMN round integer NOT NULL DEFAULT 0;

-- What a comparison found, so that a list of websites reads no record.
CREATE TABLE change_counts (
    job        integer PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    -- The run that the job was compared with, if there was one.
    previous   uuid,
    new        bigint NOT NULL,
    changed    bigint NOT NULL,
    gone       bigint NOT NULL,
    gone_known boolean NOT NULL
);

INSERT INTO comparisons (job, announce)
SELECT max(num), false FROM jobs WHERE website_id IS NOT NULL AND mode = '' AND status = 'completed' GROUP BY website_id
ON CONFLICT DO NOTHING;
