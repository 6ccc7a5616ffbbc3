-- +goose Up

-- What became of each file that a job's pages link to. Jobs of one memory share the object of a
-- file that has not changed.
CREATE TABLE documents (
    id            uuid NOT NULL UNIQUE,
    job           integer NOT NULL,
    -- A hash of the URL.
    key           uuid NOT NULL,
    memory        uuid NOT NULL,
    size_bytes    bigint NOT NULL,
    -- When the site last sent or confirmed it.
    checked_at    timestamptz NOT NULL,
    url           text NOT NULL,
    final_url     text NOT NULL,
    name          text NOT NULL,
    content_type  text NOT NULL,
    sha256        text NOT NULL,
    etag          text NOT NULL,
    last_modified text NOT NULL,
    -- A file is either stored, or has the reason why it is not.
    storage_uri   text NOT NULL,
    reason        text NOT NULL,
    detail        text NOT NULL,
    PRIMARY KEY (job, key),
    CHECK ((storage_uri = '') <> (reason = ''))
);

CREATE INDEX documents_last ON documents (memory, key, job) WHERE storage_uri <> '';
