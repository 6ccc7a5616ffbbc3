package e2e

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/servers"
	"github.com/trawl/trawl/localstack/test/servertest"
	"github.com/trawl/trawl/shared/database"
)

// chaos is a split stack that reaches each of its services through something that can fail.
type chaos struct {
	stack
	ctx context.Context
	dir string
	// db goes straight to Postgres.
	db *pgxpool.Pool

	// workers are by name, which is their sessions' application_name in Postgres.
	workers     map[string]*post
	pastServers []*process

	toPostgres, toRedis, toQueue, toArchive *cable
	queue                                   *faultyQueue
	archive                                 *faultyArchive
	cutReplies                              lever
	// sink is the database that the website feeds.
	sink *usersDatabase

	// targets has a lock for each fault's target.
	targets sync.Map
	// calm is closed after the last fault. Until then the sites let no job end.
	calm chan struct{}
}

// post is a worker's place, and the processes that have had it.
type post struct {
	role    string
	holders []*process
}

func (p *post) newest() *process { return p.holders[len(p.holders)-1] }

func startChaos(t *testing.T) *chaos {
	require.NotEmpty(t, servers.FindRedis(), "this test needs redis-server; `make chaos` installs it")
	c := &chaos{
		stack: stack{bin: binary(t)}, ctx: t.Context(), dir: servertest.TempDir(t), calm: make(chan struct{}),
		workers: map[string]*post{"function 1": {role: "function"}, "function 2": {role: "function"}, "fleet": {role: "fleet"}},
		queue:   startFaultyQueue(t), archive: startFaultyArchive(t), sink: newUsersDatabase(t),
	}
	c.toQueue = newCable(t, "tcp", "127.0.0.1:0", c.queue.server.Addr)
	c.toArchive = newCable(t, "tcp", "127.0.0.1:0", c.archive.server.Listener.Addr().String())
	t.Cleanup(func() {
		for _, p := range c.workers {
			c.functions = append(c.functions, p.holders...)
		}
		if assert.NoError(t, c.stop()); t.Failed() {
			t.Log(c.pastServers, c.server, c.functions)
		}
	})
	require.NoError(t, c.startServices(c.dir, c.toQueue.address(), c.toArchive.address()))
	c.toPostgres = newCable(t, "unix", filepath.Join(c.dir, postgresSocketName), postgresSocket(c.postgres))
	c.toRedis = newCable(t, "unix", filepath.Join(c.dir, "redis"), redisSocket(c.redis))
	c.env = append(c.env, "DATABASE_URL=postgres://trawl@/postgres?sslmode=disable&port=5432&host="+url.QueryEscape(c.dir),
		"REDIS_URL=unix://"+c.toRedis.address())

	migrated, err := database.Open(c.ctx, c.postgres.URL())
	require.NoError(t, err)
	_, err = migrated.Exec(c.ctx, fullDisk)
	migrated.Close()
	require.NoError(t, err)
	config := must(pgxpool.ParseConfig(c.postgres.URL()))
	config.ConnConfig.DialFunc = func(context.Context, string, string) (net.Conn, error) { return c.toPostgres.dial() }
	config.ShouldPing = func(context.Context, pgxpool.ShouldPingParams) bool { return true }
	c.db = must(pgxpool.NewWithConfig(c.ctx, config))
	t.Cleanup(c.db.Close)

	require.NoError(t, c.startServer())
	for name := range c.workers {
		require.NoError(t, c.startNamed(name))
	}
	return c
}

const postgresSocketName = ".s.PGSQL.5432"

func postgresSocket(p *servers.Postgres) string {
	return filepath.Join(must(url.Parse(p.URL())).Query().Get("host"), postgresSocketName)
}

func redisSocket(r *servers.Redis) string { return must(redis.ParseURL(r.URL())).Addr }

func (c *chaos) startNamed(name string) error {
	p := c.workers[name]
	return c.startWorker(p.role, &p.holders, "PGAPPNAME="+name)
}

// stormy reports whether faults may yet come.
func (c *chaos) stormy() bool {
	select {
	case <-c.calm:
		return false
	default:
		return true
	}
}

// hold keeps other faults off a target until release is called.
func (c *chaos) hold(target string) (release func()) {
	turn, _ := c.targets.LoadOrStore(target, new(sync.Mutex))
	turn.(*sync.Mutex).Lock()
	return turn.(*sync.Mutex).Unlock
}

// liveAPI waits for a control plane that was killed to be replaced.
func (c *chaos) liveAPI() api {
	defer c.hold("control plane")()
	return c.api
}

// supervise starts a process until it comes up, since it refuses to while a service is down.
func (c *chaos) supervise(start func() error) (err error) {
	gaveUp := c.until("a process to start", func() bool {
		if err = start(); err != nil {
			time.Sleep(500 * time.Millisecond)
		}
		return err == nil
	})
	return errors.Join(gaveUp, err)
}

// assertAllAlive checks that no process has ended but those that were killed.
func (c *chaos) assertAllAlive(t *testing.T) {
	last := []*process{c.server}
	for _, p := range c.workers {
		last = append(last, p.newest())
	}
	for _, p := range last {
		select {
		case <-p.exited:
			assert.Fail(t, "a process ended by itself", "trawl %s: %s", p.cmd.Args[1], p.cmd.ProcessState)
		default:
		}
	}
}

// until is [until] for a goroutine that is not the test's.
func (c *chaos) until(what string, holds func() bool) error {
	for giveUp := time.Now().Add(patience); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(giveUp) {
			return fmt.Errorf("gave up waiting for %s", what)
		}
	}
	return nil
}

// number waits out a restart of Postgres for a query's answer. It is -1 if there never is one.
func (c *chaos) number(query string, args ...any) (n int) {
	if c.until("Postgres", func() bool { return c.db.QueryRow(c.ctx, query, args...).Scan(&n) == nil }) != nil {
		return -1
	}
	return n
}
