-- +goose Up

-- An extractor's answer, kept so that the same text is paid for once.
CREATE TABLE extractions (
    -- A hash of the tenant, the extractor and the text.
    key        uuid PRIMARY KEY,
    tenant_id  uuid NOT NULL,
    answer     bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

ALTER TABLE websites ADD COLUMN discovery_method text NOT NULL DEFAULT 'manual';

-- Products belong to their tenant, and outlast the jobs and websites that found them.
CREATE TABLE products (
    num              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id               uuid NOT NULL UNIQUE DEFAULT gen_random_uuid(),
    tenant_id        uuid NOT NULL REFERENCES tenants,
    product_type     text NOT NULL,
    name             text NOT NULL,
    status           text NOT NULL CHECK (status IN ('skeleton', 'enriched')),
    discovery_source text NOT NULL,
    job_id           uuid NOT NULL,
    website_id       uuid,
    -- The name as package namematch reads it, to find those that are worth comparing.
    key              uuid NOT NULL,
    numbers          text NOT NULL,
    terms            text[] NOT NULL,
    -- The name without case, accents or spaces, for a user's search.
    letters          text NOT NULL,
    created_at       timestamptz NOT NULL DEFAULT now(),
    updated_at       timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX products_by_tenant ON products (tenant_id, num);
CREATE INDEX products_by_key ON products (key);
CREATE INDEX products_by_term ON products USING gin (terms) WITH (fastupdate = off);

-- What one page last said of a product. With a doubt it is a candidate, and adds nothing to the product.
CREATE TABLE product_sources (
    product      bigint NOT NULL REFERENCES products ON DELETE CASCADE,
    -- A hash of the URL and, for a candidate, of the name.
    key          uuid NOT NULL,
    url          text NOT NULL,
    name         text NOT NULL,
    -- The name, after the brand if the page gives that apart.
    full_name    text NOT NULL,
    doubt        text NOT NULL,
    attributes   json NOT NULL,
    -- A decimal, or empty where the page makes no offer.
    price        text NOT NULL,
    currency     text NOT NULL,
    availability text NOT NULL,
    page_id      uuid NOT NULL,
    job_id       uuid NOT NULL,
    seen_at      timestamptz NOT NULL,
    PRIMARY KEY (product, key)
);
CREATE INDEX product_sources_key ON product_sources (key);

CREATE TABLE awards (
    product     bigint NOT NULL REFERENCES products ON DELETE CASCADE,
    -- A hash of the next four, without case or accents.
    key         uuid NOT NULL,
    competition text NOT NULL,
    year        integer NOT NULL,
    award       text NOT NULL,
    category    text NOT NULL,
    url         text NOT NULL,
    PRIMARY KEY (product, key)
);

-- Articles about products. Nothing writes to these two yet.
CREATE TABLE articles (
    num          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant_id    uuid NOT NULL REFERENCES tenants,
    website_id   uuid,
    page_id      uuid,
    url          text NOT NULL,
    title        text NOT NULL,
    published_at timestamptz,
    created_at   timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE article_mentions (
    article bigint NOT NULL REFERENCES articles ON DELETE CASCADE,
    product bigint NOT NULL REFERENCES products ON DELETE CASCADE,
    excerpt text NOT NULL DEFAULT '',
    PRIMARY KEY (article, product)
);

-- A job whose records feed the catalog.
CREATE TABLE discoveries (
    job     integer PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    -- The last record that has been read. It moves in the transaction that writes what was read.
    seen    bigint NOT NULL DEFAULT 0,
    -- What came of the records: a new product, a known one, a candidate, or nothing.
    created bigint NOT NULL DEFAULT 0,
    matched bigint NOT NULL DEFAULT 0,
    unsure  bigint NOT NULL DEFAULT 0,
    unused  bigint NOT NULL DEFAULT 0,
    done    boolean NOT NULL DEFAULT false
);
CREATE INDEX discoveries_open ON discoveries (job) WHERE NOT done;

-- The searches of a job and its follow-up, which have one payer.
CREATE TABLE searches (
    num        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    payer      uuid NOT NULL,
    -- A hash of the tenant and the query. A later search with the same subject reuses the results.
    subject    uuid NOT NULL,
    query      text NOT NULL,
    -- A search that is answered has results, which are yet to be acted on.
    state      text NOT NULL DEFAULT 'waiting' CHECK (state IN ('waiting', 'answered', 'done', 'failed', 'cancelled')),
    -- The advisory lock of the process that is making it, or 0.
    holder     bigint NOT NULL DEFAULT 0,
    attempts   integer NOT NULL DEFAULT 0,
    not_before timestamptz NOT NULL DEFAULT now(),
    results    text[],
    reused     boolean NOT NULL DEFAULT false,
    detail     text NOT NULL DEFAULT '',
    UNIQUE (payer, subject)
);
CREATE INDEX searches_open ON searches (payer, state, num) WHERE state IN ('waiting', 'answered');
CREATE INDEX searches_by_subject ON searches (subject) WHERE results IS NOT NULL AND NOT reused;

-- The brands on a hub, and the look for each one's own site.
CREATE TABLE brands (
    num        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    payer      uuid NOT NULL,
    -- A hash of the tenant, the product type and the name.
    key        uuid NOT NULL,
    name       text NOT NULL,
    -- One that is listed has candidates, or none, which the follow-up has yet to be given.
    state      text NOT NULL CHECK (state IN ('listed', 'checking', 'searching', 'created', 'known', 'missed')),
    candidates text[] NOT NULL,
    -- The subject of its search, once it has come to that.
    subject    uuid,
    website_id uuid,
    detail     text NOT NULL DEFAULT '',
    UNIQUE (payer, key)
);
CREATE INDEX brands_found ON brands (key) WHERE website_id IS NOT NULL;
