-- +goose Up

CREATE TABLE tenants (
    id         uuid PRIMARY KEY,
    name       text NOT NULL UNIQUE,
    created_at timestamptz NOT NULL DEFAULT now()
);
INSERT INTO tenants (id, name) VALUES ('00000000-0000-4000-8000-000000000001', 'default');

-- Whoever changes a job or any row under it locks the job's row first. The tables below name the
-- job by num and belong to its tenant. They have no foreign keys, which would cost a look-up a row.
CREATE TABLE jobs (
    num        integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id         uuid NOT NULL UNIQUE,
    tenant_id  uuid NOT NULL REFERENCES tenants,
    website_id uuid,
    job_type   text NOT NULL,
    status     text NOT NULL DEFAULT 'pending'
        CHECK (status IN ('pending', 'running', 'paused', 'cancelling', 'cancelled', 'completed', 'failed')),
    priority   smallint NOT NULL CHECK (priority BETWEEN 0 AND 10),
    seed_url   text,
    config     jsonb NOT NULL,
    metadata   json NOT NULL,

    -- Copied from config, for readers that should not unpack it.
    max_pages        bigint NOT NULL,
    request_interval interval NOT NULL,
    concurrency      integer NOT NULL,
    burst            integer NOT NULL,

    -- The process that alone dispatches this job for as long as it lives; 0 leaves it to any.
    attendant   bigint NOT NULL DEFAULT 0,
    -- When an open input counts as broken off; NULL once it is sealed.
    input_until timestamptz,
    -- Where seeds redirected to, by seed, and how many did.
    landings    jsonb NOT NULL DEFAULT '{}',
    landed      integer NOT NULL DEFAULT 0,
    -- The one task now on trial for killing workers, or 0.
    suspect     bigint NOT NULL DEFAULT 0,

    open_tasks   bigint NOT NULL DEFAULT 0,
    leased_tasks bigint NOT NULL DEFAULT 0,
    sitemaps     bigint NOT NULL DEFAULT 0,
    tally        jsonb NOT NULL DEFAULT '[]',
    -- The last numbers given out. Taken under the job's lock, they commit in order and leave no gap.
    last_task    bigint NOT NULL DEFAULT 0,
    last_record  bigint NOT NULL DEFAULT 0,
    last_log     bigint NOT NULL DEFAULT 0,

    stop_reason         text NOT NULL DEFAULT '',
    incomplete          boolean NOT NULL DEFAULT false,
    error_message       text NOT NULL DEFAULT '',
    cancellation_reason text NOT NULL DEFAULT '',

    created_at   timestamptz NOT NULL DEFAULT now(),
    updated_at   timestamptz NOT NULL DEFAULT now(),
    started_at   timestamptz,
    cancelled_at timestamptz,
    completed_at timestamptz,

    CONSTRAINT leased_tasks_are_open CHECK (leased_tasks BETWEEN 0 AND open_tasks),
    CONSTRAINT max_pages_holds CHECK (max_pages = 0 OR last_record + leased_tasks <= max_pages),
    CONSTRAINT ended_jobs_have_no_open_task CHECK (completed_at IS NULL OR open_tasks = 0)
) WITH (fillfactor = 50);
CREATE INDEX jobs_by_tenant ON jobs (tenant_id, num);
CREATE INDEX jobs_unfinished ON jobs (num) WHERE completed_at IS NULL;

-- Every URL that a job knows of, with what became of it. An open task is also in exactly one of
-- queue, delays and leases.
CREATE TABLE tasks (
    -- The job's num in the high 32 bits and a count in the low ones, so that a job's tasks are one
    -- range of this index, in the order that they were found.
    id          bigint PRIMARY KEY,
    job         integer NOT NULL,
    -- A hash of all that makes a task distinct within its job.
    key         uuid NOT NULL,
    kind        text NOT NULL,
    step        smallint NOT NULL,
    url         text NOT NULL,
    -- A task that had to wait in the middle of its redirects goes on from via, and waits for that host.
    via         text NOT NULL,
    hops        smallint NOT NULL,
    host        text COLLATE "C" NOT NULL,
    parent_url  text NOT NULL,
    depth       integer NOT NULL,
    rank        real NOT NULL,
    state       text NOT NULL,
    reason      text NOT NULL,
    detail      text NOT NULL,
    http_status smallint NOT NULL,
    attempts    smallint NOT NULL,
    -- How many workers were lost while they held this task.
    losses      smallint NOT NULL,
    -- The seq of the record that holds this URL's page, or 0.
    record      bigint NOT NULL,
    -- The task of the URL that this one redirected to or repeats, or 0.
    target      bigint NOT NULL,
    -- Under max_depth, the tasks that this page links to, for when a shorter path to it turns up.
    links       bigint[],
    UNIQUE (job, key)
) WITH (fillfactor = 80);

