-- +goose Up

-- Set if a spider's task was redirected, and the site did not say that this is for good.
ALTER TABLE tasks ADD detour boolean NOT NULL DEFAULT false;
