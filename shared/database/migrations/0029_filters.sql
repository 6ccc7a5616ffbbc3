-- +goose Up

-- The values that one field has in a block of a job's records, packed by controlplane/internal/filter.
-- The first query that names the field writes them, and a commit never does.
CREATE TABLE field_blocks (
    job   integer NOT NULL REFERENCES jobs ON DELETE CASCADE,
    block integer NOT NULL,
    field text COLLATE "C" NOT NULL,
    -- The state of the job that they were read in. With any other they are read again.
    stamp text NOT NULL,
    cells bytea NOT NULL,
    PRIMARY KEY (job, block, field)
);
-- A query reads every block of its fields, and would spend most of its time unpacking them.
ALTER TABLE field_blocks ALTER cells SET STORAGE EXTERNAL;

-- Which records of a website's jobs were its latest when a query last asked, as bitmaps of blocks.
CREATE TABLE latest_blocks (
    website uuid PRIMARY KEY REFERENCES websites ON DELETE CASCADE,
    -- The state of the website's jobs then.
    stamp   text NOT NULL,
    blocks  bytea NOT NULL
);

-- A site's JSON may hold what jsonb refuses. NUL and half a surrogate pair are left out; a number
-- past the range of numeric makes the whole NULL.
-- +goose StatementBegin
CREATE FUNCTION as_jsonb(value json) RETURNS jsonb LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
    RETURN regexp_replace(value::text,
        '(\\\\|\\u[dD][89abAB]..\\u[dD][c-fC-F]..)|\\u(?:0000|[dD][89a-fA-F]..)', '\1', 'g')::jsonb;
EXCEPTION WHEN numeric_value_out_of_range THEN
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- The latest record of each page or item that is not gone. For a website, those are its export's.
CREATE VIEW current_rows AS
SELECT w.name AS website, r.url, as_jsonb(r.metadata) AS fields, r.change, r.crawled_at,
    (SELECT title FROM versions WHERE id = r.version) AS title,
    r.id AS page_id, (SELECT id FROM jobs WHERE num = r.job) AS job_id, w.id AS website_id,
    (SELECT tenant_id FROM jobs WHERE num = r.job) AS tenant_id
FROM last_records l
JOIN records r ON r.id = l.record
LEFT JOIN websites w ON w.id = l.memory
WHERE NOT coalesce(l.gone_at > l.seen_at, false) AND w.status IS DISTINCT FROM 'deleted';
