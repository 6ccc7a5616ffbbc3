// Package frontiertest gives a test a frontier on real servers.
package frontiertest

import (
	"log/slog"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/localstack/test/servertest"
)

// Server returns a control plane's frontier on db and a new Redis. It is closed when the test ends.
func Server(t testing.TB, db *pgxpool.Pool, log *slog.Logger) *frontier.Frontier {
	t.Helper()
	front, err := frontier.Open(t.Context(), db, servertest.Redis(t), frontier.Server, log)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, front.Close()) })
	return front
}
