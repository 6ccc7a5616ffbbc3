package weburl_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/weburl"
)

func key(target string) string { return weburl.MustParse("https://example.com" + target).Canonical() }

func TestSpellingsOfOnePageShareAKey(t *testing.T) {
	t.Parallel()
	for want, targets := range map[string][]string{
		"/a?x=1&y=2":       {"/a?y=2&x=1", "/a?x=1&y=2&UTM_source=mail", "/a?gclid=9&x=1&&y=2&", "/a?%79=2&x=%31"},
		"/a":               {"/a?", "/a?fbclid=1", "/a?_changelist_filters=p%3D2", "/a;JSESSIONID=AB.node1", "/a?PHPSESSID=1", "/a?ASPSESSIONIDQA=1", "/a?sid=0123456789abcdef0123456789abcdef", "/(S(lit3py55t21z5v55vlm25s55))/a"},
		"/~b/%C3%A9%2F":    {"/%7eb/%c3%a9%2f", "/~%62/é%2F"},
		"/a;v=1/b?k=2&k=1": {"/a;jsessionid=1;v=1/b?k=2&utm_id=3&k=1"},
	} {
		for _, target := range targets {
			assert.Equal(t, "https://example.com"+want, key(target), target)
		}
	}
}

func TestPagesThatMayDifferKeepTheirOwnKeys(t *testing.T) {
	t.Parallel()
	for _, target := range []string{"/a", "/A", "/a/", "/a%2Fb", "/a//b", "/a?sid=12", "/a?ref=main", "/a?k=2&k=1", "/a?k", "/a?k=", "/a?k=a+b", "/a?k=a%20b", "/%%32F", "/a;v=1"} {
		assert.Equal(t, "https://example.com"+target, key(target))
	}
}

func TestACanonicalURLCostsNoAllocation(t *testing.T) { // AllocsPerRun cannot run in parallel
	u := weburl.MustParse("https://example.com/caf%C3%A9/a?a=1&b=%20&pageSize=3")
	assert.Zero(t, testing.AllocsPerRun(10, func() { _ = u.Canonical() }))
}

func FuzzCanonical(f *testing.F) {
	f.Add("/a;jsessionid=1?b=%7e&a&utm_x=1")
	f.Add("/%%32?%")
	f.Fuzz(func(t *testing.T, target string) {
		u, err := weburl.Parse("https://example.com/" + target)
		if err != nil {
			return
		}
		require.Equal(t, u, weburl.MustParse(u.String()))
		require.Equal(t, u.Origin(), weburl.MustParse(u.Canonical()).Origin())
		require.LessOrEqual(t, len(u.Canonical()), len(u.String()))
	})
}
