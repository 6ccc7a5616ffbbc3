package ledger

import (
	"context"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// lostTx is a transaction whose connection has gone.
type lostTx struct {
	pgx.Tx
	closed *pgxpool.Pool
}

func (tx lostTx) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	return tx.closed.Query(ctx, sql, args...)
}

// Callers go through the tasks before they look at the error.
func TestTasksThatCouldNotBeReadAreNotReturnedAsNil(t *testing.T) {
	t.Parallel()
	pool, err := pgxpool.New(t.Context(), "host="+t.TempDir())
	require.NoError(t, err)
	pool.Close()
	c := newChange(&core{})
	c.tx = lostTx{closed: pool}
	tasks, err := c.tasks.get(t.Context(), []int64{1})
	require.Error(t, err)
	assert.Empty(t, tasks)
}
