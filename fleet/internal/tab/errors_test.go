package tab

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/fleet/internal/egress"
	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/netguard"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

func TestBadAnswersHaveTheirReasons(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	s.HandleFunc("/drop", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	s.HandleFunc("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	s.HandleFunc("/attachment", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		writeHTML(w, "saved")
	})
	s.HandleFunc("/cut", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100000")
		writeHTML(w, "<h1>half")
	})
	tab, _ := open(t)
	for _, c := range []struct {
		path   string
		reason outcome.Reason
		retry  bool
	}{
		{"/drop?token=hush", outcome.ConnectionError, true},
		{"/empty", outcome.NotAPage, false},
		{"/attachment", outcome.NotAPage, false},
		{"/cut", outcome.BodyCut, true},
	} {
		failure := requireFailure(t, tab.Load(t.Context(), s.visit(c.path)), c.reason)
		assert.Equal(t, c.retry, failure.Retry)
		assert.NotContains(t, failure.Detail, "hush")
	}
}

func TestErrorPagesAreShownWithoutAskingForAPassword(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	s.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="staff"`)
		w.WriteHeader(http.StatusUnauthorized)
		_, _ = io.WriteString(w, "<h1>staff only</h1>")
	})
	tab, p := open(t)
	require.NoError(t, tab.Load(t.Context(), s.visit("/")))
	assert.Equal(t, []int{401}, p.statuses)
	assert.Equal(t, "staff only", heading(t, tab))
}

func newTLSSite(t *testing.T) render.Visit {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { writeHTML(w, "<h1>secure</h1>") }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return render.Visit{URL: weburl.MustParse(server.URL)}
}

func startProxy(t *testing.T, policy netguard.Policy) *egress.Proxy {
	proxy, err := egress.Start(egress.Config{Policy: policy})
	require.NoError(t, err)
	t.Cleanup(proxy.Close)
	return proxy
}

func TestCertificatesAreCheckedUnlessTheProfileSaysNot(t *testing.T) {
	t.Parallel()
	visit, proxy := newTLSSite(t), startProxy(t, netguard.AllowAll())
	strict, _ := openWith(t, scripted, proxy)
	assert.False(t, requireFailure(t, strict.Load(t.Context(), visit), outcome.TLSError).Retry)

	profile := scripted
	profile.TLS.InsecureSkipVerify = true
	lax, _ := openWith(t, profile, proxy)
	require.NoError(t, lax.Load(t.Context(), visit))
	assert.Equal(t, "secure", heading(t, lax))
}

func TestTheProxysRefusalIsTheTabsError(t *testing.T) {
	t.Parallel()
	s, secure := newSite(t, nil), newTLSSite(t)
	tab, p := openWith(t, scripted, startProxy(t, netguard.Policy{}))
	requireFailure(t, tab.Load(t.Context(), s.visit("/")), outcome.AddressBlocked)
	requireFailure(t, tab.Load(t.Context(), secure), outcome.AddressBlocked)
	assert.Empty(t, p.statuses, "the proxy's answer is not the site's")
	assert.Empty(t, s.asked("/"))
}
