package logsocket_test

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/controlplane/internal/api"
	"github.com/trawl/trawl/controlplane/internal/launch"
	"github.com/trawl/trawl/controlplane/internal/logsocket"
	"github.com/trawl/trawl/controlplane/internal/store"
	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/localstack/test/servertest"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/database"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// The pool has one connection, and the log is far more than a socket's buffers hold.
func TestAClientThatReadsNothingHoldsUpNobodyAndLosesNothing(t *testing.T) {
	t.Parallel()
	const lines = 6000
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	wide, err := database.Open(ctx, servertest.Database(t))
	require.NoError(t, err)
	wide.Close()
	narrow := wide.Config()
	narrow.MaxConns = 1
	db, err := pgxpool.NewWithConfig(ctx, narrow)
	require.NoError(t, err)
	defer db.Close()
	log := slog.New(slog.DiscardHandler)
	front, err := frontier.Open(ctx, db, servertest.Redis(t), frontier.Server, log)
	require.NoError(t, err)
	defer front.Close()

	job, err := front.Create(ctx, frontier.NewJob{Tenant: database.DefaultTenant, Config: config.NewList(), Input: frontier.Input{End: frontier.InputContinues}})
	require.NoError(t, err)
	_, err = db.Exec(ctx, `WITH job AS (UPDATE jobs SET last_log = $1 RETURNING num)
		INSERT INTO logs (job, seq, level, message, context) SELECT num, seq, 'INFO', repeat('x', 4000), '{}' FROM job, generate_series($2::bigint + 1, $1::bigint) AS seq`,
		lines, job.LastLog)
	require.NoError(t, err)

	service := &api.JobService{Jobs: api.Jobs{Frontier: front.Jobs, Telemetry: front.Telemetry, Log: log, Store: store.New(db, nil),
		Launcher: &launch.Launcher{Websites: new(website.Store)}}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r = r.WithContext(auth.WithCaller(r.Context(), auth.Caller{Tenant: database.DefaultTenant}))
		logsocket.Serve(w, r, service, &trawlv1.StreamLogsRequest{Id: job.ID.String()})
	}))
	defer server.Close()
	var slow, quick *websocket.Conn
	for _, conn := range []**websocket.Conn{&slow, &quick} {
		*conn, _, err = websocket.Dial(ctx, server.URL, nil)
		require.NoError(t, err)
		defer func() { _ = (*conn).CloseNow() }()
	}

	readTo := func(conn *websocket.Conn, last, want int) {
		for last < want {
			var m struct{ Data struct{ ID int } }
			require.NoError(t, wsjson.Read(ctx, conn, &m))
			if m.Data.ID != 0 {
				last++
				assert.Equal(t, last, m.Data.ID)
			}
		}
	}
	readTo(quick, 0, lines)
	require.NoError(t, front.Warn(ctx, job.Num, "a new line"))
	readTo(quick, lines, lines+1)
	readTo(slow, 0, lines+1)
}
