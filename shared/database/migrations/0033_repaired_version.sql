-- +goose Up

-- The latest version that a repair made. Applying an unchanged file does not undo it.
ALTER TABLE websites ADD repaired_version integer;
