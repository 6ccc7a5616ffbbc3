package e2e

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func titleAndChange(p *trawlv1.Page) string { return p.Title + " " + p.Change }

// priced runs a stored website that reads the pages which its start page links to, once in each currency.
func (a api) priced(t *testing.T, o *origin, start, global string, currencies ...string) (got []string) {
	t.Helper()
	config := strings.Replace(linkedPages(o.url+start, "", global), `"steps"`, `"variables": {"currency": "USD"}, "steps"`, 1)
	website := a.addWebsite(t, o, config)
	for _, currency := range currencies {
		job := a.post(t, "/api/v1/jobs/submit-seed", `{"website_id": %q, "seed_url": %q, "variables": {"currency": %q}}`, website, o.url+"/", currency)
		r := a.left(t, job.createdID(t))
		got = append(got, each(r.records, titleAndChange)...)
	}
	return got
}

func cookieOf(r *http.Request, name string) string {
	if cookie, err := r.Cookie(name); err == nil {
		return cookie.Value
	}
	return ""
}

func TestAPageIsReusedOnlyInTheCurrencyThatItWasGotIn(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		var sessions sync.Map
		pages := site{"/p": func(w http.ResponseWriter, r *http.Request) {
			kept, _ := sessions.LoadOrStore(cookieOf(r, "sid"), "")
			tagged(`"same"`, page(cmp.Or(cookieOf(r, "currency"), kept.(string))))(w, r)
		}, "/": page("List", "/p")}
		for _, currency := range []string{"USD", "EUR"} {
			pages["/?cookie="+currency] = tagged(`"list"`, with("Set-Cookie", "currency="+currency, page("List", "/p")))
			pages["/?session="+currency] = func(w http.ResponseWriter, r *http.Request) {
				id := rand.Text()
				sessions.Store(id, currency)
				with("Set-Cookie", "sid="+id, page("List", "/p"))(w, r)
			}
		}
		for start, global := range map[string]string{
			"/":                               `"cookies": {"currency": "${variables.currency}"},`,
			"/?cookie=${variables.currency}":  "",
			"/?session=${variables.currency}": "",
		} {
			assert.Equal(t, []string{"USD new", "USD unchecked", "EUR changed", "EUR unchecked"}, s.priced(t, serve(t, pages), start, global, "USD", "USD", "EUR", "EUR"), start)
		}
	})
}

func TestAStepThatChoosesTheCurrencyIsNeverReusedAndAPageThatHasGoneIsNot(t *testing.T) {
	t.Parallel()
	s, o := sharedEmbedded(t), serve(t, site{
		"/eur": with("Set-Cookie", "sid=a1", redirect("/done")), "/done": page("Done"), "/": page("List", "/p"),
		"/p": inTurn(page("P"), status(http.StatusNotFound)),
	})
	website := s.addWebsite(t, o, strings.NewReplacer(
		`"steps": [`, `"steps": [{"name": "choose", "type": "scrape", "method": "http", "config": {"url": "`+o.url+`/eur"}},`,
		`"name": "list",`, `"name": "list", "input_from": "choose.detail_urls",`).Replace(linkedPages(o.url+"/", "", "")))
	s.recrawl(t, website)
	again := s.recrawl(t, website)
	assert.Equal(t, "stored reused", again.fates(o)["/p"])
	assert.Equal(t, []any{"new"}, s.get(t, "/api/v1/pages/"+again.records[0].Id+"/versions").column("data.items", "change"))
	assert.Len(t, o.got("/eur"), 2)

	s.runWebsite(t, website)
	assert.Equal(t, "failed http_404", s.recrawl(t, website).fates(o)["/p"])
}

func TestAPageOnWhichNothingMatchedIsAskedForAgain(t *testing.T) {
	t.Parallel()
	o := serve(t, site{"/": page("List", "/p"), "/p": tagged(`"same"`, inTurn(html("<p>This has no title"), page("Back")))})
	got := sharedEmbedded(t).priced(t, o, "/", "", "USD", "USD", "USD")
	assert.Equal(t, []string{" new", "Back changed", "Back unchecked"}, got)
}

