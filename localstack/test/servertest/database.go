package servertest

import (
	"context"
	"crypto/rand"
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/servers"
	"github.com/trawl/trawl/shared/database"
)

var postgres = Shared(func(dir string) (string, func() error, error) {
	server, err := servers.StartThrowawayPostgres(context.Background(), dir)
	if err != nil {
		return "", nil, err
	}
	return server.URL(), server.Stop, nil
})

// Pool returns a pool on a new database that has Trawl's schema.
func Pool(t testing.TB) *pgxpool.Pool {
	t.Helper()
	db, err := database.Open(t.Context(), Database(t))
	require.NoError(t, err)
	t.Cleanup(db.Close)
	return db
}

// Database returns the URL of a new, empty database, which is dropped when the test ends.
func Database(t testing.TB) string {
	t.Helper()
	server := postgres(t)
	name := "test_" + strings.ToLower(rand.Text())
	execute(t, server, "CREATE DATABASE "+name)
	t.Cleanup(func() { execute(t, server, "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)") })

	address, err := url.Parse(server)
	require.NoError(t, err)
	address.Path = "/" + name
	return address.String()
}

func execute(t testing.TB, server, statement string) {
	t.Helper()
	ctx := context.WithoutCancel(t.Context()) // The test's context ends before its clean-up.
	conn, err := pgx.Connect(ctx, server)
	require.NoError(t, err)
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	require.NoError(t, err)
}