-- A lane is one job's share of one host. The dispatcher picks lanes, never tasks.
CREATE TABLE lanes (
    job         integer NOT NULL,
    host        text COLLATE "C" NOT NULL,
    waiting     integer NOT NULL CHECK (waiting >= 0),
    leased      integer NOT NULL CHECK (leased >= 0),
    -- The lane is topped up when fewer tasks than this are leased.
    low_water   integer NOT NULL,
    -- When the tasks leased so far will have used up the host's allowance, and what each one takes.
    ready_at    timestamptz NOT NULL,
    pace        interval NOT NULL,
    latency     interval NOT NULL,
    crawl_delay interval NOT NULL,
    due_at      timestamptz GENERATED ALWAYS AS (CASE WHEN waiting > 0 AND leased < low_water THEN ready_at END) STORED,
    PRIMARY KEY (host, job)
) WITH (fillfactor = 50, autovacuum_vacuum_scale_factor = 0.05);
CREATE INDEX lanes_by_due_time ON lanes (job, due_at) WHERE due_at IS NOT NULL;

-- Tasks that wait for their lane's turn, lowest rank first.
CREATE TABLE queue (
    job   integer NOT NULL,
    rank  real NOT NULL,
    task  bigint NOT NULL,
    alone boolean NOT NULL,
    host  text COLLATE "C" NOT NULL,
    PRIMARY KEY (job, host, rank, task)
) WITH (autovacuum_vacuum_scale_factor = 0.05);

-- Tasks that wait for a time. A suspect waits at 'infinity' for its turn to be tried alone.
CREATE TABLE delays (
    job    integer NOT NULL,
    due_at timestamptz NOT NULL,
    task   bigint NOT NULL,
    PRIMARY KEY (job, due_at, task)
);

-- A batch on its way to a worker, or with one once it has a token.
CREATE TABLE leases (
    job        integer NOT NULL,
    id         uuid NOT NULL,
    tasks      bigint[] NOT NULL CHECK (cardinality(tasks) > 0),
    token      uuid,
    -- The process that answers for the lease: first its dispatcher, then its worker.
    holder     bigint NOT NULL,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (job, id)
) WITH (fillfactor = 50);

-- A host's rest, after Retry-After or by its breaker, for every job and tenant. It outlasts Redis.
CREATE TABLE hosts (
    host       text COLLATE "C" PRIMARY KEY,
    not_before timestamptz NOT NULL,
    cause      text NOT NULL
);

-- Hosts that a local user named, which the address guard lets this job reach.
CREATE TABLE named_hosts (
    job      integer NOT NULL,
    hostname text COLLATE "C" NOT NULL,
    PRIMARY KEY (job, hostname)
);

-- Each job reads robots.txt for itself, since its TLS settings and address guard are its own.
CREATE TABLE robots (
    job        integer NOT NULL,
    origin     text COLLATE "C" NOT NULL,
    body       bytea,
    -- Failed attempts in a row, and the cause of the last.
    failures   integer NOT NULL,
    reason     text NOT NULL,
    detail     text NOT NULL,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (job, origin)
);

CREATE TABLE cookies (
    job    integer NOT NULL,
    site   text COLLATE "C" NOT NULL,
    -- A hash of the cookie's domain, path and name.
    key    uuid NOT NULL,
    url    text NOT NULL,
    header bytea NOT NULL,
    set_at timestamptz NOT NULL,
    PRIMARY KEY (job, site, key)
);

-- A page as it was at one time. It never changes, and records of many jobs may share it.
CREATE TABLE versions (
    id           uuid PRIMARY KEY,
    tenant_id    uuid NOT NULL,
    fetched_at   timestamptz NOT NULL,
    raw_offset   bigint NOT NULL,
    raw_length   bigint NOT NULL,
    http_status  smallint NOT NULL,
    final_url    text NOT NULL,
    content_type text NOT NULL,
    storage_uri  text NOT NULL,
    title        text NOT NULL,
    content      text NOT NULL
);

-- +goose StatementBegin
DO $$ BEGIN
    ALTER TABLE versions ALTER content SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    NULL; -- This server was built without lz4; its default is slower and as safe.
END $$;
-- +goose StatementEnd

CREATE TABLE records (
    job        integer NOT NULL,
    depth      integer NOT NULL,
    seq        bigint NOT NULL,
    id         uuid NOT NULL UNIQUE,
    version    uuid NOT NULL,
    crawled_at timestamptz NOT NULL,
    url        text NOT NULL,
    parent_url text NOT NULL,
    metadata   json NOT NULL DEFAULT '{}',
    PRIMARY KEY (job, seq)
);

CREATE TABLE logs (
    job        integer NOT NULL,
    seq        bigint NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    step_name  text NOT NULL DEFAULT '',
    level      text NOT NULL,
    message    text NOT NULL,
    context    json NOT NULL,
    PRIMARY KEY (job, seq)
);
