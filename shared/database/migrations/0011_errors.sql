-- +goose Up

-- Each failed attempt at a URL or a search, across jobs.
CREATE TABLE errors (
    num         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant_id   uuid NOT NULL,
    job_id      uuid NOT NULL,
    website_id  uuid,
    url         text NOT NULL,
    type        text NOT NULL,
    tier        text NOT NULL,
    http_status smallint NOT NULL,
    attempt     smallint NOT NULL,
    -- No other attempt followed.
    final       boolean NOT NULL,
    message     text NOT NULL,
    headers     json NOT NULL,
    stack       text NOT NULL,
    -- Set once it has been handed to Sentry.
    reported    boolean NOT NULL DEFAULT false,
    created_at  timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX errors_by_tenant ON errors (tenant_id, num);
CREATE INDEX errors_by_website ON errors (website_id, num) WHERE website_id IS NOT NULL;
CREATE INDEX errors_by_job ON errors (job_id, num);
CREATE INDEX errors_by_time ON errors (created_at);

-- How a website's URLs have been ending, over all its jobs. A commit locks it after its job.
CREATE TABLE website_health (
    website_id uuid PRIMARY KEY,
    in_a_row   integer NOT NULL DEFAULT 0,
    -- The rest is for one UTC day.
    day        date NOT NULL,
    ended      bigint NOT NULL DEFAULT 0,
    failed     bigint NOT NULL DEFAULT 0,
    alerted    boolean NOT NULL DEFAULT false
) WITH (fillfactor = 50);

CREATE TABLE alerts (
    num        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant_id  uuid NOT NULL,
    website_id uuid NOT NULL,
    job_id     uuid NOT NULL,
    rule       text NOT NULL,
    message    text NOT NULL,
    reported   boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX alerts_by_tenant ON alerts (tenant_id, num);
CREATE INDEX alerts_by_time ON alerts (created_at);
