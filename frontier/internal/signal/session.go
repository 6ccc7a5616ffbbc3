// Package signal keeps one Postgres connection for each process, which does two things: it shows
// other processes that this one is alive, and it hears when a job has changed.
package signal

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/trawl/trawl/shared/pause"
)

// Channel is where changes are announced. The payload is from Changed, or is one of those below.
const Channel = "trawl"

// Claimed and FleetClaimed announce that a function or the fleet took a batch, which leaves room in
// its queue for another.
const (
	Claimed      = "claimed"
	FleetClaimed = "fleet claimed"
)

// Rescheduled announces a change to a schedule.
const Rescheduled = "rescheduled"

// SourcesChanged announces that a job's source is to be read, or no longer.
const SourcesChanged = "sources"

// Schedules and Sources stand in Watch for all of their kind. No job has these numbers.
const (
	Schedules int32 = 0
	Sources   int32 = -1
)

var standIns = map[string]int32{Rescheduled: Schedules, SourcesChanged: Sources}

// Standing is what decides a job's turn.
type Standing struct {
	Priority int
	Tenant   string
}

// Changed returns the announcement of a change to a job.
func Changed(job int32, standing Standing) string {
	return fmt.Sprintf("%d %d %s", job, standing.Priority, standing.Tenant)
}

const (
	// quiet is how long the connection may be silent before it is tested.
	quiet     = 30 * time.Second
	reconnect = 250 * time.Millisecond
)

// Session is a process's presence in Postgres.
type Session struct {
	// ID names the process. While it lives it holds this advisory lock in shared mode, so that
	// pg_try_advisory_xact_lock(ID) succeeds only once it is gone, however it went.
	ID int64

	config *pgx.ConnConfig
	listen bool
	log    *slog.Logger
	stop   context.CancelFunc
	done   chan struct{}

	conn atomic.Pointer[pgconn.PgConn]
	// confirmedAt is when the lock was last seen held. confirming keeps two tries of the lock apart,
	// since one that succeeds makes the other fail.
	confirmedAt time.Time
	confirming  sync.Mutex

	mu       sync.Mutex
	watchers map[int32]map[chan struct{}]bool
	news     News
	hasNews  chan struct{}
}

// Open starts a session, which reconnects until it is closed. Without listen it hears nothing.
func Open(ctx context.Context, config *pgx.ConnConfig, listen bool, log *slog.Logger) (*Session, error) {
	s := &Session{
		ID:       1 + rand.Int64N(math.MaxInt64),
		config:   config,
		listen:   listen,
		log:      log,
		done:     make(chan struct{}),
		watchers: map[int32]map[chan struct{}]bool{},
		hasNews:  make(chan struct{}, 1),
	}
	conn, err := s.connect(ctx)
	if err != nil {
		return nil, fmt.Errorf("open a session in Postgres: %w", err)
	}
	ctx, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	go s.run(ctx, conn)
	return s, nil
}

// Close ends the session. Leases that the process still holds are then taken back.
func (s *Session) Close() {
	s.stop()
	<-s.done
}

func (s *Session) connect(ctx context.Context) (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(ctx, s.config)
	if err != nil {
		return nil, err
	}
	setup := fmt.Sprintf("SELECT pg_advisory_lock_shared(%d);", s.ID)
	if s.listen {
		setup += "LISTEN " + Channel
	}
	if _, err := conn.Exec(ctx, setup); err != nil {
		_ = conn.Close(ctx)
		return nil, err
	}
	s.conn.Store(conn.PgConn())
	s.missed()
	return conn, nil
}

func (s *Session) run(ctx context.Context, conn *pgx.Conn) {
	defer close(s.done)
	for {
		err := s.hear(ctx, conn)
		_ = conn.Close(ctx)
		if ctx.Err() != nil {
			return
		}
		s.log.Warn("lost the connection to Postgres; reconnecting", "error", err)
		for err != nil {
			if pause.For(ctx, reconnect) != nil {
				return
			}
			conn, err = s.connect(ctx)
		}
	}
}

// hear passes announcements on until the connection fails.
func (s *Session) hear(ctx context.Context, conn *pgx.Conn) error {
	for {
		wait, cancel := context.WithTimeout(ctx, quiet)
		note, err := conn.WaitForNotification(wait)
		timedOut := wait.Err() != nil && ctx.Err() == nil
		cancel()
		switch {
		case err == nil:
			s.deliver(note.Payload)
		case timedOut:
			ping, cancel := context.WithTimeout(ctx, quiet)
			err = conn.Ping(ping)
			cancel()
		}
		if err != nil {
			return err
		}
	}
}
