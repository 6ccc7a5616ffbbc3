-- +goose Up

-- A history stores a body once. A later response with that body names the same range of the same object.
ALTER TABLE responses
    -- A hash of the history and the body. Without one, the body is not offered to later responses.
    ADD body    bigint,
    -- Set if the archived record is another response's: how this one's URL, time, status and headers differ.
    ADD revisit bytea;
CREATE INDEX responses_by_body ON responses (body, fetched_at) WHERE body IS NOT NULL;

DROP INDEX documents_by_content;
CREATE INDEX documents_by_content ON documents (sha256, memory, job) WHERE storage_uri <> '';
