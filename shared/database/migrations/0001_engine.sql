-- +goose Up

CREATE TABLE tenants (
    id         uuid PRIMARY KEY,
    name       text NOT NULL UNIQUE,
    -- The most URLs that its jobs may take up in one UTC day; 0 is no limit.
    daily_urls bigint NOT NULL DEFAULT 0 CHECK (daily_urls >= 0),
    created_at timestamptz NOT NULL DEFAULT now()
);
INSERT INTO tenants (id, name) VALUES ('00000000-0000-4000-8000-000000000001', 'default');

-- A tenant's URLs on a UTC day are the sum of its slots. Jobs write to different ones, so that they
-- seldom wait for each other.
CREATE TABLE url_counts (
    tenant_id uuid NOT NULL,
    day       date NOT NULL,
    slot      smallint NOT NULL,
    urls      bigint NOT NULL,
    PRIMARY KEY (tenant_id, day, slot)
) WITH (fillfactor = 50);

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
    config     json NOT NULL,
    metadata   json NOT NULL,
    variables  json NOT NULL,
    -- A second job with the same key is not made.
    once_key   text,
    -- A retry or a re-extraction has a parent. All that descend from one job have its id as family.
    parent_id   uuid,
    family      uuid NOT NULL,
    retry_count integer NOT NULL,
    -- Jobs with one memory share the history of their pages: it is the website's id, if there is one.
    -- Those in one series start from the same place, so their results can be compared.
    memory      uuid NOT NULL,
    series      uuid,
    -- The job whose budget this one's paid calls count against: itself, or the one that started it.
    payer       uuid NOT NULL,
    -- The website whose discovery made this job. Its costs are that website's, and its pages are not.
    for_website uuid,

    -- Copied from config, for readers that should not unpack it.
    mode             text NOT NULL,
    max_pages        bigint NOT NULL,
    request_interval interval NOT NULL,
    concurrency      integer NOT NULL,
    burst            integer NOT NULL,
    budget           json,

    -- The process that alone dispatches this job for as long as it lives; 0 leaves it to any.
    attendant   bigint NOT NULL DEFAULT 0,
    -- When an open input counts as broken off; NULL once it is sealed.
    input_until timestamptz,
    -- How far a source has been read, in its reader's own terms; what became of the rows so far; and
    -- why the input broke off, if it did.
    input_at    text NOT NULL DEFAULT '',
    input_rows  jsonb NOT NULL DEFAULT '{}',
    input_fault text NOT NULL DEFAULT '',
    -- Where seeds redirected to, by seed, and how many did.
    landings    jsonb NOT NULL DEFAULT '{}',
    landed      integer NOT NULL DEFAULT 0,
    -- The one task now on trial for killing workers, or 0.
    suspect     bigint NOT NULL DEFAULT 0,

    open_tasks   bigint NOT NULL DEFAULT 0,
    leased_tasks bigint NOT NULL DEFAULT 0,
    sitemaps     bigint NOT NULL DEFAULT 0,
    tally        jsonb NOT NULL DEFAULT '[]',
    -- Each step's name, start and fill rates.
    steps        jsonb NOT NULL,
    -- The pages that count towards max_pages, the records flagged as duplicates, and the bytes archived.
    pages        bigint NOT NULL DEFAULT 0,
    duplicates   bigint NOT NULL DEFAULT 0,
    bytes        bigint NOT NULL DEFAULT 0,
    -- The archive objects that hold those bytes, and for how long workers have held its batches.
    objects      bigint NOT NULL DEFAULT 0,
    worker_time  interval NOT NULL DEFAULT '0',
    -- The last numbers given out. Taken under the job's lock, they commit in order and leave no gap.
    last_task    bigint NOT NULL DEFAULT 0,
    last_record  bigint NOT NULL DEFAULT 0,
    last_log     bigint NOT NULL DEFAULT 0,

    -- What a running job waits for, as the end of a sentence and as a code, or ''.
    waiting_for         text NOT NULL DEFAULT '',
    waiting_reason      text NOT NULL DEFAULT '',
    stop_reason         text NOT NULL DEFAULT '',
    incomplete          boolean NOT NULL DEFAULT false,
    error_message       text NOT NULL DEFAULT '',
    cancellation_reason text NOT NULL DEFAULT '',
    drift               jsonb,

    created_at   timestamptz NOT NULL DEFAULT now(),
    updated_at   timestamptz NOT NULL DEFAULT now(),
    scheduled_at timestamptz,
    started_at   timestamptz,
    cancelled_at timestamptz,
    completed_at timestamptz,

    CONSTRAINT leased_tasks_are_open CHECK (leased_tasks BETWEEN 0 AND open_tasks),
    CONSTRAINT max_pages_holds CHECK (max_pages = 0 OR pages + leased_tasks <= max_pages),
    CONSTRAINT ended_jobs_have_no_open_task CHECK (completed_at IS NULL OR open_tasks = 0)
) WITH (fillfactor = 50);
CREATE INDEX jobs_by_tenant ON jobs (tenant_id, num);
CREATE INDEX jobs_by_website ON jobs (website_id, num) WHERE website_id IS NOT NULL;
CREATE INDEX jobs_by_payer ON jobs (payer) WHERE payer <> id;
CREATE INDEX jobs_for_website ON jobs (for_website, num) WHERE for_website IS NOT NULL;
CREATE INDEX jobs_by_series ON jobs (series, num);
CREATE INDEX jobs_by_family ON jobs (family);
CREATE UNIQUE INDEX jobs_once ON jobs (tenant_id, once_key) WHERE once_key IS NOT NULL;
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
    -- How many workers or browsers were lost while they held this task.
    losses      smallint NOT NULL,
    -- Why the task is for the fleet though its step is not a browser's, or ''.
    escalated   text NOT NULL,
    -- What a workflow's step needs besides the URL, in that step's own form.
    input       bytea,
    -- The archived response that the task was read from.
    response    uuid,
    -- The seq of the first record of this URL's page, or 0.
    record      bigint NOT NULL,
    -- The task of the URL that this one redirected to or repeats, or 0.
    target      bigint NOT NULL,
    -- For a row of a list: its line or 0, and its other columns as a JSON object or ''.
    line        bigint NOT NULL,
    metadata    text NOT NULL,
    -- Set while the task is expected to need no request, and so waits for no host.
    reusable    boolean NOT NULL,
    -- Under max_depth, the tasks that this page links to, for when a shorter path to it turns up.
    links       bigint[],
    UNIQUE (job, key)
) WITH (fillfactor = 80);

