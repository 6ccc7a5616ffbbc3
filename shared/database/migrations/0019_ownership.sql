-- +goose Up

-- Each database that has held these rows: the first, and the copies made of it, which carry this table along.
CREATE TABLE installations (
    -- The server, the database within it, and where it is reached.
    identity       text PRIMARY KEY,
    -- The num of the last job that came with the copy. What such jobs have in the archive and the warehouse
    -- is not this installation's to delete.
    last_inherited integer NOT NULL,
    created_at     timestamptz NOT NULL DEFAULT now()
);

-- The folders of deleted jobs that are still in the archive.
CREATE TABLE archive_deletions (
    job    integer PRIMARY KEY,
    folder text NOT NULL
);

-- The deleted jobs whose rows may still be in the warehouse.
CREATE TABLE warehouse_deletions (
    job      integer PRIMARY KEY,
    job_id   uuid NOT NULL,
    tries    integer NOT NULL DEFAULT 0,
    retry_at timestamptz NOT NULL DEFAULT now()
);

-- Parts of batches that the warehouse has refused. The cursors have gone on past them.
CREATE TABLE warehouse_refusals (
    batch     uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    job       integer NOT NULL REFERENCES jobs ON DELETE CASCADE,
    record    bigint NOT NULL,
    to_record bigint NOT NULL,
    task      bigint NOT NULL,
    to_task   bigint NOT NULL,
    -- How often this very part has been refused.
    tries     integer NOT NULL DEFAULT 0,
    retry_at  timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX warehouse_refusals_by_job ON warehouse_refusals (job);
CREATE INDEX warehouse_refusals_due ON warehouse_refusals (retry_at);

-- What a job has outside Postgres is noted in the transaction that deletes it, so that no crash can orphan
-- that. The lock on its cursor keeps a first batch from being planned meanwhile.
-- +goose StatementBegin
CREATE FUNCTION note_deleted_job() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO archive_deletions VALUES (OLD.num, concat_ws('/', OLD.tenant_id, coalesce(OLD.website_id::text, 'no-website'), OLD.id));
    PERFORM FROM warehouse_cursors WHERE job = OLD.num AND record = 0 AND task = 0 AND batch IS NULL FOR UPDATE;
    IF NOT FOUND THEN
        INSERT INTO warehouse_deletions (job, job_id) VALUES (OLD.num, OLD.id);
        PERFORM pg_notify('trawl_warehouse', '');
    END IF;
    RETURN OLD;
END $$;
-- +goose StatementEnd
CREATE TRIGGER note_deleted_job BEFORE DELETE ON jobs FOR EACH ROW WHEN (OLD.mode <> 'preview') EXECUTE FUNCTION note_deleted_job();
