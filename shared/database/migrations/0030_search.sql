-- +goose Up

-- A walk through a job's records that the search index has yet to finish, and the seq that it has
-- reached. A job gets another when its records are taken out of its history.
CREATE TABLE search_cursors (
    id     bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job    integer NOT NULL REFERENCES jobs ON DELETE CASCADE,
    record bigint NOT NULL DEFAULT 0
);
CREATE INDEX search_cursors_by_job ON search_cursors (job);
INSERT INTO search_cursors (job) SELECT num FROM jobs WHERE mode <> 'preview' ORDER BY num;

-- +goose StatementBegin
CREATE FUNCTION add_search_cursor() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO search_cursors (job) VALUES (NEW.num);
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER add_search_cursor AFTER INSERT ON jobs FOR EACH ROW WHEN (NEW.mode <> 'preview') EXECUTE FUNCTION add_search_cursor();

-- The words of a row of last_records. It counts only while that row has the same print and is not gone.
-- A foreign key would lock that row, and the frontier passes over rows that are locked.
CREATE TABLE search_entries (
    id        bigint GENERATED ALWAYS AS IDENTITY,
    memory    uuid NOT NULL,
    key       uuid NOT NULL,
    tenant_id uuid NOT NULL,
    print     uuid NOT NULL,
    -- A hash of all that the words came from.
    source    uuid NOT NULL,
    -- Set if it has rows in search_parts.
    long      boolean NOT NULL,
    has_fields boolean NOT NULL,
    host      text COLLATE "C" NOT NULL,
    title     tsvector NOT NULL,
    -- The first words with their positions, and the rest without.
    words     tsvector NOT NULL,
    PRIMARY KEY (memory, key)
);
-- Every search reads the whole list of pending entries, so that is kept short.
CREATE INDEX search_entries_by_word ON search_entries USING gin (words) WITH (gin_pending_list_limit = 2048);
CREATE INDEX search_entries_by_title ON search_entries USING gin (title) WITH (gin_pending_list_limit = 256);

-- The rest of a text that has more positions than one tsvector holds. Parts overlap by the longest phrase.
CREATE TABLE search_parts (
    memory uuid NOT NULL,
    key    uuid NOT NULL,
    part   integer NOT NULL,
    words  tsvector NOT NULL,
    PRIMARY KEY (memory, key, part),
    FOREIGN KEY (memory, key) REFERENCES search_entries ON DELETE CASCADE
);

-- The languages whose stems a tenant's entries hold.
CREATE TABLE search_languages (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    lang      text COLLATE "C" NOT NULL,
    PRIMARY KEY (tenant_id, lang)
);

-- Whoever writes a memory's entries holds the same lock, so none is written for a row that has just been deleted.
-- +goose StatementBegin
CREATE FUNCTION forget_search_entries() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    PERFORM pg_advisory_xact_lock(21, hashtext(memory::text)) FROM (SELECT DISTINCT memory FROM forgotten ORDER BY memory) m;
    DELETE FROM search_entries WHERE ctid = ANY(ARRAY(
        SELECT e.ctid FROM forgotten f, LATERAL (SELECT ctid FROM search_entries WHERE memory = f.memory AND key = f.key LIMIT 1) e));
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER forget_search_entries AFTER DELETE ON last_records REFERENCING OLD TABLE AS forgotten
    FOR EACH STATEMENT EXECUTE FUNCTION forget_search_entries();
