-- +goose Up

-- A deleted job's row gives way to a bare one whose mode is 'deleted'. That stands for its folder in the
-- archive, and for its documents, for as long as other jobs use any of them.
CREATE INDEX jobs_deleted ON jobs (memory) WHERE mode = 'deleted';

-- A history in which jobs were deleted, until all that only they used is freed. Each deletion sets another request.
CREATE TABLE deletions (
    memory  uuid PRIMARY KEY,
    request uuid NOT NULL DEFAULT gen_random_uuid()
);

-- The warehouse has heard of a bare row's job already.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION note_deleted_job() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO archive_deletions VALUES (OLD.num, concat_ws('/', OLD.tenant_id, coalesce(OLD.website_id::text, 'no-website'), OLD.id));
    PERFORM FROM warehouse_cursors WHERE job = OLD.num AND record = 0 AND task = 0 AND batch IS NULL FOR UPDATE;
    IF NOT FOUND AND OLD.mode <> 'deleted' THEN
        INSERT INTO warehouse_deletions (job, job_id) VALUES (OLD.num, OLD.id);
        PERFORM pg_notify('trawl_warehouse', '');
    END IF;
    RETURN OLD;
END $$;
-- +goose StatementEnd
