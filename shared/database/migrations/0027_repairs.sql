-- +goose Up

-- Broken runs of websites for which a repair is yet to be looked for. The transaction that ends the run writes the row.
CREATE TABLE repair_checks (
    job        integer PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    attempts   integer NOT NULL DEFAULT 0,
    -- One control plane has the check to itself until then.
    busy_until timestamptz NOT NULL DEFAULT 'epoch'
);

-- A website's latest repair. It stands while it is not applied and the website is at its version.
CREATE TABLE repairs (
    website_id   uuid PRIMARY KEY REFERENCES websites ON DELETE CASCADE,
    id           uuid NOT NULL UNIQUE,
    tenant_id    uuid NOT NULL REFERENCES tenants,
    version      integer NOT NULL,
    -- The run whose rows it was learnt from, and the latest run if that is another.
    good_job     uuid NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    broken_job   uuid,
    -- Set if it was learnt from the broken run's archive, and not from the site.
    archived     boolean NOT NULL,
    summary      text NOT NULL,
    proposal     text NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT now(),
    -- The config is saved first. Any control plane then starts the recovery, if the one that saved it has not.
    applied_at   timestamptz,
    recovery_job uuid
);
CREATE INDEX repairs_by_good_job ON repairs (good_job);

-- The job whose repair this event waits a little for.
ALTER TABLE deliveries ADD held_for uuid;
CREATE INDEX deliveries_held ON deliveries (held_for) WHERE held_for IS NOT NULL;
