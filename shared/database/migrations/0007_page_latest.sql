-- +goose Up

-- What page_latest is searched by. A whole page has these, and an item of a list has only listing.
ALTER TABLE last_records
    ADD tenant_id   uuid,
    -- weburl's ID of the record's URL, and of where it redirects to if that is another page.
    ADD url_id      text COLLATE "C",
    ADD final_id    text COLLATE "C",
    -- The URL's canonical form, if that differs from it.
    ADD canonical   text,
    ADD host        text COLLATE "C",
    ADD hostname    text COLLATE "C",
    ADD class_label text COLLATE "C",
    ADD lang        text COLLATE "C",
    -- The response that an item was read from, with others.
    ADD listing     uuid;

-- Every commit pays for each index that its rows enter. So class and language have none of their
-- own, and are sifted within these two, with no read of the table.
CREATE INDEX last_records_by_time ON last_records (tenant_id, seen_at, class_label, lang) WHERE url_id IS NOT NULL;
CREATE INDEX last_records_by_host ON last_records (hostname, tenant_id, seen_at, class_label, lang) WHERE url_id IS NOT NULL;
CREATE INDEX last_records_by_url ON last_records (url_id, seen_at) WHERE url_id IS NOT NULL;
CREATE INDEX last_records_by_final_url ON last_records (final_id) WHERE final_id IS NOT NULL;
CREATE INDEX last_records_by_listing ON last_records (listing, key) WHERE listing IS NOT NULL;

-- A page's own JSON-LD may hold escapes that Postgres refuses: NUL, and half a surrogate pair.
-- +goose StatementBegin
CREATE FUNCTION insight_of(annex uuid) RETURNS json LANGUAGE sql STABLE STRICT AS $$
    SELECT regexp_replace(body, '(\\\\)|\\u(?:0000|[dD][89a-fA-F]..)', '\1', 'g')::json FROM annexes WHERE id = annex
$$;
-- +goose StatementEnd

-- The newest record of each URL that a tenant has fetched, whichever website or job fetched it.
-- LIMIT and OFFSET keep each step a look-up, whatever the planner thinks of the tables' sizes.
CREATE VIEW page_latest AS
SELECT l.tenant_id, l.url_id, coalesce(l.canonical, r.url) AS normalized_url,
    coalesce((SELECT final_url FROM responses WHERE id = r.response), r.url) AS final_url,
    l.host, l.hostname, l.seen_at AS fetch_ts,
    coalesce((SELECT http_status FROM responses WHERE id = r.response), 0)::integer AS http_status,
    (SELECT title FROM versions WHERE id = r.version) AS title,
    coalesce(insight_of(r.insight) ->> 'description', '') AS description,
    l.lang, l.class_label,
    coalesce(insight_of(r.insight) -> 'topics', '[]')::jsonb AS topics,
    coalesce(insight_of(r.insight) ->> 'word_count', '0')::integer AS word_count,
    coalesce((SELECT storage_uri FROM responses WHERE id = r.response), '') AS storage_uri,
    l.record AS page_id, r.url, l.final_id AS final_url_id,
    (SELECT id FROM jobs WHERE num = r.job) AS job_id,
    (SELECT website_id FROM jobs WHERE num = r.job) AS website_id
FROM last_records l
CROSS JOIN LATERAL (SELECT job, url, response, version, insight FROM records WHERE id = l.record LIMIT 1) r
WHERE l.url_id IS NOT NULL AND NOT EXISTS (
    SELECT FROM last_records newer
    WHERE newer.url_id = l.url_id AND newer.tenant_id = l.tenant_id AND (newer.seen_at, newer.record) > (l.seen_at, l.record)
    OFFSET 0);
