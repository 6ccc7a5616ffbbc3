package tab

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

func TestPilotRulesOnEveryHopOfTheMainDocumentOnly(t *testing.T) {
	t.Parallel()
	s := newSite(t, map[string]string{
		"/script":  `<script>location = "/refresh"</script>`,
		"/refresh": `<meta http-equiv="refresh" content="0; url=/end">`,
		"/end":     `<h1>end</h1><iframe src="/frame"></iframe><img src="/image">`,
		"/frame":   "framed",
	})
	s.HandleFunc("/start", func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Set-Cookie"] = []string{"a=1; HttpOnly", "b=2"}
		w.Header().Set("Retry-After", "7")
		http.Redirect(w, r, "/script", http.StatusFound)
	})
	tab, p := open(t)
	var headers []http.Header
	p.arrive = func(r render.Response) (bool, error) {
		headers = append(headers, r.Header)
		return true, nil
	}

	require.NoError(t, tab.Load(t.Context(), s.visit("/start")))

	assert.Equal(t, []string{"/start", "/script", "/refresh", "/end"}, p.departures)
	assert.Equal(t, []int{302, 200, 200, 200}, p.statuses)
	assert.Equal(t, []string{"a=1; HttpOnly", "b=2"}, headers[0].Values("Set-Cookie"))
	assert.Equal(t, "7", headers[0].Get("Retry-After"))
	assert.Len(t, s.asked("/frame"), 1)
	assert.Equal(t, "a=1; b=2", s.asked("/end")[0].Header.Get("Cookie"))
	view, err := tab.View(t.Context())
	require.NoError(t, err)
	assert.Equal(t, s.url+"/end", view.URL.String())
}

func TestPilotsRefusalStopsTheRequestAndIsReturned(t *testing.T) {
	t.Parallel()
	s := newSite(t, map[string]string{"/script": `<script>location = "/secret"</script>`, "/fine": "<h1>fine</h1>"})
	s.Handle("/hop", http.RedirectHandler("/secret", http.StatusFound))
	refusal := errors.New("disallowed")
	tab, p := open(t)
	p.depart = func(_ context.Context, u weburl.URL) error {
		if u.Path() == "/secret" {
			return refusal
		}
		return nil
	}
	for _, path := range []string{"/secret", "/hop", "/script"} {
		require.ErrorIs(t, tab.Load(t.Context(), s.visit(path)), refusal, path)
	}
	require.NoError(t, tab.Load(t.Context(), s.visit("/fine")))
	assert.Equal(t, "fine", heading(t, tab))
	assert.Empty(t, s.asked("/secret"))
}

func TestOnlyTheFirstRequestIsAPost(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	s.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		writeHTML(w, fmt.Sprintf("<h1>%s %q</h1>", r.Method, body))
	})
	s.Handle("/see", http.RedirectHandler("/echo", http.StatusSeeOther))
	s.Handle("/again", http.RedirectHandler("/echo", http.StatusTemporaryRedirect))
	tab, _ := open(t)
	for path, want := range map[string]string{"/echo": `POST "q=\xff"`, "/see": `GET ""`, "/again": `POST "q=\xff"`} {
		visit := s.visit(path)
		visit.Method, visit.Body = http.MethodPost, []byte("q=\xff")
		require.NoError(t, tab.Load(t.Context(), visit))
		assert.Equal(t, want, heading(t, tab), path)
	}
}

func TestMainDocumentIsNeverTakenFromTheCache(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	s.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", r.URL.RawQuery)
		w.Header().Set("ETag", `"1"`)
		writeHTML(w, "<h1>page</h1>")
	})
	tab, _ := open(t)
	for _, path := range []string{"/?max-age=600", "/?max-age=600", "/?max-age=0", "/?max-age=0"} {
		require.NoError(t, tab.Load(t.Context(), s.visit(path)))
	}
	require.Len(t, s.asked("/"), 4)
	for _, r := range s.asked("/") {
		assert.Empty(t, r.Header.Get("If-None-Match"))
	}
}

