package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/test/servertest"
)

// What a release's statements count on, which must stay; and what they must satisfy, which must not grow.
// Each row is a table, if the fact is about one, and the fact.
const (
	schemaOffers = `
		SELECT table_name::text, format('column %s %s', column_name, udt_name) FROM information_schema.columns WHERE table_schema = 'public'
		UNION ALL SELECT table_name, format('column %s may be null', column_name) FROM information_schema.columns
			WHERE table_schema = 'public' AND is_nullable = 'YES'
		UNION ALL SELECT table_name, format('column %s has a default', column_name) FROM information_schema.columns
			WHERE table_schema = 'public' AND column_default IS NOT NULL
		UNION ALL SELECT tablename, 'unique ' || split_part(indexdef, ' USING ', 2) FROM pg_indexes
			WHERE schemaname = 'public' AND indexdef LIKE 'CREATE UNIQUE%'
		UNION ALL SELECT '', format('function %s %s', oid::regprocedure, prorettype::regtype) FROM pg_proc WHERE pronamespace = 'public'::regnamespace`
	schemaDemands = `
		SELECT table_name::text, format('column %s needs a value', column_name) FROM information_schema.columns
		WHERE table_schema = 'public' AND is_nullable = 'NO' AND column_default IS NULL AND is_identity = 'NO' AND is_generated = 'NEVER'`
)

type schemaFact struct{ Table, Fact string }

// notNeeded holds what the last release has and runs without. It names this index only to explain a violation.
var notNeeded = []schemaFact{{"websites", "unique btree (tenant_id, base_key) WHERE (status <> 'deleted'::text)"}}

func TestTheSchemaKeepsWhatTheLastReleaseRunsOn(t *testing.T) {
	t.Parallel()
	facts := func(db *pgxpool.Pool, query string) []schemaFact {
		rows, _ := db.Query(t.Context(), query)
		return must(pgx.CollectRows(rows, pgx.RowToStructByPos[schemaFact]))
	}
	released, today := releasedSchema(t), servertest.Pool(t)
	offered, demanded := facts(released, schemaOffers), facts(released, schemaDemands)
	require.NotEmpty(t, offered)

	kept := append(facts(today, schemaOffers), notNeeded...)
	for _, fact := range offered {
		assert.True(t, slices.Contains(kept, fact), "a migration took away what the last release uses: %v", fact)
	}
	for _, fact := range facts(today, schemaDemands) {
		if slices.ContainsFunc(offered, func(old schemaFact) bool { return old.Table == fact.Table }) {
			assert.True(t, slices.Contains(demanded, fact), "the last release could not insert a row: %v", fact)
		}
	}
}

// releasedSchema returns a database that has had only the last release's migrations.
func releasedSchema(t *testing.T) *pgxpool.Pool {
	db := must(pgxpool.New(t.Context(), servertest.Database(t)))
	t.Cleanup(db.Close)
	migrator := must(goose.NewProvider(goose.DialectPostgres, stdlib.OpenDBFromPool(db), os.DirFS(migrationsDir), goose.WithTableName("schema_versions")))
	defer migrator.Close()
	for range strings.Lines(string(must(os.ReadFile(inRelease("migrations.sha256"))))) {
		must(migrator.UpByOne(t.Context()))
	}
	return db
}
