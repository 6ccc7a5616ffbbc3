package servers_test

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/trawl/trawl/localstack/servers"
	"github.com/trawl/trawl/localstack/test/servertest"
)

func TestCommandsShareOneStackUntilTheLastLeaves(t *testing.T) {
	t.Parallel()
	dir := servertest.TempDir(t)
	cmd := player(t, "join", dir)
	pipeOut, pipeIn, err := os.Pipe()
	require.NoError(t, err)
	defer pipeOut.Close()
	cmd.ExtraFiles = []*os.File{7: pipeIn}
	first := launch(t, cmd)
	pipeIn.Close()
	second := launch(t, player(t, "join", dir))
	require.Equal(t, first.addresses, second.addresses)
	save(t, first.Database)

	first.finish(t)
	_, err = io.ReadAll(pipeOut)
	require.NoError(t, err, "the keeper holds none of the first command's files")
	requireSaved(t, second.Database)
	require.NoError(t, pingRedis(t.Context(), second.Redis))

	second.finish(t)
	requireDown(t, second.addresses)
	socketDir, _ := socketDirs(t, second.addresses)
	require.NoDirExists(t, filepath.Dir(socketDir))
	require.NoFileExists(t, filepath.Join(dir, "postgres", "data", "postmaster.pid"))
}

func TestACopyOfAFolderInUseLeavesTheOriginalsServersAlone(t *testing.T) {
	t.Parallel()
	dir, copied := servertest.TempDir(t), filepath.Join(servertest.TempDir(t), "copy")
	original := join(t, dir)
	save(t, original.DatabaseURL)
	require.NoError(t, exec.Command("cp", "-a", dir, copied).Run())

	other := join(t, copied)
	require.NotEqual(t, original.DatabaseURL, other.DatabaseURL)
	requireSaved(t, other.DatabaseURL)
	require.NoError(t, other.Close())

	requireSaved(t, original.DatabaseURL)
	require.NoError(t, pingRedis(t.Context(), original.RedisURL))
	require.Equal(t, original.DatabaseURL, join(t, dir).DatabaseURL)
}

func TestServersStopWhenTheLastCommandIsKilled(t *testing.T) {
	t.Parallel()
	dir := servertest.TempDir(t)
	command := launch(t, player(t, "join", dir))
	save(t, command.Database)
	awaitEnd := watch(t, command.addresses)
	command.kill(t)
	awaitEnd()
	requireSaved(t, join(t, dir).DatabaseURL)
}

func TestCommitsSurviveAKill(t *testing.T) {
	t.Parallel()
	for victim, pid := range map[string]func(*testing.T, string) int{"keeper": keeperPID, "postgres": postmasterPID} {
		t.Run(victim, func(t *testing.T) {
			t.Parallel()
			dir := servertest.TempDir(t)
			lease := join(t, dir)
			at := addresses{lease.DatabaseURL, lease.RedisURL}
			save(t, at.Database)
			awaitEnd := watch(t, at)

			require.NoError(t, syscall.Kill(pid(t, dir), syscall.SIGKILL))
			<-lease.Done()
			requireSaved(t, join(t, dir).DatabaseURL)
			awaitEnd()
			socketDir, _ := socketDirs(t, at)
			require.NoDirExists(t, filepath.Dir(socketDir))
			if victim == "postgres" {
				require.ErrorContains(t, lease.Close(), "postgres ended (signal: killed)")
			}
		})
	}
}

func TestCommandsMayComeAndGoAtAnyMoment(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(servertest.TempDir(t), "new", "data")
	var group errgroup.Group
	for range 4 {
		group.Go(func() error {
			for range 4 {
				lease, err := servers.Join(t.Context(), servers.Options{DataDir: dir, Postgres: true})
				if err != nil {
					return err
				}
				if err := pingPostgres(t.Context(), lease.DatabaseURL); err != nil {
					return err
				}
				if err := lease.Close(); err != nil {
					return err
				}
			}
			return nil
		})
	}
	require.NoError(t, group.Wait())
}

func TestAnInterruptedFirstStartDoesNotBlockTheNext(t *testing.T) {
	t.Parallel()
	dir := servertest.TempDir(t)
	staged := func() []string {
		found, _ := filepath.Glob(filepath.Join(dir, "postgres", "initdb-*", "PG_VERSION"))
		return found
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	joined := make(chan error)
	go func() {
		_, err := servers.Join(ctx, servers.Options{DataDir: dir, Postgres: true})
		joined <- err
	}()
	require.Eventually(t, func() bool { return len(staged()) > 0 }, time.Minute, time.Millisecond)
	cancel()
	require.ErrorIs(t, <-joined, context.Canceled)

	// A keeper that is killed cannot clear up as that one did.
	leftover := filepath.Join(dir, "postgres", "initdb-1", "base")
	require.NoError(t, os.MkdirAll(leftover, 0o700))
	save(t, join(t, dir).DatabaseURL)
	require.NoDirExists(t, leftover)
}

func TestOnlyWantedServersStart(t *testing.T) {
	t.Parallel()
	dir := t.TempDir() // Closed to Postgres's user, which does not matter here.
	for _, wantRedis := range []bool{false, true} {
		lease, err := servers.Join(t.Context(), servers.Options{DataDir: dir, Redis: wantRedis})
		require.NoError(t, err)
		require.Empty(t, lease.DatabaseURL)
		require.Equal(t, wantRedis, lease.RedisURL != "")
		require.DirExists(t, lease.ArchiveDir)
		require.NoDirExists(t, filepath.Join(dir, "postgres"))
		require.NoError(t, lease.Close())
		require.NoError(t, lease.Close())
	}
}

func TestAnyPathWillDo(t *testing.T) {
	t.Parallel()
	relative := filepath.Join(`my "crawl's" $data, 100%`, strings.Repeat("long", 50), "é")
	cmd := player(t, "join", relative)
	cmd.Dir = servertest.TempDir(t)
	cmd.Env = append(cmd.Env, "PGPORT=1", "PGDATA=/absent", "PGUSER=other", "PGSSLMODE=require")
	launch(t, cmd).finish(t)
	require.FileExists(t, filepath.Join(cmd.Dir, relative, "trawl.json"))
}
