-- +goose Up

-- A paid call. Its row is written before the call is made, at the most that it can cost, and is
-- corrected or removed once the provider has answered. Amounts are billionths of a US dollar.
-- The rows outlast their job and their website, as the provider's bill does.
CREATE TABLE costs (
    num        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant_id  uuid NOT NULL,
    job_id     uuid NOT NULL,
    -- The job whose budget it counts against: the same one, or the one that started it.
    payer      uuid NOT NULL,
    website_id uuid,
    service    text NOT NULL,
    amount     bigint NOT NULL CHECK (amount >= 0),
    settled    boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX costs_by_time ON costs (tenant_id, created_at);
CREATE INDEX costs_by_job ON costs (job_id);
CREATE INDEX costs_by_payer ON costs (payer);

-- The sum of a tenant's costs on a UTC day. Whoever changes a cost locks this row first.
CREATE TABLE daily_costs (
    tenant_id uuid NOT NULL,
    day       date NOT NULL,
    amount    bigint NOT NULL,
    PRIMARY KEY (tenant_id, day)
) WITH (fillfactor = 50);

-- The sum of a payer's costs, and the limits that were set in place of its config's.
CREATE TABLE budgets (
    payer   uuid PRIMARY KEY,
    spent   bigint NOT NULL DEFAULT 0,
    per_job bigint,
    per_day bigint,
    -- The price of the last call that was refused. Paid work waits until that much is left.
    wanted  bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 50);
