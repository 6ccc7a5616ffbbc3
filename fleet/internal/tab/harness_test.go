package tab

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/fleet/internal/egress"
	"github.com/trawl/trawl/fleet/test/browsertest"
	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// site is an origin that remembers what it was asked.
type site struct {
	*http.ServeMux
	url string

	mu       sync.Mutex
	requests []*http.Request
}

// newSite serves pages of HTML by their paths.
func newSite(t *testing.T, pages map[string]string) *site {
	s := &site{ServeMux: http.NewServeMux()}
	for path, html := range pages {
		s.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { writeHTML(w, html) })
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, r.Clone(context.Background()))
		s.mu.Unlock()
		s.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.url = server.URL
	return s
}

func writeHTML(w http.ResponseWriter, html string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, "<!DOCTYPE html>"+html)
}

// hang answers nothing for as long as the browser waits.
func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func (s *site) asked(path string) (requests []*http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.requests {
		if r.URL.Path == path {
			requests = append(requests, r)
		}
	}
	return requests
}

func (s *site) visit(path string) render.Visit {
	return render.Visit{URL: weburl.MustParse(s.url + path), Timeout: time.Minute, SelectorWait: 30 * time.Second}
}

// pilot allows everything that its hooks do, and keeps a log.
type pilot struct {
	departures []string
	statuses   []int
	depart     func(context.Context, weburl.URL) error
	arrive     func(render.Response) (bool, error)
}

func (p *pilot) Depart(ctx context.Context, u weburl.URL) error {
	p.departures = append(p.departures, u.Target()+u.Route())
	if p.depart == nil {
		return nil
	}
	return p.depart(ctx, u)
}

func (p *pilot) Arrive(_ context.Context, response render.Response) (bool, error) {
	p.statuses = append(p.statuses, response.Status)
	if p.arrive == nil {
		return true, nil
	}
	return p.arrive(response)
}

var scripted = render.Profile{JavaScript: true, Images: true, Agent: "trawl/test"}

func openWith(t *testing.T, profile render.Profile, proxy *egress.Proxy) (*Tab, *pilot) {
	t.Helper()
	tab, err := New(t.Context(), browsertest.Browser(t), profile, proxy)
	require.NoError(t, err)
	t.Cleanup(func() { _ = tab.Close() }) // a busy machine may outlast Close's patience
	p := &pilot{}
	tab.Steer(p)
	return tab, p
}

func open(t *testing.T) (*Tab, *pilot) {
	t.Helper()
	return openWith(t, scripted, nil)
}

// show loads a page whose items are "li" and whose next button is "#next".
func show(t *testing.T, tab *Tab, html string) *site {
	t.Helper()
	s := newSite(t, map[string]string{"/{$}": html, "/other": "<h1>other</h1>"})
	visit := s.visit("/")
	visit.Items, visit.Next = "li", "#next"
	require.NoError(t, tab.Load(t.Context(), visit))
	return s
}

// texts returns the text of each match in the tab's view.
func texts(t *testing.T, tab *Tab, selector string) []string {
	t.Helper()
	view, err := tab.View(t.Context())
	require.NoError(t, err)
	document, err := goquery.NewDocumentFromReader(strings.NewReader(string(view.HTML)))
	require.NoError(t, err)
	return document.Find(selector).Map(func(_ int, s *goquery.Selection) string { return s.Text() })
}

func heading(t *testing.T, tab *Tab) string {
	t.Helper()
	return strings.Join(texts(t, tab, "h1"), "|")
}

func requireFailure(t *testing.T, err error, reason outcome.Reason) render.Error {
	t.Helper()
	var failure *render.Error
	require.ErrorAs(t, err, &failure)
	require.Equal(t, reason, failure.Reason, failure.Detail)
	return *failure
}
