package database_test

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/test/servertest"
	"github.com/trawl/trawl/shared/database"
)

func TestMain(m *testing.M) { servertest.Main(m) }

func TestProcessesThatStartTogetherMigrateOnce(t *testing.T) {
	t.Parallel()
	url := servertest.Database(t)
	var processes sync.WaitGroup
	for range 4 {
		processes.Go(func() {
			db, err := database.Open(t.Context(), url)
			if !assert.NoError(t, err) {
				return
			}
			defer db.Close()
			var runs, tenants int
			assert.NoError(t, db.QueryRow(t.Context(), `
				SELECT (SELECT count(*) FROM schema_versions WHERE version_id = 1), (SELECT count(*) FROM tenants WHERE id = $1)`,
				database.DefaultTenant).Scan(&runs, &tenants))
			assert.Equal(t, 1, runs)
			assert.Equal(t, 1, tenants)
		})
	}
	processes.Wait()
}

func TestADatabaseMigratedByANewerReleaseStillOpens(t *testing.T) {
	t.Parallel()
	url := servertest.Database(t)
	newer, err := database.Open(t.Context(), url)
	require.NoError(t, err)
	defer newer.Close()
	_, err = newer.Exec(t.Context(), `INSERT INTO schema_versions (version_id, is_applied) VALUES (9999, true)`)
	require.NoError(t, err)

	older, err := database.Open(t.Context(), url)
	require.NoError(t, err)
	older.Close()
}

func TestAMalformedURLIsNotQuoted(t *testing.T) {
	t.Parallel()
	_, err := database.Open(t.Context(), "postgres://user:hunter2@%zz")
	require.ErrorContains(t, err, "DATABASE_URL")
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestTextKeepsAllThatPostgresAccepts(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "café\uFFFD\n", database.Text("ca\x00fé\xff\n"))
}
