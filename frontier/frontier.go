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

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"

	"github.com/trawl/trawl/frontier/internal/dispatch"
	"github.com/trawl/trawl/frontier/internal/ledger"
	"github.com/trawl/trawl/frontier/internal/permit"
	"github.com/trawl/trawl/frontier/internal/seen"
	"github.com/trawl/trawl/frontier/internal/signal"
	"github.com/trawl/trawl/shared/queue"
	"github.com/trawl/trawl/shared/spend"
)

// Frontier is one process's handle on the frontier.
type Frontier struct {
	*ledger.Ledger
	*permit.Issuer
	// Spend is the ledger of paid calls.
	Spend *spend.Ledger

	db      *pgxpool.Pool
	redis   *redis.Client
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
	return &Frontier{
		Ledger:  ledger.New(db, seen.New(client), session.ID, role),
		Issuer:  permit.NewIssuer(client),
		Spend:   spend.New(db),
		db:      db,
		redis:   client,
		session: session,
		log:     log,
	}, nil
}

// Dispatch publishes batches to q as they fall due, until ctx ends. A process runs it at most once.
func (f *Frontier) Dispatch(ctx context.Context, q queue.Queue) {
	dispatch.Run(ctx, f.Ledger, f.session, q, f.log)
}

// Watch returns a channel that is signalled after each change to a job, and a function that ends
// the watch.
func (f *Frontier) Watch(job int32) (changed <-chan struct{}, stop func()) {
	return f.session.Watch(job)
}

// WatchSchedules is Watch for what AnnounceSchedules tells of, in any process.
func (f *Frontier) WatchSchedules() (changed <-chan struct{}, stop func()) {
	return f.session.Watch(signal.Schedules)
}

// WatchSources is Watch for any change in what ClaimSources would return, but for a process's death.
func (f *Frontier) WatchSources() (changed <-chan struct{}, stop func()) {
	return f.session.Watch(signal.Sources)
}

// WebsiteDeleted is the reason to give for cancelling a deleted website's jobs.
const WebsiteDeleted = ledger.WebsiteDeleted

// Channel is the Postgres channel on which every change to a job is announced.
const Channel = signal.Channel

// AnnounceSchedules tells every process that a schedule has changed, if and when tx commits.
func AnnounceSchedules(ctx context.Context, tx pgx.Tx) error {
	_, err := tx.Exec(ctx, `SELECT pg_notify($1, $2)`, signal.Channel, signal.Rescheduled)
	return err
}

// Process returns the advisory lock that this process holds for as long as it lives.
func (f *Frontier) Process() int64 { return f.session.ID }

// DB returns the database.
func (f *Frontier) DB() *pgxpool.Pool { return f.db }

// Redis returns the process's one client, which neither retries nor waits long.
func (f *Frontier) Redis() *redis.Client { return f.redis }

// CheckRedis reports whether Redis answers.
func (f *Frontier) CheckRedis(ctx context.Context) error {
	return f.redis.Ping(ctx).Err()
}

// Close ends the process's presence. Any lease that it still holds is taken back.
func (f *Frontier) Close() error {
	f.session.Close()
	return f.redis.Close()
}
