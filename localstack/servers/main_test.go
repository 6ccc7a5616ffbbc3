package servers_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/servers"
	"github.com/trawl/trawl/localstack/test/servertest"
)

// roleVar makes the test binary play a command, so that tests can kill it or run it as another user.
const roleVar = "TRAWL_TEST_ROLE"

func TestMain(m *testing.M) {
	servers.KeepIfAsked()
	if role := os.Getenv(roleVar); role != "" {
		if err := play(role, os.Args[1]); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		return
	}
	servertest.Main(m)
}

// addresses is the line that a played command prints once its servers are up.
type addresses struct{ Database, Redis string }

func play(role, argument string) error {
	ctx := context.Background()
	switch role {
	case "ping-postgres":
		return pingPostgres(ctx, argument)
	case "ping-redis":
		return pingRedis(ctx, argument)
	case "start":
		postgres, err := servers.StartPostgres(ctx, argument)
		if err != nil {
			return err
		}
		cache, err := servers.StartRedis(ctx)
		if err != nil {
			return err
		}
		return errors.Join(hold(ctx, addresses{postgres.URL(), cache.URL()}), postgres.Stop(), cache.Stop())
	default:
		lease, err := servers.Join(ctx, servers.Options{DataDir: argument, Postgres: true, Redis: true})
		if err != nil {
			return err
		}
		return errors.Join(hold(ctx, addresses{lease.DatabaseURL, lease.RedisURL}), lease.Close())
	}
}

// hold announces servers that work, and waits for the end of standard input.
func hold(ctx context.Context, at addresses) error {
	if err := errors.Join(pingPostgres(ctx, at.Database), pingRedis(ctx, at.Redis)); err != nil {
		return err
	}
	if err := json.NewEncoder(os.Stdout).Encode(at); err != nil {
		return err
	}
	_, err := io.Copy(io.Discard, os.Stdin)
	return err
}

func pingPostgres(ctx context.Context, url string) error {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	return conn.Close(ctx)
}

func pingRedis(ctx context.Context, url string) error {
	options, err := redis.ParseURL(url)
	if err != nil {
		return err
	}
	options.MaxRetries, options.DialerRetries = -1, 1
	client := redis.NewClient(options)
	defer client.Close()
	return client.Ping(ctx).Err()
}

func player(t *testing.T, role, argument string) *exec.Cmd {
	self, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), self, argument)
	cmd.Env = append(os.Environ(), roleVar+"="+role, "GORACE=atexit_sleep_ms=0")
	return cmd
}

// as makes cmd run as another user, from a copy of the test binary that they can reach.
func as(t *testing.T, uid int, cmd *exec.Cmd) *exec.Cmd {
	if os.Geteuid() != 0 {
		t.Skip("only root can act as another user")
	}
	dir := servertest.TempDir(t)
	reachable := filepath.Join(dir, "player")
	require.NoError(t, exec.Command("cp", cmd.Path, reachable).Run())
	require.NoError(t, os.Chmod(reachable, 0o755))
	cmd.Path, cmd.Dir = reachable, dir
	cmd.Env = append(cmd.Env, "HOME="+dir, "TMPDIR=/tmp")
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(uid), Gid: uint32(uid)}}
	return cmd
}

// command is a played command whose servers are up.
type command struct {
	addresses
	cmd    *exec.Cmd
	stdin  io.Closer
	output *bufio.Reader
}

func launch(t *testing.T, cmd *exec.Cmd) *command {
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	cmd.Stderr = cmd.Stdout
	require.NoError(t, cmd.Start())
	c := &command{cmd: cmd, stdin: stdin, output: bufio.NewReader(stdout)}
	line, err := c.output.ReadBytes('\n')
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(line, &c.addresses), "%s", line)
	return c
}

// finish waits for the end of the command's output too, as the next program in a pipeline would.
func (c *command) finish(t *testing.T) {
	c.stdin.Close()
	rest, err := io.ReadAll(c.output)
	require.NoError(t, errors.Join(err, c.cmd.Wait()), "%s", rest)
}

func (c *command) kill(t *testing.T) {
	require.NoError(t, c.cmd.Process.Kill())
	require.Error(t, c.cmd.Wait())
}
