-- +goose Up

-- The first fault that may have cost the job pages. It is empty for a job that is whole, and for
-- one that only its user's limits, a dead link or a cancellation left incomplete.
ALTER TABLE jobs ADD COLUMN fault text NOT NULL DEFAULT '';
