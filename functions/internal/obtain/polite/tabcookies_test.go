package polite

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

func browsingChain(t *testing.T, j *jar) *Chain {
	t.Helper()
	job := config.NewSpider(shop.String())
	program, err := workflow.Compile(&job, nil)
	require.NoError(t, err)
	request := workflow.Request{Private: http.Header{"Cookie": {"token=secret"}}, Render: &workflow.Render{}}
	return (&Session{program: program, jar: j}).chain(frontier.Task{URL: shop, Via: shop}, request)
}

func TestATabsCookiesBecomeTheJobs(t *testing.T) {
	t.Parallel()
	first := newJar()
	c := browsingChain(t, first)
	given := c.Cookies()
	won := []render.Cookie{
		{Name: "age", Value: `"a b"`, Domain: "shop.example.test", Path: "/", Secure: true, HTTPOnly: true},
		{Name: "site", Value: "1", Domain: ".example.test", Path: "/cart", Expires: time.Now().Add(time.Hour).Truncate(time.Second).UTC()},
	}
	tracker := render.Cookie{Name: "id", Value: "7", Domain: ".ads.test", Path: "/"}
	c.KeepCookies(given, append(append(won, tracker), given...))

	require.Len(t, first.changed, 2, "neither the configured cookie nor another site's is stored")
	next := nextBatch(first, 0)
	assert.Equal(t, `site=1; age="a b"`, next.header(shop))
	assert.ElementsMatch(t, append(won, given...), browsingChain(t, next).Cookies())
}

func TestACookieThatATabDropsIsDroppedForTheJob(t *testing.T) {
	t.Parallel()
	j := newJar()
	j.accept(shop, set("kept=1; Path=/", "dropped=2; Path=/"))
	j.takeChanged()
	c := browsingChain(t, j)
	given := c.Cookies()
	var held []render.Cookie
	for _, cookie := range given {
		if cookie.Name != "dropped" {
			held = append(held, cookie)
		}
	}
	c.KeepCookies(given, held)
	assert.Equal(t, "kept=1", j.header(shop))
	assert.Len(t, j.changed, 1)
}

func TestCredentialsLeftInATabAreNotStoredByAnotherOriginsPage(t *testing.T) {
	t.Parallel()
	j := newJar()
	c := browsingChain(t, j)
	left := c.Cookies()
	require.Len(t, left, 1)
	assert.True(t, left[0].Secure, "a cookie for an https origin must not go over http")

	c.task.URL = weburl.MustParse("https://blog.example.test/")
	c.KeepCookies(c.Cookies(), left)
	assert.Empty(t, j.changed)

	c.request.Auth = &workflow.Auth{}
	c.KeepCookies(c.Cookies(), []render.Cookie{{Name: "session", Value: "1", Domain: shop.Hostname(), Path: "/"}})
	assert.Empty(t, j.changed)
}

func TestAGatesCookiesDoNotGoToADocumentOnAnotherSite(t *testing.T) {
	t.Parallel()
	c := browsingChain(t, newJar())
	c.request.Gates = &workflow.Gates{Cookie: "age=yes"}
	own, other := weburl.MustParse("https://files.example.test/a.pdf"), weburl.MustParse("https://other.test/a.pdf")
	assert.Equal(t, "age=yes", c.Side(own).gateCookies(own))
	assert.Empty(t, c.Side(other).gateCookies(other))
}
