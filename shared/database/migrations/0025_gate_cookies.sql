-- +goose Up

-- The cookies that a website's jobs have won at an age or consent gate, for its later jobs. They go
-- when the website is deleted.
CREATE TABLE gate_cookies (
    website_id uuid NOT NULL REFERENCES websites ON DELETE CASCADE,
    tenant_id  uuid NOT NULL,
    site       text COLLATE "C" NOT NULL,
    -- A hash of the credentials and the gates of the job that won it. Only a job with the same gets it.
    answers    uuid NOT NULL,
    -- A hash of the cookie's domain, path and name.
    key        uuid NOT NULL,
    url        text NOT NULL,
    header     bytea NOT NULL,
    set_at     timestamptz NOT NULL,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (website_id, site, answers, key)
);
