package weburl_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/cookiejar"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/trawl/trawl/shared/test/corpus"
	"github.com/trawl/trawl/shared/weburl"
)

func TestPartsOfAURL(t *testing.T) {
	t.Parallel()
	u := weburl.MustParse("HTTPS://me:secret@WWW.Example.co.uk:8443/a/b?x=1?y#top")
	assert.Equal(t,
		[]string{"https://www.example.co.uk:8443/a/b?x=1?y", "https", "www.example.co.uk:8443", "www.example.co.uk", "https://www.example.co.uk:8443", "/a/b", "x=1?y", "/a/b?x=1?y", "example.co.uk"},
		[]string{u.String(), u.Scheme(), u.Host(), u.Hostname(), u.Origin(), u.Path(), u.Query(), u.Target(), u.Site()})

	var zero weburl.URL
	assert.True(t, zero.IsZero())
	assert.Empty(t, zero.Scheme()+zero.Hostname()+zero.Origin()+zero.Path()+zero.Query()+zero.Site()+zero.Canonical())
}

func TestSiteIsTheHostnameWhereNoDomainIsRegistered(t *testing.T) {
	t.Parallel()
	for raw, want := range map[string]string{
		"http://127.0.0.1:81/": "127.0.0.1", "http://[::1]:81/": "::1", "http://localhost/": "localhost",
		"http://co.uk/": "co.uk", "http://a.example.com./": "example.com", "http://a.b.github.io/": "b.github.io",
	} {
		assert.Equal(t, want, weburl.MustParse(raw).Site())
	}
}

func TestLinksLeadWhereTheyDoInABrowser(t *testing.T) {
	t.Parallel()
	base := weburl.MustParse("https://example.com/d/e?q")
	for ref, want := range map[string]string{
		"": "/d/e?q", "#x": "/d/e?q", "?": "/d/e?", "f": "/d/f", "../../../f": "/f", "/b/../a": "/a", "%2e%2E/f": "/f",
		"  /a\n": "/a", "/lo\nng": "/long", "a #x": "/d/a%20", `docs\a.html`: "/d/docs/a.html", "/50%-off": "/50%-off",
		"/my café?q=a b": "/my%20caf%C3%A9?q=a%20b", "/f/a%2Fb?z=1&flag&a=2": "/f/a%2Fb?z=1&flag&a=2",
		"//u:p@EXAMPLE.com:443/x": "/x", "https:f": "/d/f",
	} {
		u, err := base.Resolve(ref)
		require.NoError(t, err, ref)
		assert.Equal(t, "https://example.com"+want, u.String(), ref)
	}
}

func TestRefusalsNameTheirReason(t *testing.T) {
	t.Parallel()
	base := weburl.MustParse("https://example.com/")
	room := weburl.MaxLength - len(base.String())
	for ref, want := range map[string]error{
		"mailto:a@example.com": weburl.ErrScheme, "java\nscript:void(0)": weburl.ErrScheme,
		"data:," + strings.Repeat("x", 1e5): weburl.ErrScheme,
		strings.Repeat("x", room+1):         weburl.ErrTooLong, strings.Repeat("é", 2000): weburl.ErrTooLong,
		strings.Repeat("x", room): nil, "x#" + strings.Repeat("x", 1e5): nil,
	} {
		_, err := base.Resolve(ref)
		assert.ErrorIs(t, err, want, "%.30s", ref)
	}
	_, err := base.Resolve("http://me:secret@bad host/")
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "secret")
}

func TestQueryIsEncodedInThePagesCharset(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ charset, ref, want string }{
		{"windows-1252", "/é?q=é#é", "/%C3%A9?q=%E9"},
		{"windows-1252", "/?q=éЖ b", "/?q=%E9%26%231046%3B%20b"},
		{"shift_jis", "/?q=表示", "/?q=%95\\%8E%A6"},
		{"utf-16le", "/?q=é", "/?q=%C3%A9"},
	} {
		enc, err := htmlindex.Get(c.charset)
		require.NoError(t, err)
		u, err := weburl.MustParse("https://example.com/").ResolveIn(c.ref, enc)
		require.NoError(t, err)
		assert.Equal(t, c.want, u.Target())
	}
}

func TestRequestLineHoldsTheTargetAsLinked(t *testing.T) {
	t.Parallel()
	for _, target := range []string{"/", "/50%-off", "/a%2Fb?z&a=%", "//a//b", "/a?", "/a|b[1]", "/%41%c3%a9", "/a!*'();:@", "/%FF"} {
		assert.Equal(t, "GET "+target+" HTTP/1.1\r\n", requestLine(t, target))
	}
	assert.Equal(t, "GET http://example.com//50%- HTTP/1.1\r\n", requestLine(t, "//50%-"))
}

func requestLine(t *testing.T, target string) string {
	t.Helper()
	var wire bytes.Buffer
	request := http.Request{Method: http.MethodGet, URL: weburl.MustParse("http://example.com" + target).NetURL()}
	require.NoError(t, request.Write(&wire))
	line, err := bufio.NewReader(&wire).ReadString('\n')
	require.NoError(t, err)
	return line
}

func TestCookiesKeepTheirPathWhenItIsOdd(t *testing.T) {
	t.Parallel()
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	jar.SetCookies(weburl.MustParse("http://example.com/shop/50%-off").NetURL(), []*http.Cookie{{Name: "a", Value: "1"}})
	assert.Len(t, jar.Cookies(weburl.MustParse("http://example.com/shop/a|b").NetURL()), 1)
	assert.Empty(t, jar.Cookies(weburl.MustParse("http://example.com/other").NetURL()))
}

func TestWebPlatformCases(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile(corpus.Path(t, "corpora/url/urltestdata.json"))
	require.NoError(t, err)
	var entries []json.RawMessage
	require.NoError(t, json.Unmarshal(data, &entries))
	valid := 0
	for _, entry := range entries {
		var c struct{ Input, Base, Href, Protocol, Host, Pathname, Search string }
		if json.Unmarshal(entry, &c) != nil {
			continue // a comment
		}
		base, _ := weburl.Parse(c.Base)
		u, err := base.Resolve(c.Input)
		if c.Protocol != "http:" && c.Protocol != "https:" {
			assert.Error(t, err, "%q against %q", c.Input, c.Base)
			continue
		}
		valid++
		want := c.Protocol + "//" + c.Host + c.Pathname + c.Search
		if href, _, _ := strings.Cut(c.Href, "#"); c.Search == "" && strings.HasSuffix(href, "?") {
			want += "?"
		}
		assert.Equal(t, want, u.String(), "%q against %q: %v", c.Input, c.Base, err)
	}
	assert.Equal(t, 244, valid)
}

func TestBytesThatAreNotUTF8ReachTheServerAsTheyCame(t *testing.T) {
	t.Parallel()
	for ref, want := range map[string]string{
		"/caf\xe9":         "/caf%E9",
		"/é\xe9?q=\xff\n1": "/%C3%A9%E9?q=%FF1",
		"/\uFFFD\xe2\x82":  "/%EF%BF%BD%E2%82",
	} {
		u, err := weburl.MustParse("http://a.test/").Resolve(ref)
		require.NoError(t, err)
		assert.Equal(t, want, u.Target())
	}
}
