-- +goose Up

-- A job that is cancelled with many tasks waiting. Their rows are not rewritten: an open task of a
-- cancelled job is a cancelled one. The row stays until the job's queue, delays and lanes are deleted.
CREATE TABLE cancellations (
    job     integer PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    -- How many of its tasks have been searched for those that a redirect has stored.
    checked bigint NOT NULL
);
