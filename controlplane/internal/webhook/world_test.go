package webhook

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/test/servertest"
	"github.com/trawl/trawl/localstack/test/servertest/frontiertest"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/netguard"
	"github.com/trawl/trawl/shared/outbox"
	"github.com/trawl/trawl/shared/secrets"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// world is a control plane that sends only when it is told to, and may reach 127.0.0.1.
type world struct {
	*Service
	t *testing.T
}

func newWorld(t *testing.T) world {
	t.Parallel()
	db := servertest.Pool(t)
	log := slog.New(slog.DiscardHandler)
	front := frontiertest.Server(t, db, log).Jobs
	policy, err := netguard.ParsePolicy([]string{"127.0.0.1"})
	require.NoError(t, err)
	return world{New(Config{DB: db, Frontier: front, Secrets: secrets.New(db, "a key that is long enough for any test"), Policy: policy, Log: log}), t}
}

// endpoint counts its requests.
type endpoint struct {
	url      string
	requests atomic.Int32
}

func serve(t *testing.T, reply http.HandlerFunc) *endpoint {
	e := &endpoint{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { e.requests.Add(1); reply(w, r) }))
	t.Cleanup(server.Close)
	e.url = server.URL
	return e
}

// answers gives each status in turn, and the last from then on.
func answers(statuses ...int) http.HandlerFunc {
	var turn atomic.Int32
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(statuses[min(int(turn.Add(1)), len(statuses))-1])
	}
}

func (w world) create(e *endpoint, events ...string) Webhook {
	hook, _, err := w.Create(w.t.Context(), Spec{Tenant: database.DefaultTenant, URL: e.url, Events: events})
	require.NoError(w.t, err)
	return hook
}

func (w world) exec(sql string, args ...any) {
	_, err := w.DB.Exec(w.t.Context(), sql, args...)
	require.NoError(w.t, err)
}

func (w world) raise(kind outbox.Type) {
	require.NoError(w.t, pgx.BeginFunc(w.t.Context(), w.DB, func(tx pgx.Tx) error {
		return outbox.Raise(w.t.Context(), tx, outbox.Event{Type: kind, Tenant: database.DefaultTenant})
	}))
}

// round makes the attempts that are due, and returns how long the sender meant to sleep.
func (w world) round() time.Duration {
	s := &sender{Service: w.Service, wake: database.NewBell()}
	sleep, err := s.round(w.t.Context())
	s.posts.Wait()
	require.NoError(w.t, err)
	return sleep
}

// retry makes the next attempts without their waits.
func (w world) retry() {
	w.exec(`UPDATE deliveries SET next_attempt_at = now() WHERE status = 'pending'`)
	w.round()
}

func (w world) deliveries(hook Webhook) []Delivery {
	found, err := w.Deliveries(w.t.Context(), hook, "", 0, 100)
	require.NoError(w.t, err)
	return found
}

func (w world) only(hook Webhook) Delivery {
	w.t.Helper()
	found := w.deliveries(hook)
	require.Len(w.t, found, 1)
	return found[0]
}
