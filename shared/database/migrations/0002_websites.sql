-- +goose Up

-- A deleted website keeps its row, for audit.
CREATE TABLE websites (
    id         uuid PRIMARY KEY,
    tenant_id  uuid NOT NULL REFERENCES tenants,
    name       text NOT NULL,
    base_url   text NOT NULL,
    -- A hash of base_url's canonical form, which may be too long to index.
    base_key   uuid NOT NULL,
    -- Not jsonb, which would reorder the user's keys.
    config     json NOT NULL,
    status     text NOT NULL CHECK (status IN ('active', 'paused', 'deleted')),
    version    integer NOT NULL,
    -- Whether a deleted website's data is to go too, and whether its jobs or data are yet to be dealt with.
    delete_data boolean NOT NULL DEFAULT false,
    clearing    boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now(),

    CONSTRAINT only_deleted_websites_are_cleared CHECK (status = 'deleted' OR NOT (delete_data OR clearing))
);
CREATE INDEX websites_by_tenant ON websites (tenant_id, created_at);
CREATE UNIQUE INDEX websites_name ON websites (tenant_id, name) WHERE status <> 'deleted';
CREATE UNIQUE INDEX websites_base_url ON websites (tenant_id, base_key) WHERE status <> 'deleted';
CREATE INDEX websites_clearing ON websites (id) WHERE clearing;

-- Every version of a website, the present one included.
CREATE TABLE website_versions (
    website_id uuid NOT NULL REFERENCES websites,
    version    integer NOT NULL,
    name       text NOT NULL,
    base_url   text NOT NULL,
    config     json NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (website_id, version)
);

-- Lets a website's pages be filtered by is_duplicate without reading each one's record.
CREATE INDEX records_duplicate ON records (id) WHERE duplicate_of IS NOT NULL;

-- The values of ${ENV.NAME}.
CREATE TABLE secrets (
    tenant_id  uuid NOT NULL REFERENCES tenants,
    name       text COLLATE "C" NOT NULL,
    -- A nonce and the AES-GCM ciphertext, which opens only under this tenant and name.
    sealed     bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, name)
);
