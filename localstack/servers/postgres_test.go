package servers_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/servers"
	"github.com/trawl/trawl/localstack/test/servertest"
)

func TestChildrenEndWhenTheirParentIsKilled(t *testing.T) {
	t.Parallel()
	dir := servertest.TempDir(t)
	parent := launch(t, player(t, "start", dir))
	save(t, parent.Database)
	awaitEnd := watch(t, parent.addresses)
	parent.kill(t)
	awaitEnd()

	postgresSockets, redisSockets := socketDirs(t, parent.addresses)
	defer os.RemoveAll(postgresSockets)
	defer os.RemoveAll(redisSockets)
	next := launch(t, player(t, "start", dir))
	requireSaved(t, next.Database)
	next.finish(t)
}

func TestOneDatabaseThroughItsRestarts(t *testing.T) {
	t.Parallel()
	dir := servertest.TempDir(t)
	data := filepath.Join(dir, "data")
	start := func(t *testing.T) string {
		server, err := servers.StartPostgres(t.Context(), dir)
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, server.Stop()) })
		return server.URL()
	}

	t.Run("commits are durable", func(t *testing.T) {
		database := start(t)
		for _, setting := range []string{"fsync", "synchronous_commit", "full_page_writes"} {
			require.Equal(t, "on", query(t, database, "SHOW "+setting), setting)
		}
		require.Equal(t, "UTF8", query(t, database, "SHOW server_encoding"))
		save(t, database)
	})
	t.Run("a pid file is stale even if its id is in use again", func(t *testing.T) {
		text := fmt.Sprintf("1\n%s\n0\n5432\n/tmp/trawl-1\n\n\nready\n", data)
		require.NoError(t, os.WriteFile(filepath.Join(data, "postmaster.pid"), []byte(text), 0o600))
		requireSaved(t, start(t))
	})
	t.Run("a failure to start shows the log", func(t *testing.T) {
		require.NoError(t, os.WriteFile(filepath.Join(data, "postgresql.auto.conf"), []byte("nonsense = 1\n"), 0o600))
		_, err := servers.StartPostgres(t.Context(), dir)
		require.ErrorContains(t, err, `unrecognized configuration parameter "nonsense"`)
	})
}

func fakePostgres(t *testing.T, version string) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	for _, program := range []string{"postgres", "initdb"} {
		script := "#!/bin/sh\necho 'postgres (PostgreSQL) " + version + "'\n"
		require.NoError(t, os.WriteFile(filepath.Join(dir, program), []byte(script), 0o700))
	}
	return dir
}

func TestFindPostgresPassesOverWhatIsTooOld(t *testing.T) {
	old, current := fakePostgres(t, "9.6.24"), fakePostgres(t, "18beta1")
	t.Setenv("TRAWL_POSTGRES_BIN", "")
	t.Setenv("PATH", strings.Join([]string{t.TempDir(), old, current}, ":"))
	found, err := servers.Inspect(servertest.TempDir(t))
	require.NoError(t, err)
	require.Equal(t, current, found.PostgresBin)
}

func TestAWrongPostgresVariableIsNotPassedOver(t *testing.T) {
	t.Setenv("TRAWL_POSTGRES_BIN", t.TempDir())
	_, err := servers.Inspect(servertest.TempDir(t))
	require.ErrorContains(t, err, "TRAWL_POSTGRES_BIN=")
	require.ErrorContains(t, err, " postgresql")
}

func BenchmarkJoinAndClose(b *testing.B) {
	reused := servertest.TempDir(b)
	visit := func(b *testing.B, dir string) {
		lease, err := servers.Join(b.Context(), servers.Options{DataDir: dir, Postgres: true, Redis: true})
		require.NoError(b, err)
		require.NoError(b, lease.Close())
	}
	visit(b, reused)
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			visit(b, servertest.TempDir(b))
		}
	})
	b.Run("warm", func(b *testing.B) {
		for b.Loop() {
			visit(b, reused)
		}
	})
}
