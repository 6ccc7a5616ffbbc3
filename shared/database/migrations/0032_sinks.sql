-- +goose Up

-- A row for each website whose config has a sink. It is due while fed is less than asked.
CREATE TABLE sinks (
    website_id uuid PRIMARY KEY REFERENCES websites ON DELETE CASCADE,
    tenant_id  uuid NOT NULL REFERENCES tenants,
    -- The ENV value that has the address, and the table there.
    variable   text NOT NULL,
    table_name text NOT NULL,
    asked      bigint NOT NULL DEFAULT 1,
    fed        bigint NOT NULL DEFAULT 0,
    -- One process has the sink to itself until then, and renews that while it feeds.
    holder     uuid,
    busy_until timestamptz NOT NULL DEFAULT 'epoch',
    -- The last feed that succeeded: when, the rows that are not gone, and those with a value that no column holds.
    fed_at     timestamptz,
    live_rows  bigint NOT NULL DEFAULT 0,
    unfit_rows bigint NOT NULL DEFAULT 0,
    -- The failures since then. error has no part of the address.
    failures        integer NOT NULL DEFAULT 0,
    failing_since   timestamptz,
    error           text NOT NULL DEFAULT '',
    next_attempt_at timestamptz NOT NULL DEFAULT 'epoch'
);
CREATE INDEX sinks_by_variable ON sinks (tenant_id, variable);

-- +goose StatementBegin
CREATE FUNCTION ask_sink_of_job() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE sinks SET asked = asked + 1 WHERE website_id = NEW.website_id;
    IF FOUND THEN
        PERFORM pg_notify('trawl_sinks', '');
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- Deferred, so that the sink's row is the last that the transaction locks.
CREATE CONSTRAINT TRIGGER ask_sink AFTER UPDATE OF completed_at ON jobs DEFERRABLE INITIALLY DEFERRED FOR EACH ROW
    WHEN (OLD.completed_at IS NULL AND NEW.completed_at IS NOT NULL AND NEW.website_id IS NOT NULL AND NEW.mode <> 'preview')
    EXECUTE FUNCTION ask_sink_of_job();

-- +goose StatementBegin
CREATE FUNCTION ask_sinks_of_secret() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE sinks SET asked = asked + 1, next_attempt_at = 'epoch' WHERE tenant_id = NEW.tenant_id AND variable = NEW.name;
    IF FOUND THEN
        PERFORM pg_notify('trawl_sinks', '');
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER ask_sinks AFTER INSERT OR UPDATE ON secrets FOR EACH ROW EXECUTE FUNCTION ask_sinks_of_secret();