func TestEachRouteIsAFreshPage(t *testing.T) {
	t.Parallel()
	s := newSite(t, map[string]string{"/": `<body><script>document.body.innerHTML = "<h1>" + location.hash</script>`})
	tab, p := open(t)
	for _, route := range []string{"#/a", "#/b", "#/b"} {
		require.NoError(t, tab.Load(t.Context(), s.visit("/"+route)))
		assert.Equal(t, route, heading(t, tab))
	}
	assert.Equal(t, []string{"/#/a", "/#/b", "/#/b"}, p.departures)
}

func TestUntilSaysHowFarAPageMustCome(t *testing.T) {
	t.Parallel()
	s := newSite(t, map[string]string{
		"/stuck": `<h1>stuck</h1><img src="/hang">`,
		"/late": `<h1></h1><script>new EventSource("/hang"); fetch("/missing"); fetch("/unread"); new Worker("/worker.js");
			fetch("/slow").then(r => r.text()).then(s => document.querySelector("h1").append("late"))</script>`,
		"/unread": "nobody reads this",
		"/busy":   `<h1>busy</h1><script>fetch("/hang")</script>`,
	})
	s.HandleFunc("/hang", hang)
	s.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Type", "text/javascript") })
	s.HandleFunc("/slow", func(http.ResponseWriter, *http.Request) { time.Sleep(2 * idleAfter) })
	tab, _ := open(t)
	load := func(path, until string, timeout time.Duration) error {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		visit := s.visit(path)
		visit.Until, visit.Timeout = until, timeout
		return tab.Load(ctx, visit)
	}

	require.NoError(t, load("/stuck", "domcontentloaded", time.Hour))
	assert.Equal(t, "stuck", heading(t, tab))
	require.NoError(t, load("/late", "networkidle", time.Hour))
	assert.Equal(t, "late", heading(t, tab))
	require.NoError(t, load("/busy", "networkidle", 5*time.Second))
	assert.Equal(t, "busy", heading(t, tab))
	assert.True(t, requireFailure(t, load("/stuck", "load", 500*time.Millisecond), outcome.Timeout).Retry)
	assert.Zero(t, requireFailure(t, load("/hang", "load", 200*time.Millisecond), outcome.Timeout).Loss)
	require.NoError(t, load("/unread", "load", time.Hour))
}

func TestThePilotsTimeIsNotTheNavigations(t *testing.T) {
	t.Parallel()
	s := newSite(t, map[string]string{"/": "<h1>waited</h1>"})
	tab, p := open(t)
	visit := s.visit("/")
	visit.Timeout, tab.nav.freezeLimit = 4*time.Second, 4*time.Second
	p.depart = func(context.Context, weburl.URL) error {
		time.Sleep(visit.Timeout)
		return nil
	}
	require.NoError(t, tab.Load(t.Context(), visit))
}

func TestAPageThatKeepsMovingIsStopped(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	s.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/?"+r.URL.RawQuery+"x", http.StatusFound)
	})
	tab, _ := open(t)
	requireFailure(t, tab.Load(t.Context(), s.visit("/")), outcome.TooManyRedirects)
}

func TestAwaitNavigationWaitsForAPageThatMovesOn(t *testing.T) {
	t.Parallel()
	tab, _ := open(t)
	s := newSite(t, map[string]string{"/{$}": `<script>fetch("/go").then(() => location = "/other")</script>`, "/other": "<h1>other</h1>"})
	release := make(chan struct{})
	s.HandleFunc("/go", func(http.ResponseWriter, *http.Request) { <-release })
	assert.NoError(t, tab.Load(t.Context(), s.visit("/")))
	moved, err := tab.AwaitNavigation(t.Context(), tick)
	close(release)
	require.NoError(t, err)
	assert.False(t, moved)

	moved, err = tab.AwaitNavigation(t.Context(), time.Minute)
	require.NoError(t, err)
	assert.True(t, moved)
	assert.Equal(t, "other", heading(t, tab))
}
