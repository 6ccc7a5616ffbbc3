package ledger_test

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier/internal/ledger"
	"github.com/trawl/trawl/frontier/internal/seen"
	"github.com/trawl/trawl/frontier/internal/signal"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/localstack/test/servertest"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/fingerprint"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/telemetry"
	"github.com/trawl/trawl/shared/weburl"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// world is a database and a Redis of one test's own, with a server and a worker.
type world struct {
	*testing.T
	db             *pgxpool.Pool
	redis          *redis.Client
	server, worker *process
}

func newWorld(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	db := servertest.Pool(t)
	options, err := redis.ParseURL(servertest.Redis(t))
	require.NoError(t, err)
	w := &world{T: t, db: db, redis: redis.NewClient(options)}
	t.Cleanup(func() { w.redis.Close() })
	w.server, w.worker = w.start(ledger.Server), w.start(ledger.Worker)
	return w
}

type process struct {
	*ledger.Ledger
	session *signal.Session
}

func (w *world) start(role ledger.Role) *process {
	session, err := signal.Open(w.Context(), w.db.Config().ConnConfig, false, slog.New(slog.DiscardHandler))
	require.NoError(w, err)
	w.Cleanup(session.Close)
	return &process{ledger.New(w.db, seen.New(w.redis), telemetry.New(w.db, session.ID), session.ID, role), session}
}

// kill returns once Postgres has seen the process go.
func (w *world) kill(p *process) {
	p.session.Close()
	w.exec(`SELECT pg_advisory_xact_lock($1)`, p.session.ID)
}

func (w *world) exec(sql string, args ...any) {
	w.Helper()
	_, err := w.db.Exec(w.Context(), sql, args...)
	require.NoError(w, err)
}

func query[T any](w *world, sql string, args ...any) []T {
	w.Helper()
	rows, _ := w.db.Query(w.Context(), sql, args...)
	values, err := pgx.CollectRows(rows, pgx.RowTo[T])
	require.NoError(w, err)
	return values
}

// site is never requested: the tests play the worker's part themselves.
const site = "https://example.test"

// at reads a path as a URL on site.
func at(ref string) weburl.URL {
	if strings.HasPrefix(ref, "/") {
		ref = site + ref
	}
	return weburl.MustParse(ref)
}

func short(url string) string { return strings.TrimPrefix(url, site) }

func urls(refs ...string) (all []string) {
	for _, ref := range refs {
		all = append(all, at(ref).String())
	}
	return all
}

func spider(seeds ...string) ledger.NewJob {
	return unhurried(config.NewSpider(urls(seeds...)...), seeds)
}

func list(refs ...string) ledger.NewJob { return unhurried(config.NewList(), refs) }

func unhurried(c config.Job, refs []string) ledger.NewJob {
	c.Global.RateLimit.RequestsPerSecond = 0
	return ledger.NewJob{
		Tenant: database.DefaultTenant, Priority: 5, Config: c, Metadata: "{}",
		Input: ledger.Input{URLs: urls(refs...), End: ledger.InputComplete},
	}
}

func stored(links ...string) ledger.Result {
	r := ledger.Result{
		State: outcome.Stored, HTTPStatus: 200, Requests: 1,
		Response: &records.Response{ContentType: "text/html", FetchedAt: time.Now()}, CheckedAt: time.Now(),
		Items: []records.Item{{Title: "A page", Content: "Its text", Print: fingerprint.Print{Thin: true}}},
	}
	for _, link := range links {
		r.Found = append(r.Found, ledger.Link{Kind: ledger.KindPage, URL: at(link)})
	}
	return r
}

func redirected(to string, links ...string) ledger.Result {
	r := stored(links...)
	r.FinalURL = at(to)
	return r
}

func failed(status int) ledger.Result {
	return ledger.Result{
		State: outcome.Failed, Reason: outcome.HTTPStatus(status), Detail: "the site said no",
		HTTPStatus: status, Retry: status >= 500, Requests: 1,
	}
}

func givenBack() ledger.Result { return ledger.Result{State: outcome.Open} }

func escalated(reason outcome.Reason) ledger.Result {
	return ledger.Result{State: outcome.Open, Escalate: reason, Detail: "it needs a browser", Requests: 1}
}

func browserLost() ledger.Result {
	return ledger.Result{State: outcome.Open, Lost: true, Detail: "the page crashed"}
}

func by(method string, spec ledger.NewJob) ledger.NewJob {
	spec.Config.Method = method
	return spec
}
