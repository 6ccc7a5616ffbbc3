package pg_test

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/localstack/test/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

func TestAPinnedQueryIsPlannedOnceAndLeavesItsConnectionAsItWas(t *testing.T) {
	t.Parallel()
	ctx, db := t.Context(), servertest.Pool(t)
	const lookUp = `SELECT name FROM tenants WHERE name = $1`
	for range 3 {
		names, err := pg.Collect(ctx, pg.Pinned(db), pgx.RowTo[string], lookUp, "default")
		require.NoError(t, err)
		assert.Equal(t, []string{"default"}, names)
	}
	_, err := pg.Value[string](ctx, pg.Pinned(db), lookUp, "nobody")
	require.ErrorIs(t, err, pgx.ErrNoRows)
	for _, broken := range []string{`SELECT no_such_column`, `SELECT 1 / n FROM generate_series(1, 0, -1) n`} {
		_, err = pg.Collect(ctx, pg.Pinned(db), pgx.RowTo[int], broken)
		require.Error(t, err, broken)
		_, err = pg.Value[int](ctx, pg.Pinned(db), broken)
		require.Error(t, err, broken)
	}
	require.Zero(t, db.Stat().AcquiredConns())

	var generic, custom int
	for _, conn := range db.AcquireAllIdle(ctx) {
		var g, c int
		var seqScans string
		err := conn.QueryRow(ctx, `
			SELECT coalesce(sum(generic_plans), 0), coalesce(sum(custom_plans), 0), current_setting('enable_seqscan')
			FROM pg_prepared_statements WHERE statement = $1`, lookUp).Scan(&g, &c, &seqScans)
		conn.Release()
		require.NoError(t, err)
		assert.Equal(t, "on", seqScans)
		generic, custom = generic+g, custom+c
	}
	assert.Equal(t, 4, generic)
	assert.Zero(t, custom)
}