-- A lane is one job's share of one host, for the functions or for the browser fleet. The dispatcher
-- picks lanes, never tasks.
CREATE TABLE lanes (
    job         integer NOT NULL,
    host        text COLLATE "C" NOT NULL,
    browser     boolean NOT NULL,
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
    PRIMARY KEY (host, job, browser)
) WITH (fillfactor = 50, autovacuum_vacuum_scale_factor = 0.05);
CREATE INDEX lanes_by_due_time ON lanes (job, browser, due_at) WHERE due_at IS NOT NULL;

-- Tasks that wait for their lane's turn, lowest rank first.
CREATE TABLE queue (
    job     integer NOT NULL,
    rank    real NOT NULL,
    task    bigint NOT NULL,
    alone   boolean NOT NULL,
    browser boolean NOT NULL,
    host    text COLLATE "C" NOT NULL,
    PRIMARY KEY (job, host, browser, rank, task)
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
    browser    boolean NOT NULL,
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

-- The hosts whose pages a tenant's auto jobs could not get by plain HTTP, and what last worked.
CREATE TABLE host_tiers (
    tenant_id uuid NOT NULL,
    host      text COLLATE "C" NOT NULL,
    tier      text NOT NULL CHECK (tier IN ('browser', 'provider')),
    found_at  timestamptz NOT NULL,
    PRIMARY KEY (tenant_id, host)
);

-- The hosts whose last page crashed a browser, or that are kept out of browsers for having done so.
CREATE TABLE host_crashes (
    tenant_id    uuid NOT NULL,
    host         text COLLATE "C" NOT NULL,
    in_a_row     integer NOT NULL,
    paused_until timestamptz NOT NULL DEFAULT 'epoch',
    PRIMARY KEY (tenant_id, host)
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

-- A response in the archive. It never changes, and serves again for a 304, a reuse or a re-extraction.
CREATE TABLE responses (
    id            uuid PRIMARY KEY,
    fetched_at    timestamptz NOT NULL,
    raw_offset    bigint NOT NULL,
    raw_length    bigint NOT NULL,
    http_status   smallint NOT NULL,
    final_url     text NOT NULL,
    content_type  text NOT NULL,
    etag          text NOT NULL,
    last_modified text NOT NULL,
    storage_uri   text NOT NULL
);

-- A page's text. It never changes; identical readings and exact duplicates share one.
CREATE TABLE versions (
    id      uuid PRIMARY KEY,
    title   text NOT NULL,
    content text NOT NULL
);

-- A record's insight, as JSON, or its Markdown. Either may differ while the text does not, so each
-- is kept apart from the version. It never changes; records of a page and its duplicates share one.
CREATE TABLE annexes (
    id   uuid PRIMARY KEY,
    body text NOT NULL
);

-- +goose StatementBegin
DO $$ BEGIN
    ALTER TABLE versions ALTER content SET COMPRESSION lz4;
    ALTER TABLE annexes ALTER body SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    NULL; -- This server was built without lz4; its default is slower and as safe.
END $$;
-- +goose StatementEnd

CREATE TABLE records (
    job          integer NOT NULL,
    depth        integer NOT NULL,
    seq          bigint NOT NULL,
    id           uuid NOT NULL UNIQUE,
    -- What the page or item is known by across runs, and a hash that differs when it has changed.
    key          uuid NOT NULL,
    print        uuid NOT NULL,
    version      uuid NOT NULL,
    -- NULL in a preview, and for what is left of an item when its optional step failed.
    response     uuid,
    -- The last record of the same page or item, if there is one.
    previous     uuid,
    duplicate_of uuid,
    similarity   double precision,
    crawled_at   timestamptz NOT NULL,
    step         smallint NOT NULL,
    reused       boolean NOT NULL,
    change       text NOT NULL,
    url          text NOT NULL,
    parent_url   text NOT NULL,
    metadata     json NOT NULL,
    documents    json NOT NULL,
    -- One object like those of documents, or NULL. It is no part of print.
    screenshot   json,
    -- Its annexes, or NULL.
    insight      uuid,
    markdown     uuid,
    -- About how many bytes it has in all, by which a reader bounds what it asks for.
    size         integer NOT NULL DEFAULT 0,
    PRIMARY KEY (job, seq)
);
CREATE INDEX records_by_key ON records (key, job);

-- The last response to each task's key, for conditional requests and reuse.
CREATE TABLE last_responses (
    memory     uuid NOT NULL,
    key        uuid NOT NULL,
    response   uuid NOT NULL,
    -- A hash of what else the records came from: the selectors and the list page's fields.
    recipe     uuid NOT NULL,
    -- When the site last sent or confirmed it.
    checked_at timestamptz NOT NULL,
    PRIMARY KEY (memory, key)
) WITH (fillfactor = 85);

-- The last record of each page or item. One that others may be duplicates of has four bands: hashes
-- of its website or host, its title and fields, and a quarter of its SimHash. Pages within three bits
-- of each other agree on a whole quarter.
CREATE TABLE last_records (
    memory  uuid NOT NULL,
    key     uuid NOT NULL,
    record  uuid NOT NULL,
    print   uuid NOT NULL,
    version uuid NOT NULL,
    -- A hash of the version's title and text; zero if the text was left out, as a near-duplicate's.
    exact   uuid NOT NULL,
    seen_at timestamptz NOT NULL,
    sim     bigint NOT NULL,
    sketch  bytea NOT NULL,
    band0   bigint,
    band1   bigint,
    band2   bigint,
    band3   bigint,
    -- The page's latest annexes, with a hash of each one's body.
    insight       uuid,
    insight_hash  bigint NOT NULL DEFAULT 0,
    markdown      uuid,
    markdown_hash bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (memory, key)
) WITH (fillfactor = 85);
CREATE INDEX last_records_band0 ON last_records (band0) WHERE band0 IS NOT NULL;
CREATE INDEX last_records_band1 ON last_records (band1) WHERE band1 IS NOT NULL;
CREATE INDEX last_records_band2 ON last_records (band2) WHERE band2 IS NOT NULL;
CREATE INDEX last_records_band3 ON last_records (band3) WHERE band3 IS NOT NULL;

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
