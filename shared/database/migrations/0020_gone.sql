-- +goose Up

-- What a job can vouch for; see ledger.Coverage. The jobs that are here already were not reviewed.
ALTER TABLE jobs ADD coverage jsonb NOT NULL DEFAULT '{"unreviewed": true}';
ALTER TABLE jobs ALTER coverage SET DEFAULT '{}';

-- The retry's record that this one is a copy of, in the job that was retried.
ALTER TABLE records ADD original uuid;

-- These hold only while they are later than seen_at, so a new record of the page ends them.
ALTER TABLE last_records
    -- When a complete run found the page gone.
    ADD gone_at       timestamptz,
    -- A hash of the short page that has come in its place, and when that first and last did.
    ADD doubt         bigint,
    ADD doubted_since timestamptz,
    ADD doubted_at    timestamptz;
CREATE INDEX last_records_by_doubt ON last_records (memory, doubt) WHERE doubt IS NOT NULL;

-- The records of earlier runs whose pages a job found gone.
CREATE TABLE gone_records (
    job    integer NOT NULL REFERENCES jobs ON DELETE CASCADE,
    seq    bigint NOT NULL,
    record uuid NOT NULL,
    PRIMARY KEY (job, seq)
);
