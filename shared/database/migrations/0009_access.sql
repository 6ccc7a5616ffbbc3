-- +goose Up

-- NULL leaves a limit at its default, and 0 lifts it.
ALTER TABLE tenants
    ADD requests_per_second integer CHECK (requests_per_second >= 0),
    ADD fetches_per_minute  integer CHECK (fetches_per_minute >= 0);

-- A revoked key keeps its row, so a server that has had a key never falls open again.
CREATE TABLE api_keys (
    id         uuid PRIMARY KEY,
    tenant_id  uuid NOT NULL REFERENCES tenants,
    name       text NOT NULL,
    scope      text NOT NULL CHECK (scope IN ('read', 'write', 'admin')),
    -- The key's first characters and its SHA-256. It is too random to need a slower hash.
    prefix     text NOT NULL,
    hash       bytea NOT NULL UNIQUE,
    created_at timestamptz NOT NULL DEFAULT now(),
    revoked_at timestamptz
);
CREATE INDEX api_keys_by_tenant ON api_keys (tenant_id, created_at);

-- A sign-in. Its tokens are good only while this row is here.
CREATE TABLE sessions (
    id         uuid PRIMARY KEY,
    key_id     uuid NOT NULL REFERENCES api_keys,
    -- The id of the one refresh token that has not been used.
    refresh_id uuid NOT NULL,
    expires_at timestamptz NOT NULL
);
CREATE INDEX sessions_by_expiry ON sessions (expires_at);

-- What all control planes make their signing key from, unless JWT_SECRET_KEY is set.
CREATE TABLE signing_seed (seed bytea NOT NULL);
INSERT INTO signing_seed VALUES (uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()));