func TestA304AnswersOnlyTheRequestThatGotThePageOrTheFile(t *testing.T) {
	t.Parallel()
	who := func(r *http.Request) string {
		return "For " + r.Header.Get("Accept-Language") + r.Header.Get("X-Key") + r.Header.Get("Cookie")
	}
	s, o := sharedEmbedded(t), serve(t, site{
		"/":      tagged(`"same"`, func(w http.ResponseWriter, r *http.Request) { page(strings.ToUpper(who(r)), "/a.pdf")(w, r) }),
		"/a.pdf": tagged(`"same"`, func(w http.ResponseWriter, r *http.Request) { pdf(who(r))(w, r) }),
	})
	key := s.setEnv(t, "KEY", "first-key")
	check := func(global, want, fate string) {
		t.Helper()
		r := s.finish(t, s.post(t, "/api/v1/jobs", `{"urls": [%q], "documents": true, "global_config": {%s "rate_limit": {"requests_per_second": 0}}}`, o.url+"/", global).createdID(t))
		require.Len(t, r.records, 1)
		assert.Equal(t, strings.ToUpper(want), r.records[0].Title)
		assert.Equal(t, "stored "+fate, r.fates(o)["/"], want)
		assert.Contains(t, s.get(t, "/api/v1/documents/"+r.records[0].Documents[0].GetId()).body, want)
		files := o.got("/a.pdf")
		assert.Equal(t, fate == "not_modified", files[len(files)-1].header.Get("If-None-Match") != "", want)
	}
	check(`"cookies": {"member": "yes"},`, "For member=yes", "fetched")
	check(``, "For", "fetched")
	check(`"headers": {"Accept-Language": "de"},`, "For de", "fetched")
	check(`"headers": {"Accept-Language": "de"},`, "For de", "not_modified")
	keyed := fmt.Sprintf(`"headers": {"X-Key": %q},`, key)
	check(keyed, "For first-key", "fetched")
	check(keyed, "For first-key", "not_modified")
	s.send(t, "PUT", "/api/v1/env/"+key[len("${ENV."):len(key)-1], `{"value": "second-key"}`).is(t, 200, nil)
	check(keyed, "For second-key", "fetched")
}

func TestABulkListReusesNoPageThatVariesByAnythingOrIsAnothers(t *testing.T) {
	t.Parallel()
	s, o := sharedEmbedded(t), serve(t, site{
		"/a": page("A"), "/any": with("Vary", "*", tagged(`"1"`, page("Any"))),
	})
	send := func(global string) map[string]string {
		return s.finish(t, s.post(t, "/api/v1/crawl/batch", `{"urls": [%q, %q], "global_config": {%s}}`, o.url+"/a", o.url+"/any", global).createdID(t)).fates(o)
	}
	const member = `"authentication": {"type": "bearer", "token": "t0ken-1"}`
	send(member)
	assert.Equal(t, map[string]string{"/a": "stored reused", "/any": "stored fetched"}, send(member))
	assert.Equal(t, map[string]string{"/a": "stored fetched", "/any": "stored fetched"}, send(""))
}

func TestARenderedPageIsReusedOnlyUnderTheCookiesThatAScriptSet(t *testing.T) {
	t.Parallel()
	session := rand.Text()
	pages := site{"/p": html(`<title></title><p>Price<script>
		document.cookie = "sessionid=` + session + `"; document.title = document.cookie.match(/currency=(\w+)/)[1] + " ` + session + `"</script>`)}
	for _, currency := range []string{"USD", "EUR"} {
		pages["/?c="+currency] = html(`<a href=/p>p</a><script>document.cookie = "currency=` + currency + `"</script>`)
	}
	s, o := sharedEmbedded(t), serve(t, pages)
	website := s.addWebsite(t, o, strings.NewReplacer(`"method": "http"`, `"method": "browser"`, `"steps"`, `"variables": {"currency": "USD"}, "steps"`).
		Replace(linkedPages(o.url+"/?c=${variables.currency}", "", `"authentication": {"type": "bearer", "token": "t0ken-1"},`)))
	var got []string
	for _, currency := range []string{"USD", "USD", "EUR"} {
		job := s.post(t, "/api/v1/jobs/submit-seed", `{"website_id": %q, "seed_url": %q, "variables": {"currency": %q}}`, website, o.url+"/?c="+currency, currency)
		got = append(got, each(s.left(t, job.createdID(t)).records, titleAndChange)...)
	}
	const hidden = " ~ENV.signin.cookie.sessionid~ "
	assert.Equal(t, []string{"USD" + hidden + "new", "USD" + hidden + "unchecked", "EUR" + hidden + "changed"}, got)
}
