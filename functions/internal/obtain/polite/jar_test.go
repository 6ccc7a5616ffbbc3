package polite

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/shared/weburl"
)

var shop = weburl.MustParse("https://shop.example.test/cart/view")

func set(lines ...string) http.Header { return http.Header{"Set-Cookie": lines} }

// nextBatch returns the jar of a batch that starts some time after j's.
func nextBatch(j *jar, after time.Duration) *jar {
	stored := j.takeChanged()
	for i := range stored {
		stored[i].SetAt = stored[i].SetAt.Add(-after)
	}
	next := newJar()
	next.restore([]string{shop.Site()}, stored)
	return next
}

func TestStoredCookiesKeepTheirReach(t *testing.T) {
	t.Parallel()
	first := newJar()
	first.accept(shop, set(`folder="1"`, "host=2; Path=/; Secure", "site=3; Path=/; Domain=example.test", "foreign=4; Domain=other.test"))
	next := nextBatch(first, 0)
	for url, want := range map[string][]string{
		"https://shop.example.test/cart/pay": {`folder="1"`, "host=2", "site=3"},
		"https://shop.example.test/":         {"host=2", "site=3"},
		"http://shop.example.test/":          {"site=3"},
		"https://blog.example.test/cart/":    {"site=3"},
		"https://other.test/cart/":           {""},
	} {
		assert.ElementsMatch(t, want, strings.Split(next.header(weburl.MustParse(url)), "; "), url)
	}
}

func TestMaxAgeCountsFromWhenTheCookieWasSet(t *testing.T) {
	t.Parallel()
	first := newJar()
	first.accept(shop, set("brief=1; Max-Age=60", "lasting=2; Max-Age=9999999999"))
	assert.Equal(t, "lasting=2", nextBatch(first, time.Hour).header(shop))
}

func TestOnlyTheLastWordOnACookieIsStored(t *testing.T) {
	t.Parallel()
	first := newJar()
	first.accept(shop, set("kept=old", "dropped=1", "huge="+strings.Repeat("x", maxCookie)))
	first.accept(shop, set("kept=new; Path=/cart", "dropped=; Max-Age=0"))
	assert.Equal(t, "kept=new", nextBatch(first, 0).header(shop))
	assert.Empty(t, first.takeChanged())
}

func TestAHostOnlyCookieOfOneSubdomainIsNotReplacedByAnothers(t *testing.T) {
	t.Parallel()
	first := newJar()
	first.accept(shop, set("id=shop; Path=/"))
	first.accept(weburl.MustParse("https://blog.example.test/"), set("id=blog; Path=/"))
	assert.Equal(t, "id=shop", nextBatch(first, 0).header(shop))
}

func TestACookieThatBrowsersRefuseReplacesNone(t *testing.T) {
	t.Parallel()
	first := newJar()
	first.accept(shop, set("id=shop; Path=/"))
	first.accept(weburl.MustParse("https://blog.example.test/"), set("id=blog; Path=/; Domain=shop.example.test"))
	assert.Equal(t, "id=shop", nextBatch(first, 0).header(shop))
}

func TestOddCookiesAreStoredAsTheyWereSet(t *testing.T) {
	t.Parallel()
	pairs := []string{`basket[1]={"a":"b\"c"}`, "town=Łódź", "old=caf\xe9", "alone"}
	first := newJar()
	first.accept(shop, set(pairs...))
	next := nextBatch(first, 0)
	assert.ElementsMatch(t, pairs, strings.Split(next.header(shop), "; "))
	assert.Len(t, next.forBrowser(shop.Site()), 3, "a browser could only be given another value for the one that is not UTF-8")
}
