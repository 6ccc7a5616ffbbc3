package tab

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/fleet/internal/chromium"
	"github.com/trawl/trawl/fleet/test/browsertest"
	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

func TestARestedTabRunsNothingOfItsLastPage(t *testing.T) {
	t.Parallel()
	s := newSite(t, map[string]string{
		"/first":  `<script>fetch("/poll").finally(() => location = "/away"); onbeforeunload = e => e.preventDefault()</script>`,
		"/second": "<h1>second</h1>",
	})
	polling, ended := make(chan struct{}), make(chan struct{})
	s.HandleFunc("/poll", func(w http.ResponseWriter, r *http.Request) {
		close(polling)
		hang(w, r)
		close(ended)
	})
	tab, first := open(t)
	require.NoError(t, tab.Load(t.Context(), s.visit("/first")))
	<-polling
	require.True(t, tab.Rest())
	<-ended

	second := &pilot{}
	tab.Steer(second)
	require.NoError(t, tab.Load(t.Context(), s.visit("/second")))
	assert.Equal(t, "second", heading(t, tab))
	assert.Equal(t, []string{"/first"}, first.departures)
	assert.Equal(t, []string{"/second"}, second.departures)
	assert.Empty(t, s.asked("/away"))
}

func TestCancellingEndsANavigationAndSpoilsTheTab(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := newSite(t, nil)
	s.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		cancel()
		hang(w, r)
	})
	tab, _ := open(t)
	require.ErrorIs(t, tab.Load(ctx, s.visit("/")), context.Canceled)
	assert.False(t, tab.Rest())
	require.NoError(t, tab.Close())
}

func TestLosingATabEndsThePilotsWait(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	tab, p := open(t)
	p.depart = func(ctx context.Context, _ weburl.URL) error {
		tab.Lose(render.Evicted)
		<-ctx.Done()
		return ctx.Err()
	}
	assert.Equal(t, render.Evicted, requireFailure(t, tab.Load(t.Context(), s.visit("/")), outcome.BrowserCrashed).Loss)
	_, err := tab.View(t.Context())
	assert.Equal(t, render.Evicted, requireFailure(t, err, outcome.BrowserCrashed).Loss)
	assert.False(t, tab.Rest())
}

func TestAFrozenPageCountsAsCrashed(t *testing.T) {
	t.Parallel()
	s := newSite(t, map[string]string{"/": `<script>for (;;);</script>`})
	tab, _ := open(t)
	visit := s.visit("/")
	visit.Timeout, tab.nav.freezeLimit = 3*time.Second, time.Second
	assert.Equal(t, render.Crashed, requireFailure(t, tab.Load(t.Context(), visit), outcome.BrowserCrashed).Loss)
	require.NoError(t, tab.Close())
}

func TestACrashedPageIsHeldAgainstItsSite(t *testing.T) {
	t.Parallel()
	tab, _ := open(t)
	show(t, tab, "<h1>doomed</h1>")
	tab.conn.spawn(func() { _ = exchange(tab.conn.session, "Page.crash", nil, nil) })
	err := tab.Act(t.Context(), config.Action{Type: "wait", Selector: "#never", Optional: true})
	assert.Equal(t, render.Crashed, requireFailure(t, err, outcome.BrowserCrashed).Loss)
	require.NoError(t, tab.Close())
}

func TestABrowserThatGoesAwayIsNoSitesFault(t *testing.T) {
	t.Parallel()
	browser, err := chromium.Start(t.Context(), browsertest.Options())
	require.NoError(t, err)
	defer browser.Stop()
	tab, err := New(t.Context(), browser.Browser, scripted, nil)
	require.NoError(t, err)
	tab.Steer(&pilot{})
	s := newSite(t, nil)
	s.HandleFunc("/", func(http.ResponseWriter, *http.Request) { _ = browser.Close() })

	assert.Equal(t, render.BrowserDied, requireFailure(t, tab.Load(t.Context(), s.visit("/")), outcome.BrowserCrashed).Loss)
	require.NoError(t, tab.Close())
	_, err = New(t.Context(), browser.Browser, scripted, nil)
	assert.Equal(t, render.BrowserDied, requireFailure(t, err, outcome.BrowserCrashed).Loss)
}

func TestDialogsPopupsAndServiceWorkersComeToNothing(t *testing.T) {
	t.Parallel()
	tab, _ := open(t)
	s := show(t, tab, `<h1></h1><script>
		alert("hello");
		document.querySelector("h1").append(confirm("sure?"));
		navigator.serviceWorker.register("/worker.js");
		const popup = open("about:blank");
		setInterval(() => (!popup || popup.closed) && (document.body.id = "alone"), 20);
	</script>`)
	require.NoError(t, tab.Act(t.Context(), config.Action{Type: "wait", Selector: "#alone"}))
	assert.Equal(t, "false", heading(t, tab))
	assert.Empty(t, s.asked("/worker.js"))
}
