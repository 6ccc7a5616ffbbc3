-- +goose Up

CREATE TABLE webhooks (
    id         uuid PRIMARY KEY,
    num        bigint GENERATED ALWAYS AS IDENTITY,
    tenant_id  uuid NOT NULL REFERENCES tenants,
    url        text NOT NULL,
    -- The types of event that it wants; none means all, those of later releases too.
    events     text[] NOT NULL,
    website_id uuid,
    -- Its signing secret, which opens only under this tenant and id.
    sealed     bytea NOT NULL,
    -- Set when it answers 410 Gone, until a test gets through.
    disabled   boolean NOT NULL DEFAULT false,
    -- One sender has the endpoint to itself until then.
    busy_until timestamptz NOT NULL DEFAULT 'epoch',
    -- The next day to report on, in UTC.
    report_day date NOT NULL DEFAULT (now() AT TIME ZONE 'UTC')::date,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX webhooks_by_tenant ON webhooks (tenant_id, num);

CREATE FUNCTION webhook_wants(w webhooks, event text, website uuid) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT NOT w.disabled AND (cardinality(w.events) = 0 OR event = ANY(w.events)) AND (w.website_id IS NULL OR w.website_id = website) $$;

-- The outbox: one event on its way to one webhook, written by the transaction that it tells of.
CREATE TABLE deliveries (
    id              uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    num             bigint GENERATED ALWAYS AS IDENTITY,
    webhook_id      uuid NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    event           text NOT NULL,
    -- The request's body, byte for byte.
    payload         text NOT NULL,
    status          text NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'delivered', 'failed')),
    attempts        integer NOT NULL DEFAULT 0,
    -- What the last attempt came to.
    http_status     integer NOT NULL DEFAULT 0,
    error           text NOT NULL DEFAULT '',
    created_at      timestamptz NOT NULL DEFAULT now(),
    last_attempt_at timestamptz,
    next_attempt_at timestamptz DEFAULT now(),

    CONSTRAINT only_pending_deliveries_are_planned CHECK ((status = 'pending') = (next_attempt_at IS NOT NULL))
);
CREATE INDEX deliveries_by_webhook ON deliveries (webhook_id, num);
CREATE INDEX deliveries_due ON deliveries (webhook_id, next_attempt_at) WHERE status = 'pending';
CREATE INDEX deliveries_settled ON deliveries (created_at) WHERE status <> 'pending';

-- Completed jobs whose changes a webhook wants. Counting them takes too long to do under the job's lock.
CREATE TABLE comparisons (
    job integer PRIMARY KEY REFERENCES jobs ON DELETE CASCADE
);

CREATE INDEX jobs_by_end ON jobs (tenant_id, completed_at) WHERE completed_at IS NOT NULL;

-- How far the warehouse has got in each job that it does not yet have in full: first through the
-- records, by seq, and once the job has ended through the tasks, by their count within the job.
CREATE TABLE warehouse_cursors (
    job       integer PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    record    bigint NOT NULL DEFAULT 0,
    task      bigint NOT NULL DEFAULT 0,
    -- The one batch that may or may not have arrived, and how far it reaches. It is written before
    -- it is sent, so that whoever sends it again sends the same rows under the same name.
    batch     uuid,
    to_record bigint NOT NULL DEFAULT 0,
    to_task   bigint NOT NULL DEFAULT 0
);
CREATE INDEX warehouse_cursors_in_batch ON warehouse_cursors (batch) WHERE batch IS NOT NULL;
INSERT INTO warehouse_cursors (job) SELECT num FROM jobs WHERE mode <> 'preview';

-- Every job gets a cursor, so that a warehouse which is set up later gets all that came before.
-- +goose StatementBegin
CREATE FUNCTION add_warehouse_cursor() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO warehouse_cursors (job) VALUES (NEW.num);
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER add_warehouse_cursor AFTER INSERT ON jobs FOR EACH ROW WHEN (NEW.mode <> 'preview') EXECUTE FUNCTION add_warehouse_cursor();
