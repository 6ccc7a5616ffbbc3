-- These statements are one transaction. Two at once would both update the same rows of the catalog.
SELECT pg_advisory_xact_lock(hashtextextended('trawl_reader', 0));

DO $$
DECLARE
    function regprocedure;
BEGIN
    IF to_regrole('trawl_reader') IS NULL THEN
        CREATE ROLE trawl_reader LOGIN;
    END IF;
    -- Any role may call these. They write, or take the locks by which Trawl's processes know each other.
    FOR function IN
        SELECT oid FROM pg_proc WHERE pronamespace = 'pg_catalog'::regnamespace AND has_function_privilege('public', oid, 'EXECUTE')
            AND proname ~ '^(lo_(creat|create|from_bytea)|pg_logical_emit_message|pg_(try_)?advisory_.*)$'
    LOOP
        EXECUTE format('REVOKE EXECUTE ON FUNCTION %s FROM PUBLIC', function);
    END LOOP;
END $$;

REVOKE ALL ON DATABASE postgres, template1 FROM PUBLIC;
REVOKE CREATE ON SCHEMA public FROM PUBLIC;
GRANT CONNECT ON DATABASE postgres TO trawl_reader;

-- What is not named here stays closed, so a new table or column is. Configs may hold passwords and headers.
GRANT SELECT ON current_rows, page_latest, records, versions, annexes, document_texts TO trawl_reader;
GRANT SELECT (id, name) ON tenants TO trawl_reader;
GRANT SELECT (id, tenant_id, name, status, version, created_at, updated_at) ON websites TO trawl_reader;
GRANT SELECT (num, id, tenant_id, website_id, job_type, status, incomplete, pages, last_record, created_at, started_at, completed_at)
    ON jobs TO trawl_reader;
