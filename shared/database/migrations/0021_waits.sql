-- +goose Up

ALTER TABLE jobs
    -- A digest of the credentials in the job's config, which names them in credential_rests.
    ADD COLUMN credential text NOT NULL DEFAULT '',
    -- What the job's requests have shown of an outage: an outage.State.
    ADD COLUMN outage jsonb NOT NULL DEFAULT '{}';

-- When the last attempt began, if it failed for a fault that may pass.
ALTER TABLE robots ADD COLUMN down_at timestamptz;

-- The tenant whose request earned the rest.
ALTER TABLE hosts ADD COLUMN tenant_id uuid;

-- A rest that a request with credentials earned. It binds only the tenant's jobs that have the same.
CREATE TABLE credential_rests (
    host       text COLLATE "C" NOT NULL,
    tenant_id  uuid NOT NULL,
    credential text NOT NULL,
    not_before timestamptz NOT NULL,
    cause      text NOT NULL,
    PRIMARY KEY (host, tenant_id, credential)
);

-- The longest of the rests that now keep a job from a host, or no row.
-- +goose StatementBegin
CREATE FUNCTION rest_of(of_job integer, of_host text) RETURNS TABLE (not_before timestamptz, cause text)
LANGUAGE sql STABLE AS $$
    SELECT * FROM (
        SELECT h.not_before, h.cause FROM hosts h WHERE h.host = of_host
        UNION ALL
        SELECT r.not_before, r.cause FROM credential_rests r
        WHERE r.host = of_host AND EXISTS (SELECT FROM jobs j WHERE j.num = of_job AND j.tenant_id = r.tenant_id AND j.credential = r.credential OFFSET 0)
    ) rests WHERE rests.not_before > statement_timestamp() ORDER BY 1 DESC LIMIT 1
$$;
-- +goose StatementEnd
