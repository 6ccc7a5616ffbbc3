package servers_test

import (
	"context"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/servers"
)

func join(t *testing.T, dir string) *servers.Lease {
	lease, err := servers.Join(t.Context(), servers.Options{DataDir: dir, Postgres: true, Redis: true})
	require.NoError(t, err)
	t.Cleanup(func() { lease.Close() })
	return lease
}

func connect(t *testing.T, database string) *pgx.Conn {
	conn, err := pgx.Connect(t.Context(), database)
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close(context.Background()) })
	return conn
}

func query(t *testing.T, database, sql string) string {
	var value string
	require.NoError(t, connect(t, database).QueryRow(t.Context(), sql).Scan(&value))
	return value
}

func save(t *testing.T, database string) {
	_, err := connect(t, database).Exec(t.Context(), "CREATE TABLE notes AS SELECT 'kept' AS note")
	require.NoError(t, err)
}

func requireSaved(t *testing.T, database string) {
	require.Equal(t, "kept", query(t, database, "SELECT note FROM notes"))
}

// watch connects to both servers, and returns a function that waits for both to hang up and go.
func watch(t *testing.T, at addresses) (awaitEnd func()) {
	database := connect(t, at.Database)
	options, err := redis.ParseURL(at.Redis)
	require.NoError(t, err)
	cache, err := net.Dial(options.Network, options.Addr)
	require.NoError(t, err)
	return func() {
		defer cache.Close()
		_, err := database.WaitForNotification(t.Context())
		require.Error(t, err)
		_, _ = io.Copy(io.Discard, cache)
		requireDown(t, at)
	}
}

func requireDown(t *testing.T, at addresses) {
	require.Error(t, pingPostgres(t.Context(), at.Database))
	require.Error(t, pingRedis(t.Context(), at.Redis))
}

func postmasterPID(t *testing.T, dataDir string) int {
	text, err := os.ReadFile(filepath.Join(dataDir, "postgres", "data", "postmaster.pid"))
	require.NoError(t, err)
	pid, err := strconv.Atoi(strings.Fields(string(text))[0])
	require.NoError(t, err)
	return pid
}

func keeperPID(t *testing.T, dataDir string) int {
	pid := strconv.Itoa(postmasterPID(t, dataDir))
	var parent string
	if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err == nil {
		parent = strings.Fields(string(stat))[3]
	} else {
		out, err := exec.Command("ps", "-o", "ppid=", "-p", pid).Output()
		require.NoError(t, err)
		parent = strings.TrimSpace(string(out))
	}
	keeper, err := strconv.Atoi(parent)
	require.NoError(t, err)
	return keeper
}

func socketDirs(t *testing.T, at addresses) (postgres, cache string) {
	database, err := url.Parse(at.Database)
	require.NoError(t, err)
	redisURL, err := url.Parse(at.Redis)
	require.NoError(t, err)
	if redisURL.Scheme == "unix" {
		cache = filepath.Dir(redisURL.Path)
	}
	return database.Query().Get("host"), cache
}
