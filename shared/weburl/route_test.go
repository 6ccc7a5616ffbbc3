package weburl_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/weburl"
)

func TestOnlyARouteIsKeptOfAFragment(t *testing.T) {
	t.Parallel()
	page := weburl.MustParse("https://a.test/app?v=1#/home")
	for ref, want := range map[string]string{
		"#/items/7":      "/app?v=1#/items/7",
		"#!about ":       "/app?v=1#!about",
		"/b#!/x?page=2":  "/b#!/x?page=2",
		"#/café au\nlai": "/app?v=1#/caf%C3%A9%20aulai",
		"#/docs#install": "/app?v=1#/docs",
		"#/":             "/app?v=1",
		"#!/":            "/app?v=1",
		"#!":             "/app?v=1",
		"#top":           "/app?v=1",
		"":               "/app?v=1",
		"?v=2":           "/app?v=2",
	} {
		u, err := page.ResolveRouted(ref, nil)
		require.NoError(t, err)
		assert.Equal(t, "https://a.test"+want, u.String(), ref)
		plain, err := page.Resolve(ref)
		require.NoError(t, err)
		assert.Equal(t, u.WithoutRoute(), plain, ref)
	}
	_, err := page.ResolveRouted("#/"+strings.Repeat("x", weburl.MaxLength), nil)
	assert.ErrorIs(t, err, weburl.ErrTooLong)
}

func TestARouteTellsPagesApartAndIsNeverRequested(t *testing.T) {
	t.Parallel()
	u, err := weburl.ParseTypedRouted("a.test/app#/%7eme?b=1&a=2")
	require.NoError(t, err)
	assert.Equal(t, "https://a.test/app#/~me?b=1&a=2", u.Canonical())
	assert.Equal(t, "/app", u.Target())
	assert.Equal(t, "https://a.test/app", u.NetURL().String())
	assert.Empty(t, u.Query())

	plain, err := weburl.ParseTyped(u.String())
	require.NoError(t, err)
	assert.Equal(t, u.WithoutRoute(), plain)
}

func TestARoutedURLReadsBackTheSame(t *testing.T) {
	t.Parallel()
	page := weburl.MustParse("https://a.test/app")
	rapid.Check(t, func(t *rapid.T) {
		u, err := page.ResolveRouted(rapid.StringMatching(`[a?]{0,2}#[/!][a/!?#%é" \t]{0,6}`).Draw(t, "ref"), nil)
		require.NoError(t, err)
		assert.Equal(t, u, weburl.MustParse(u.String()))
	})
}
