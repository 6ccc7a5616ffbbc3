package pool_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/fleet/internal/pool"
	"github.com/trawl/trawl/fleet/test/browsertest"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/localstack/test/servertest"
	"github.com/trawl/trawl/shared/weburl"
)

func TestMain(m *testing.M) { servertest.Main(m) }

const (
	// patience bounds a wait for what must happen; silence is a wait for what must not.
	patience = time.Minute
	silence  = 500 * time.Millisecond
)

// world is a database, a site and a machine's memory, for any number of pools.
type world struct {
	*testing.T
	db       *pgxpool.Pool
	redisURL string
	frontier *frontier.Frontier
	site     *httptest.Server
	// hanging counts the open requests for /hang.
	hanging       atomic.Int32
	percentMemory atomic.Int32

	mu    sync.Mutex
	lines []line
}

// line is what the tests read of a log line.
type line struct {
	Msg       string
	PID       int
	DriverPID int `json:"driver_pid"`
}

// tally shows how often it has been seen, by a cookie and by local storage.
const tally = `<body><script>
	localStorage.n = +(localStorage.n ?? 0) + 1;
	document.cookie = 'n=' + (+document.cookie.slice(2) + 1);
	document.body.append('cookie ' + document.cookie + ', storage n=' + localStorage.n);
</script>`

func newWorld(t *testing.T) *world {
	t.Parallel()
	db := servertest.Pool(t)
	w := &world{T: t, db: db, redisURL: servertest.Redis(t)}
	w.frontier = w.process()
	w.site = httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/hang" {
			w.hanging.Add(1)
			defer w.hanging.Add(-1)
			<-r.Context().Done()
		}
		out.Header().Set("Content-Type", "text/html")
		fmt.Fprint(out, tally)
	}))
	t.Cleanup(w.site.Close)
	return w
}

func (w *world) process() *frontier.Frontier {
	f, err := frontier.Open(w.Context(), w.db, w.redisURL, frontier.Worker, slog.New(slog.DiscardHandler))
	require.NoError(w, err)
	w.Cleanup(func() { f.Close() })
	return f
}

// pool returns the pool of a new process.
func (w *world) pool(config pool.Config) *pool.Pool {
	if config.Chromium.Executable == "" && config.Chromium.CDPURL == "" {
		config.Chromium = browsertest.Options()
	}
	if config.Limits.TabIdle == 0 {
		config.Limits.TabIdle = time.Hour
	}
	config.Settle, config.Root = w.process().SettleSeats, w
	config.Tabs, config.Log = config.MaxBrowsers*config.ContextsPerBrowser, slog.New(slog.NewJSONHandler(w, nil))
	p := pool.New(config)
	w.Cleanup(p.Close)
	return p
}

// Open makes the world the machine's /proc.
func (w *world) Open(name string) (fs.File, error) {
	info := fmt.Appendf(nil, "MemTotal: 100 kB\nMemAvailable: %d kB\n", 100-w.percentMemory.Load())
	return fstest.MapFS{"proc/meminfo": {Data: info}}.Open(name)
}

func (w *world) Write(text []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var l line
	assert.NoError(w, json.Unmarshal(text, &l))
	w.lines = append(w.lines, l)
	return w.Output().Write(text)
}

func (w *world) logged(message string) (lines []line) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, l := range w.lines {
		if l.Msg == message {
			lines = append(lines, l)
		}
	}
	return lines
}

func (w *world) started() []line { return w.logged("browser started") }

func (w *world) until(what string, holds func() bool) {
	w.Helper()
	require.Eventually(w, holds, patience, 20*time.Millisecond, what)
}

func (w *world) untilGone(browser line) {
	w.Helper()
	w.until("the browser and its driver are gone", func() bool {
		return !browsertest.Lives(browser.PID) && !browsertest.Lives(browser.DriverPID)
	})
}

func (w *world) untilInUse(browsers, contexts int) {
	w.Helper()
	w.until(fmt.Sprintf("%d browsers have %d contexts", browsers, contexts), func() bool {
		use, err := w.frontier.BrowserUse(w.Context())
		return err == nil && use == frontier.BrowserUse{Browsers: browsers, Contexts: contexts}
	})
}

// newJob returns the profile of a job whose user named the site, which the guard would refuse.
func newJob() render.Profile {
	return render.Profile{Job: uuid.New(), JavaScript: true, Named: func(context.Context, string) bool { return true }}
}

// open returns a tab that may go anywhere.
func (w *world) open(p *pool.Pool, profile render.Profile) render.Tab {
	w.Helper()
	return w.receive(w.ask(p, profile))
}

// ask gets in line for a tab.
func (w *world) ask(p *pool.Pool, profile render.Profile) <-chan render.Tab {
	granted := make(chan render.Tab, 1)
	var asking sync.WaitGroup
	asking.Go(func() {
		tab, err := p.Open(w.Context(), profile)
		if w.Context().Err() == nil {
			assert.NoError(w, err)
		}
		granted <- tab
	})
	w.Cleanup(asking.Wait)
	return granted
}

func (w *world) receive(granted <-chan render.Tab) (tab render.Tab) {
	w.Helper()
	select {
	case tab = <-granted:
	case <-time.After(patience):
	}
	require.NotNil(w, tab, "a tab is given")
	tab.Steer(anywhere{})
	return tab
}

func (w *world) stillWaits(granted <-chan render.Tab) {
	w.Helper()
	select {
	case <-granted:
		require.Fail(w, "a tab was given that should have been waited for")
	case <-time.After(silence):
	}
}

func (w *world) load(ctx context.Context, tab render.Tab, path string) error {
	u, err := weburl.Parse(w.site.URL + path)
	if err != nil {
		return err
	}
	return tab.Load(ctx, render.Visit{URL: u, Until: "load", Timeout: patience, SelectorWait: patience})
}

// hang starts a load that never ends, and returns once the site has its request.
func (w *world) hang(ctx context.Context, tab render.Tab) <-chan error {
	result, before := make(chan error, 1), w.hanging.Load()
	go func() { result <- w.load(ctx, tab, "/hang") }()
	w.until("the site is asked", func() bool { return w.hanging.Load() > before })
	return result
}

// seen loads the tally, and checks that this is the tab's nth time there.
func (w *world) seen(tab render.Tab, n int) {
	w.Helper()
	require.NoError(w, w.load(w.Context(), tab, "/"))
	view, err := tab.View(w.Context())
	require.NoError(w, err)
	require.Contains(w, string(view.HTML), fmt.Sprintf("cookie n=%d, storage n=%d", n, n))
}

// visit is a whole task.
func (w *world) visit(p *pool.Pool, profile render.Profile, n int) {
	w.Helper()
	tab := w.open(p, profile)
	defer tab.Close()
	w.seen(tab, n)
}

func (w *world) failure(err error) *render.Error {
	w.Helper()
	var failure *render.Error
	require.ErrorAs(w, err, &failure)
	return failure
}

type anywhere struct{}

func (anywhere) Depart(context.Context, weburl.URL) error              { return nil }
func (anywhere) Arrive(context.Context, render.Response) (bool, error) { return true, nil }
