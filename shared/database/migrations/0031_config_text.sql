-- +goose Up

ALTER TABLE websites
    -- The config as it was written, which says the same as the column config. It is empty if only that was kept.
    ADD config_text text NOT NULL DEFAULT '',
    -- The latest version that a file was found or made equal to.
    ADD applied_version integer,
    -- Set if it was deleted for want of a file: the status that it gets back when the file returns.
    ADD pruned_from text CHECK (pruned_from IN ('active', 'paused'));

ALTER TABLE website_versions ADD config_text text NOT NULL DEFAULT '';
