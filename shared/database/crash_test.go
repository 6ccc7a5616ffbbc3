package database_test

import (
	"os"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/test/servertest"
	"github.com/trawl/trawl/shared/database"
)

func TestADatabaseWhoseFirstSessionCrashedCanBeUpgraded(t *testing.T) {
	t.Parallel()
	url := servertest.Database(t)
	pool, err := pgxpool.New(t.Context(), url)
	require.NoError(t, err)
	defer pool.Close()
	earlier, err := goose.NewProvider(goose.DialectPostgres, stdlib.OpenDBFromPool(pool), os.DirFS("migrations"), goose.WithTableName("schema_versions"))
	require.NoError(t, err)
	defer earlier.Close()
	_, err = earlier.UpTo(t.Context(), 15)
	require.NoError(t, err)
	_, err = pool.Exec(t.Context(), `SELECT setval(pg_get_serial_sequence('schema_versions', 'id'), 1)`) // as recovery leaves it
	require.NoError(t, err)

	db, err := database.Open(t.Context(), url)
	require.NoError(t, err)
	db.Close()
	pending, err := earlier.HasPending(t.Context())
	require.NoError(t, err)
	require.False(t, pending)
}
