-- +goose Up

-- When each skip_reason last raised an alert. A run that did not start has the zero id for its job_id in
-- errors and alerts, and for an alert's website_id if its schedule has no website.
ALTER TABLE schedules ADD COLUMN alerted_at jsonb NOT NULL DEFAULT '{}';
