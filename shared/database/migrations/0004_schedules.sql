-- +goose Up

-- Every control plane schedules by this one clock. Tests replace it.
CREATE FUNCTION schedule_clock() RETURNS timestamptz LANGUAGE sql AS 'SELECT clock_timestamp()';

-- Whoever settles a tick or changes a schedule locks its row first.
CREATE TABLE schedules (
    id          uuid PRIMARY KEY,
    num         bigint GENERATED ALWAYS AS IDENTITY,
    tenant_id   uuid NOT NULL REFERENCES tenants,
    kind        text NOT NULL CHECK (kind IN ('website', 'seed')),
    website_id  uuid,
    -- What to launch at each tick.
    request     json NOT NULL,

    -- A schedule with neither cron nor every runs once: at run_at, or else as soon as it can.
    cron        text NOT NULL,
    timezone    text NOT NULL,
    every       interval NOT NULL,
    run_at      timestamptz,
    -- enabled is what the config says. It sets paused when it changes, and so does the API.
    enabled     boolean NOT NULL,
    paused      boolean NOT NULL,

    -- NULL once a schedule that runs once has done so.
    next_run_at timestamptz,
    -- Starts the once_key of each tick's job. It is renewed whenever next_run_at is planned afresh.
    plan        uuid NOT NULL,
    last_job    uuid,

    created_at  timestamptz NOT NULL DEFAULT now(),
    updated_at  timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX schedules_by_tenant ON schedules (tenant_id, num);
CREATE INDEX schedules_by_website ON schedules (website_id);
CREATE UNIQUE INDEX schedules_one_to_a_website ON schedules (website_id) WHERE kind = 'website';
CREATE INDEX schedules_due ON schedules (next_run_at) WHERE NOT paused;

-- A schedule's latest ticks.
CREATE TABLE schedule_ticks (
    schedule_id uuid NOT NULL REFERENCES schedules ON DELETE CASCADE,
    num         bigint GENERATED ALWAYS AS IDENTITY,
    due_at      timestamptz NOT NULL,
    job_id      uuid,
    skip_reason text NOT NULL,
    detail      text NOT NULL,
    PRIMARY KEY (schedule_id, num),
    CONSTRAINT a_tick_has_a_job_or_a_reason CHECK ((job_id IS NULL) = (skip_reason <> ''))
);
