-- +goose Up

ALTER TABLE tasks
    -- Set if a spider's task was redirected, and the site did not say that this is for good.
    ADD detour boolean NOT NULL DEFAULT false,
    -- Set if a list ended at this task, which had no items, right after a full page.
    ADD abrupt boolean NOT NULL DEFAULT false;
