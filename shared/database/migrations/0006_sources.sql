-- +goose Up

ALTER TABLE jobs
    -- The URI of the list that the control plane reads into the job, or ''.
    ADD COLUMN source text NOT NULL DEFAULT '',
    -- The process that reads it for as long as it lives; 0 if none has yet.
    ADD COLUMN reader bigint NOT NULL DEFAULT 0;

-- The calls that came with an Idempotency-Key. It is jobs.once_key that keeps their jobs from being
-- made twice; a row binds the key to one request, and keeps the answer.
CREATE TABLE keyed_calls (
    tenant_id   uuid NOT NULL REFERENCES tenants,
    key         text NOT NULL,
    -- A hash of the key and the request.
    digest      text NOT NULL,
    -- When the key was first seen, which is "now" for every repeat of the call.
    called_at   timestamptz NOT NULL DEFAULT schedule_clock(),
    -- NULL until the call has made all that it makes.
    job_ids     uuid[],
    schedule_id uuid,
    PRIMARY KEY (tenant_id, key)
);
