-- +goose Up

-- Keyed hashes of the request that got it, by which a worker tells which requests it may answer.
-- Without them it answers none, and serves only for a re-extraction.
ALTER TABLE responses ADD COLUMN stamp bytea;
ALTER TABLE documents ADD COLUMN stamp bytea;
