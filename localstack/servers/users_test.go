package servers_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/test/servertest"
)

const (
	nobody   = 65534
	nameless = 54321 // It has no entry in /etc/passwd.
)

func requireRefused(t *testing.T, cmd *exec.Cmd, reason string) {
	out, err := cmd.CombinedOutput()
	require.Error(t, err)
	require.Regexp(t, reason, string(out))
}

func folderOf(t *testing.T, uid int) string {
	if os.Geteuid() != 0 {
		t.Skip("only root can act as another user")
	}
	dir := servertest.TempDir(t)
	require.NoError(t, os.Chown(dir, uid, uid))
	return dir
}

func TestOnlyRootConnectsToRootsServers(t *testing.T) {
	t.Parallel()
	dir := folderOf(t, 0)
	lease := join(t, dir)
	require.Empty(t, query(t, lease.DatabaseURL, "SHOW listen_addresses"))
	requireRefused(t, as(t, nameless, player(t, "ping-postgres", lease.DatabaseURL)), "permission denied")
	if _, socketDir := socketDirs(t, addresses{lease.DatabaseURL, lease.RedisURL}); socketDir != "" {
		requireRefused(t, as(t, nameless, player(t, "ping-redis", lease.RedisURL)), "permission denied")
	}
	requireRefused(t, as(t, nameless, player(t, "join", dir)), "permission denied")

	data, err := os.Stat(filepath.Join(dir, "postgres", "data"))
	require.NoError(t, err)
	borrowed := int(data.Sys().(*syscall.Stat_t).Uid)
	requireRefused(t, as(t, borrowed, player(t, "ping-postgres", lease.DatabaseURL)), "Peer authentication failed")

	archive, err := os.Stat(lease.ArchiveDir)
	require.NoError(t, err)
	require.EqualValues(t, 0o700, archive.Mode().Perm())
}

func TestOnlyTheOwnerConnectsToAUsersServers(t *testing.T) {
	t.Parallel()
	dir := folderOf(t, nobody)
	owner := launch(t, as(t, nobody, player(t, "join", dir)))
	requireRefused(t, as(t, nameless, player(t, "ping-postgres", owner.Database)), "permission denied")
	requireRefused(t, player(t, "join", dir), "belongs to user id 65534")
	owner.finish(t)
}

func TestAUserWithNoNameIsServedOrToldWhyNot(t *testing.T) {
	t.Parallel()
	out, err := as(t, nameless, player(t, "join", folderOf(t, nameless))).CombinedOutput()
	if err != nil { // User namespaces are switched off here.
		require.Contains(t, string(out), "user id 54321 has no entry in /etc/passwd")
		return
	}
	require.Contains(t, string(out), "postgres://")
}

func TestAnUnwritableFolderIsRefused(t *testing.T) {
	t.Parallel()
	dir := servertest.TempDir(t)
	require.NoError(t, os.Chmod(dir, 0o555))
	for _, data := range []string{dir, filepath.Join(dir, "data")} {
		cmd := player(t, "join", data)
		if os.Geteuid() == 0 {
			cmd = as(t, nobody, cmd)
		}
		requireRefused(t, cmd, "not writable.*--data")
	}
}

func TestRootsClosedFolderIsRefusedAndLeftClosed(t *testing.T) {
	t.Parallel()
	closed := folderOf(t, 0)
	require.NoError(t, os.Mkdir(filepath.Join(closed, "open"), 0o755))
	require.NoError(t, os.Chmod(closed, 0o700))
	data := filepath.Join(closed, "open", "data")
	requireRefused(t, player(t, "join", data), "may not enter .*"+filepath.Base(closed)+"; .*--data")

	require.NoDirExists(t, data)
	info, err := os.Stat(closed)
	require.NoError(t, err)
	require.EqualValues(t, 0o700, info.Mode().Perm())
}
