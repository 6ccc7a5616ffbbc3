// Package frontier decides which URL goes next, and keeps what became of each.
//
// The control plane creates and steers jobs through it, and runs its dispatcher. Workers claim
// batches from it, take a permit before each request, and commit results. Postgres holds the truth;
// Redis holds each host's limits and a cache of links already seen.
package frontier

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"

	"github.com/trawl/trawl/frontier/internal/dispatch"
	"github.com/trawl/trawl/frontier/internal/hosts"
	"github.com/trawl/trawl/frontier/internal/ledger"
	"github.com/trawl/trawl/frontier/internal/permit"
	"github.com/trawl/trawl/frontier/internal/seen"
	"github.com/trawl/trawl/frontier/internal/signal"
	"github.com/trawl/trawl/shared/queue"
	"github.com/trawl/trawl/shared/redisclient"
	"github.com/trawl/trawl/shared/telemetry"
)

// Frontier is one process's connection to the frontier. Only the wiring holds it, and gives the
// control plane Jobs and the workers Work.
type Frontier struct {
	*Jobs
	*Work
	ledger.Leasing
	// Telemetry and Redis are the whole process's. The client neither retries nor waits long.
	Telemetry *telemetry.Telemetry
	Redis     redisclient.Client

	session *signal.Session
	log     *slog.Logger
}

// Open connects a process in the given role to the frontier in db and the Redis at redisURL.
func Open(ctx context.Context, db *pgxpool.Pool, redisURL string, role Role, log *slog.Logger) (*Frontier, error) {
	options, err := redis.ParseURL(redisURL)
	if err != nil {
		// The parser's error may quote the password.
		return nil, errors.New("REDIS_URL is not a Redis URL like redis://host:6379/0")
	}
	// A permit's script must not run twice, and nothing waits long for Redis.
	options.MaxRetries, options.DialerRetries = -1, 1
	options.DialTimeout, options.ContextTimeoutEnabled = 2*time.Second, true
	client := redis.NewClient(options)
	if err := client.Ping(ctx).Err(); err != nil {
		return nil, errors.Join(fmt.Errorf("connect to Redis: %w", err), client.Close())
	}
	session, err := signal.Open(ctx, role.SessionConfig(db), role != Worker, log)
	if err != nil {
		return nil, errors.Join(err, client.Close())
	}
	t, permits := telemetry.New(db, session.ID), permit.NewIssuer(client)
	l := ledger.New(db, seen.New(client), t, session.ID, role)
	return &Frontier{
		Jobs:      &Jobs{Control: l.Control, RestList: hosts.RestList{DB: db}, permits: permits, db: db, session: session},
		Work:      &Work{Work: l.Work, Issuer: permits, JobCache: hosts.JobCache{DB: db}, db: db, redis: client, session: session},
		Telemetry: t, Redis: client, Leasing: l.Leasing, session: session, log: log,
	}, nil
}

// Dispatch publishes batches to q as they fall due, until ctx ends. A process runs it at most once.
func (f *Frontier) Dispatch(ctx context.Context, q queue.Queue) {
	dispatch.Run(ctx, f.Leasing, f.Telemetry, f.session, q, f.log)
}

// Close ends the process's presence. Any lease that it still holds is taken back.
func (f *Frontier) Close() error {
	f.session.Close()
	return f.Redis.Close()
}
