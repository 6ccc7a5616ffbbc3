-- +goose Up

-- A hash of the release and the settings that read the response, or 0 if that is not known. Another
-- reader reads the response again before it calls the page changed.
ALTER TABLE last_responses ADD COLUMN reader bigint NOT NULL DEFAULT 0;
