package guard_test

import (
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/controlplane/internal/access/guard"
	"github.com/trawl/trawl/controlplane/internal/access/limit"
	"github.com/trawl/trawl/localstack/test/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

func newGuard(t *testing.T) *guard.Guard {
	t.Parallel()
	db := servertest.Pool(t)
	options, err := redis.ParseURL(servertest.Redis(t))
	require.NoError(t, err)
	client := redis.NewClient(options)
	t.Cleanup(func() { _ = client.Close() })
	return &guard.Guard{Auth: auth.New(db, auth.Config{}), Limiter: limit.New(client, slog.New(slog.DiscardHandler)), Recheck: time.Hour}
}

func firstKey(t *testing.T, g *guard.Guard) string {
	key, err := g.Auth.FirstKey(t.Context())
	require.NoError(t, err)
	return key
}

// pass hands the guard a request, in memory. It returns the caller that got through, or the refusal.
func pass(g *guard.Guard, host, peer string, header http.Header) (caller auth.Caller, refusal error) {
	refuse := func(_ http.ResponseWriter, _ *http.Request, err error) { refusal = err }
	inside := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { caller = auth.CallerOf(r.Context()) })
	r := httptest.NewRequest(http.MethodGet, "/", nil)
	r.Host, r.RemoteAddr, r.Header = host, peer, header
	g.Origins(g.Protect(auth.Need{Scope: auth.Read}, inside, refuse), refuse).ServeHTTP(httptest.NewRecorder(), r)
	return caller, refusal
}

func TestAnOpenServerTakesOnlyThisMachinesNamesAndItsOwnOrigin(t *testing.T) {
	g := newGuard(t)
	for _, c := range []struct {
		host, origin string
		passes       bool
	}{
		{"127.0.0.1:8080", "", true},
		{"[::1]:8080", "", true},
		{"LocalHost", "", true},
		{"localhost:8080", "http://localhost:8080", true},
		{"localhost:8080", "http://localhost:3000", false},
		{"localhost:8080", "null", false},
		{"localhost.example.test:8080", "", false},
		{"127.0.0.1.example.test", "http://127.0.0.1.example.test", false},
		{"0.0.0.0:8080", "", false},
		{"", "", false},
	} {
		caller, err := pass(g, c.host, "127.0.0.1:1", http.Header{"Origin": {c.origin}})
		_, forbidden := errors.AsType[*auth.ForbiddenError](err)
		assert.Equal(t, c.passes, caller.IsOperator(), "%+v", c)
		assert.Equal(t, !c.passes, forbidden, "%+v", c)
	}
	_, err := pass(g, "trawl.example.test", "127.0.0.1:1", http.Header{"X-Api-Key": {firstKey(t, g)}})
	assert.NoError(t, err, "with a key, any name will do")
}

func TestAnExposedServerIsNeverOpen(t *testing.T) {
	g := newGuard(t)
	g.Exposed = true
	_, err := pass(g, "localhost", "127.0.0.1:1", http.Header{})
	assert.ErrorIs(t, err, auth.ErrNoCredential)
}

func TestWhatExposesAServer(t *testing.T) {
	for address, exposed := range map[string]bool{
		"127.0.0.1": false, "127.8.9.1": false, "::1": false, "0.0.0.0": true, "::": true, "": true, "192.0.2.1": true,
	} {
		assert.Equal(t, exposed, guard.Settings{}.Exposes(&net.TCPAddr{IP: net.ParseIP(address)}), address)
	}
	loopback := &net.TCPAddr{IP: net.IPv6loopback}
	assert.False(t, guard.Settings{Origins: []string{"http://localhost:5173"}}.Exposes(loopback))
	assert.True(t, guard.Settings{Origins: []string{"*"}}.Exposes(loopback))
	assert.True(t, guard.Settings{Proxies: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}}.Exposes(loopback))
}

func TestAKeyComesInEitherHeader(t *testing.T) {
	g := newGuard(t)
	key := firstKey(t, g)
	for _, c := range []struct {
		authorization, apiKey string
		refusal               error
	}{
		{"Bearer " + key, "", nil},
		{"bearer  " + key, "", nil},
		{"", key, nil},
		{"Bearer the-proxys-own", key, nil},
		{"Basic " + key, "", auth.ErrNoCredential},
		{"Bearer " + key + "0", "", auth.ErrBadKey},
	} {
		_, err := pass(g, "localhost", "127.0.0.1:1", http.Header{"Authorization": {c.authorization}, "X-Api-Key": {c.apiKey}})
		assert.ErrorIs(t, err, c.refusal, "%+v", c)
	}
}

func TestOnlyANamedProxySaysWhereARequestCameFrom(t *testing.T) {
	g := newGuard(t)
	g.Settings.Proxies, _ = guard.ParseProxies("127.0.0.1, 127.1.0.0/16")
	for _, c := range []struct{ peer, forwarded, want string }{
		{"127.0.0.2:1", "192.0.2.1", "127.0.0.2"},
		{"127.0.0.1:1", "192.0.2.1", "192.0.2.1"},
		{"127.0.0.1:1", "192.0.2.9, 192.0.2.1, 127.1.2.3", "192.0.2.1"},
		{"127.0.0.1:1", "192.0.2.9, unknown", "127.0.0.1"},
	} {
		caller, err := pass(g, "localhost", c.peer, http.Header{"X-Forwarded-For": {c.forwarded}})
		require.NoError(t, err)
		assert.Equal(t, c.want, caller.Address.String(), "%+v", c)
	}
}

// throttled repeats a request until a limit refuses it, and returns that refusal.
func throttled(t *testing.T, g *guard.Guard, peer, key string) *limit.Error {
	t.Helper()
	for range 1000 {
		_, err := pass(g, "localhost", peer, http.Header{"X-Api-Key": {key}})
		if over, ok := errors.AsType[*limit.Error](err); ok {
			assert.Positive(t, over.RetryAfter)
			return over
		}
	}
	t.Fatal("it was never throttled")
	return nil
}

func TestAnAddressIsThrottledByItself(t *testing.T) {
	g := newGuard(t)
	g.Settings.AddressRate = 1
	key := firstKey(t, g)
	assert.ErrorContains(t, throttled(t, g, "127.0.0.2:1", key), "one address")
	_, err := pass(g, "localhost", "127.0.0.3:1", http.Header{"X-Api-Key": {key}})
	assert.NoError(t, err)
}

func TestWrongKeysAreThrottledAndHoldUpNoGoodOne(t *testing.T) {
	g := newGuard(t)
	key := firstKey(t, g)
	assert.ErrorContains(t, throttled(t, g, "127.0.0.2:1", "trawl_stale"), "wrong keys")
	_, err := pass(g, "localhost", "127.0.0.2:1", http.Header{"X-Api-Key": {key}})
	assert.NoError(t, err)
}

func TestOriginsAreReadAsABrowserSendsThem(t *testing.T) {
	origins, err := guard.ParseOrigins("HTTPS://App.example.test:443/, http://localhost:5173,*")
	require.NoError(t, err)
	assert.Equal(t, []string{"https://app.example.test", "http://localhost:5173", "*"}, origins)
	for _, bad := range []string{"app.example.test", "https://app.example.test/path", "https://*.example.test", "null"} {
		_, err := guard.ParseOrigins(bad)
		assert.ErrorContains(t, err, "is no origin", bad)
	}
}
