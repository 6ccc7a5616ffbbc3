package tab

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/netguard"
	"github.com/trawl/trawl/shared/outcome"
)

func TestPrivateHeadersGoOnlyToTheirOrigins(t *testing.T) {
	t.Parallel()
	other := newSite(t, map[string]string{"/landing": "landed"})
	own := newSite(t, map[string]string{"/{$}": fmt.Sprintf(`<img src="/image"><img src="/away"><img src="%s/image">`, other.url)})
	own.Handle("/away", http.RedirectHandler(other.url+"/hop", http.StatusFound))
	own.Handle("/leave", http.RedirectHandler(other.url+"/landing", http.StatusFound))
	tab, _ := open(t)
	for _, path := range []string{"/", "/leave"} {
		visit := own.visit(path)
		visit.Header, visit.Private, visit.PrivateTo = http.Header{"X-Public": {"all"}}, http.Header{"X-Key": {"hush"}}, []string{own.url}
		require.NoError(t, tab.Load(t.Context(), visit))
	}
	check := func(s *site, public, private string, paths ...string) {
		for _, path := range paths {
			require.Len(t, s.asked(path), 1, path)
			assert.Equal(t, public, s.asked(path)[0].Header.Get("X-Public"), path)
			assert.Equal(t, private, s.asked(path)[0].Header.Get("X-Key"), path)
		}
	}
	check(own, "all", "hush", "/", "/image", "/away", "/leave")
	check(other, "all", "", "/image", "/hop", "/landing")

	require.NoError(t, tab.Load(t.Context(), own.visit("/later")))
	check(own, "", "", "/later")
}

func TestImagesOffRequestsNone(t *testing.T) {
	t.Parallel()
	framed := newSite(t, map[string]string{"/{$}": `<img src="/image">`})
	tab, _ := openWith(t, render.Profile{JavaScript: true}, startProxy(t, netguard.AllowAll()))
	s := show(t, tab, `<link rel=preload as=image href="/image?1"><img src="/image?2" onerror="this.remove()">
		<p style="background: url(/image?3)">text</p><script>new Image().src = "/image?4"</script>
		<iframe src="`+strings.Replace(framed.url, "127.0.0.1", "localhost", 1)+`"></iframe>`)
	assert.Len(t, texts(t, tab, "img[src='/image?2']"), 1)
	assert.Empty(t, s.asked("/image"))
	assert.Len(t, framed.asked("/"), 1)
	assert.Empty(t, framed.asked("/image"))
}

func TestATabWorksWithJavaScriptOff(t *testing.T) {
	t.Parallel()
	tab, _ := openWith(t, render.Profile{UserAgent: "Custom/1"}, nil)
	s := show(t, tab, `<h1>static</h1><script>document.write("<h1>scripted</h1>")</script>
		<form action="/other"><input name="q"><button>Search</button></form>`)
	assert.Equal(t, "static", heading(t, tab))
	_, err := tab.Screenshot(t.Context(), true)
	require.NoError(t, err)
	require.NoError(t, tab.Act(t.Context(), config.Action{Type: "fill", Selector: "input", Value: "tea"}))
	require.NoError(t, tab.Act(t.Context(), config.Action{Type: "click", Selector: "button"}))
	assert.Equal(t, "other", heading(t, tab))
	assert.Equal(t, "q=tea", s.asked("/other")[0].URL.RawQuery)
	assert.Equal(t, "Custom/1", s.asked("/other")[0].UserAgent())
}

func TestViewportAgentAndScreenshots(t *testing.T) {
	t.Parallel()
	profile := scripted
	profile.Viewport = config.Viewport{Width: 300, Height: 200}
	tab, _ := openWith(t, profile, nil)
	s := show(t, tab, `<body style="margin: 0; height: 900px">`)
	assert.Regexp(t, `^Mozilla/.*Chrome/.* trawl/test$`, s.asked("/")[0].UserAgent())
	for fullPage, want := range map[bool]image.Point{false: {300, 200}, true: {300, 900}} {
		picture, err := tab.Screenshot(t.Context(), fullPage)
		require.NoError(t, err)
		size, err := png.DecodeConfig(bytes.NewReader(picture))
		require.NoError(t, err)
		assert.Equal(t, want, image.Pt(size.Width, size.Height))
	}
}

func TestARemoteBrowserUsesTheSitesProxy(t *testing.T) {
	t.Parallel()
	origin, proxy := newSite(t, nil), newSite(t, map[string]string{"/": "<h1>proxied</h1>"})
	profile := scripted
	var err error
	profile.Proxy, err = url.Parse(proxy.url)
	require.NoError(t, err)
	tab, _ := openWith(t, profile, nil)
	require.NoError(t, tab.Load(t.Context(), origin.visit("/")))
	assert.Equal(t, "proxied", heading(t, tab))
}

func TestCookiesGoBothWaysAndStayInTheirTab(t *testing.T) {
	t.Parallel()
	tab, _ := open(t)
	given := render.Cookie{Name: "age", Value: "ok", Domain: "127.0.0.1", Path: "/", HTTPOnly: true, Expires: time.Unix(time.Now().Unix()+3600, 0)}
	require.NoError(t, tab.SetCookies(t.Context(), []render.Cookie{given}))
	s := show(t, tab, `<script>document.cookie = "won=1"</script>`)
	assert.Equal(t, "age=ok", s.asked("/")[0].Header.Get("Cookie"))
	cookies, err := tab.Cookies(t.Context())
	require.NoError(t, err)
	assert.ElementsMatch(t, []render.Cookie{given, {Name: "won", Value: "1", Domain: "127.0.0.1", Path: "/"}}, cookies)

	err = tab.SetCookies(t.Context(), []render.Cookie{{Name: "bad", Value: "hush;\n", Domain: "127.0.0.1"}})
	assert.NotContains(t, requireFailure(t, err, outcome.ActionFailed).Detail, "hush")

	stranger, _ := open(t)
	cookies, err = stranger.Cookies(t.Context())
	require.NoError(t, err)
	assert.Empty(t, cookies)
}
