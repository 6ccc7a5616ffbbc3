-- +goose Up

-- What a file says, read once for each tenant and content.
--
-- A record lists its files in records.documents, a JSON list whose objects each have a "sha256".
-- Its texts are these, where j is its job:
--
--   SELECT t.* FROM document_texts t WHERE t.tenant_id = j.tenant_id AND t.sha256 = ANY(document_hashes(r.documents))
--
-- A row is written before any record of this release that lists it. Where the record's URL is the file
-- itself, its version holds the same text. A row changes only if it is read again, or more is masked in it.
CREATE TABLE document_texts (
    sha256    text NOT NULL,
    tenant_id uuid NOT NULL,
    read_at   timestamptz NOT NULL DEFAULT now(),
    -- The job that read it, and the release.
    job       integer NOT NULL,
    reader    text NOT NULL,
    title     text NOT NULL,
    plain     text NOT NULL,
    markdown  text NOT NULL,
    -- Why it has no text, as a code and a sentence. If that may pass, the next job reads it again.
    reason    text NOT NULL,
    detail    text NOT NULL,
    passing   boolean NOT NULL,
    PRIMARY KEY (sha256, tenant_id),
    CHECK (reason = '' OR plain = '')
);

-- +goose StatementBegin
DO $$ BEGIN
    ALTER TABLE document_texts ALTER plain SET COMPRESSION lz4, ALTER markdown SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    NULL; -- This server was built without lz4; its default is slower and as safe.
END $$;
-- +goose StatementEnd

-- The hashes in a record's documents, in their order. Postgres's JSON operators refuse some escapes that a URL may hold.
-- +goose StatementBegin
CREATE FUNCTION document_hashes(documents json) RETURNS text[] LANGUAGE sql IMMUTABLE STRICT AS $$
    SELECT ARRAY(SELECT found[1] FROM regexp_matches(documents::text, '"sha256":\s*"([0-9a-f]+)"', 'g') AS found)
$$;
-- +goose StatementEnd

CREATE INDEX documents_by_content ON documents (sha256) WHERE storage_uri <> '';

-- A text goes with the last of its tenant's documents that has its content. A worker saves its document
-- and then looks for the text under a lock, so the second statement sees the document, or the worker no text.
-- +goose StatementBegin
CREATE FUNCTION drop_unused_texts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM document_texts WHERE sha256 = ANY(ARRAY(SELECT sha256 FROM deleted)) ORDER BY sha256, tenant_id FOR UPDATE;
    DELETE FROM document_texts t WHERE sha256 = ANY(ARRAY(SELECT sha256 FROM deleted)) AND NOT EXISTS (
        SELECT FROM documents d JOIN jobs j ON j.num = d.job
        WHERE d.sha256 = t.sha256 AND d.storage_uri <> '' AND j.tenant_id = t.tenant_id);
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER drop_unused_texts AFTER DELETE ON documents REFERENCING OLD TABLE AS deleted
    FOR EACH STATEMENT EXECUTE FUNCTION drop_unused_texts();
