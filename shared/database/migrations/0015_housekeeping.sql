-- +goose Up

ALTER TABLE jobs
    -- Set before the first row of that kind is deleted, so that no reader takes a part for the whole.
    -- Tasks and records expire for a whole family at once, under the lock of its first job.
    ADD logs_expired    boolean NOT NULL DEFAULT false,
    ADD tasks_expired   boolean NOT NULL DEFAULT false,
    ADD records_expired boolean NOT NULL DEFAULT false,
    -- Rows that have expired are yet to be deleted.
    ADD expiring        boolean NOT NULL DEFAULT false,
    -- Its part of the archive has been searched for strays.
    ADD swept           boolean NOT NULL DEFAULT false;

-- A version, annex, response or document that an expired job pointed at. Other jobs of the memory may
-- share it, and nothing indexes who does, since every commit would pay for that.
CREATE TABLE loose_ends (
    memory       uuid NOT NULL,
    id           uuid NOT NULL,
    checked_at   timestamptz NOT NULL DEFAULT now(),
    -- When nothing was first found to lead to it.
    unused_since timestamptz,
    PRIMARY KEY (memory, id)
);

-- An archive object that may have no use. It is deleted only if a later look finds that it has none.
CREATE TABLE strays (
    name     text COLLATE "C" PRIMARY KEY,
    memory   uuid NOT NULL,
    found_at timestamptz NOT NULL DEFAULT now()
);
