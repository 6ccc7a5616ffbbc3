-- +goose Up

ALTER TABLE jobs
    -- What people call it, if its list was uploaded.
    ADD upload_name text NOT NULL DEFAULT '',
    -- When its present pause began, and how long the earlier ones lasted since it started.
    ADD paused_at timestamptz,
    ADD paused_for interval NOT NULL DEFAULT '0',
    -- The tasks of the first 20 rows that its list had rejected, so that they are found without a scan.
    ADD bad_rows bigint[] NOT NULL DEFAULT '{}';

UPDATE jobs SET paused_at = updated_at WHERE status = 'paused';

UPDATE jobs SET bad_rows = ARRAY(
    SELECT id FROM tasks
    WHERE id BETWEEN jobs.num::bigint << 32 AND (jobs.num::bigint << 32) + jobs.last_task AND reason = 'invalid_url' AND host = ''
    ORDER BY id LIMIT least(20, (jobs.input_rows ->> 'rejected')::bigint))
WHERE (input_rows ->> 'rejected')::bigint > 0;
