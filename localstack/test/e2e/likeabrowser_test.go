package e2e

import (
	"crypto/rand"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func referrers(o *origin, target string) []string {
	return each(o.got(target), func(r request) string { return r.header.Get("Referer") })
}

func TestALinkIsAskedForWithItsPageAsReferer(t *testing.T) {
	t.Parallel()
	files := serve(t, site{"/plan.pdf": pdf("plan")})
	o := serve(t, site{
		"/":                page("Home", "/moved", "/keyed?api_key=x", "/out.pdf"),
		"/moved":           redirect("/minutes?y=1"),
		"/minutes?y=1":     page("Minutes", "/may.pdf"),
		"/may.pdf":         pdf("may"),
		"/out.pdf":         redirect(files.url + "/plan.pdf"),
		"/keyed?api_key=x": page("Keyed", "/inner"),
		"/inner":           page("Inner"),
	})
	job := spider(o.url)
	job.Documents = true
	sharedEmbedded(t).crawl(t, job)
	for target, want := range map[string]string{"/robots.txt": "", "/minutes": o.url + "/", "/may.pdf": o.url + "/minutes?y=1", "/inner": o.url + "/"} {
		assert.Equal(t, []string{want}, referrers(o, target), target)
	}
	assert.Equal(t, []string{o.url + "/"}, referrers(files, "/plan.pdf"))

	sharedEmbedded(t).crawl(t, spiderWith(o, `"headers": {"referer": "https://portal.test/"}`))
	assert.Equal(t, []string{o.url + "/", "https://portal.test/"}, referrers(o, "/inner"))
}

func TestAnotherRefererKeepsARequestConditional(t *testing.T) {
	t.Parallel()
	o := serve(t, site{"/a": page("A", "/leaf"), "/b": page("B", "/leaf"), "/leaf": with("Vary", "Referer", tagged(`"1"`, page("Leaf")))})
	for _, seed := range []string{"/a", "/b"} {
		sharedEmbedded(t).crawl(t, spider(o.url+seed))
	}
	require.Equal(t, []string{o.url + "/a", o.url + "/b"}, referrers(o, "/leaf"))
	assert.Equal(t, `"1"`, o.got("/leaf")[1].header.Get("If-None-Match"))
}

func TestOddCookiesAndRefererReachLaterPages(t *testing.T) {
	t.Parallel()
	for _, method := range []string{"http", "browser"} {
		t.Run(method, func(t *testing.T) {
			t.Parallel()
			pairs := []string{`cart[0]={"note":"a\"b"}`, "town=Łódź", "alone"}
			home := page("Home", "/next")
			for _, pair := range pairs {
				home = with("Set-Cookie", pair+"; Path=/", home)
			}
			o := serve(t, site{"/start": home, "/next": page("Next")})
			job := spider(o.url + "/start")
			job.Method = method
			sharedEmbedded(t).crawl(t, job)
			require.Equal(t, []string{o.url + "/start"}, referrers(o, "/next"))
			assert.ElementsMatch(t, pairs, strings.Split(o.got("/next")[0].header.Get("Cookie"), "; "))
		})
	}
}

func TestAWebsiteKeepsWhatItWonAtAGate(t *testing.T) {
	t.Parallel()
	var pass atomic.Value
	pass.Store("visit=" + rand.Text())
	o := serve(t, site{
		"/": func(w http.ResponseWriter, r *http.Request) {
			needsCookie(pass.Load().(string), page("Cellar"), html(ageGate))(w, r)
		},
		"/confirm": func(w http.ResponseWriter, r *http.Request) {
			w.Header()["Set-Cookie"] = []string{pass.Load().(string) + "; Max-Age=3600", "shop_session=" + rand.Text() + "; Max-Age=3600"}
			http.Redirect(w, r, "/", http.StatusSeeOther)
		},
	})
	s := sharedSplit(t)
	config := `{` + noRateLimit + `, "method": "auto", "gates": true, "steps": [{"name": "home", "type": "scrape", "config": {"url": "` + o.url + `/"}, "selectors": {"title": "title"}}]}`
	confirmations := func(website string) int {
		before := len(o.got("/confirm"))
		job := s.post(t, "/api/v1/jobs/trigger/"+website, `{"force": true}`).createdID(t)
		require.Equal(t, []string{"Cellar"}, s.left(t, job).titles())
		return len(o.got("/confirm")) - before
	}
	website := s.addWebsite(t, o, config)
	assert.Equal(t, 1, confirmations(website))
	seen := len(o.got("/"))
	assert.Zero(t, confirmations(website))
	for _, r := range o.got("/")[seen:] {
		assert.Equal(t, pass.Load(), r.header.Get("Cookie"))
	}
	assert.Equal(t, 1, confirmations(s.storeWebsite(t, o.url+"/other", config)), "another website")

	pass.Store("visit=" + rand.Text())
	assert.Equal(t, 1, confirmations(website), "the gate is back")
	assert.Zero(t, confirmations(website))

	db := must(pgx.Connect(t.Context(), s.postgres.URL()))
	defer db.Close(t.Context())
	must(db.Exec(t.Context(), `UPDATE gate_cookies SET expires_at = now() WHERE website_id = $1`, website))
	assert.Equal(t, 1, confirmations(website), "the cookie has expired")

	s.send(t, http.MethodDelete, "/api/v1/websites/"+website, "")
	assert.Zero(t, must(db.Exec(t.Context(), `SELECT FROM gate_cookies WHERE website_id = $1`, website)).RowsAffected())
}

func TestARefererHoldsNoSecret(t *testing.T) {
	t.Parallel()
	s, secret := sharedEmbedded(t), rand.Text()
	o := serve(t, site{"/list?v=" + secret: page("List", "/item"), "/item": page("Item")})
	s.recrawl(t, s.addWebsite(t, o, linkedPages(o.url+"/list", `"query_params": {"v": "`+s.setEnv(t, "TOKEN", secret)+`"},`, "")))
	assert.Equal(t, []string{o.url + "/"}, referrers(o, "/item"))
}
