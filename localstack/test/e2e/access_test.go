package e2e

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/gen/trawl/v1/trawlv1connect"
)

// linkedPages is a workflow that reads the pages that its start page links to. listConfig and global
// are further keys of the first step's config and of global_config, each with a last comma.
func linkedPages(start, listConfig, global string) string {
	return fmt.Sprintf(`{"name": %q, "base_url": %q,
		"global_config": {%s "rate_limit": {"requests_per_second": 0}, "retry": {"initial_delay": 0.1}},
		"steps": [
			{"name": "list", "type": "crawl", "method": "http", "config": {%s "url": %q,
				"extraction": {"item_selector": "a", "fields": {"url": {"attribute": "href"}}}}},
			{"name": "detail", "type": "scrape", "method": "http", "input_from": "list.detail_urls", "selectors": {"title": "title"}}]}`,
		rand.Text(), strings.Split(start, "?")[0], global, listConfig, start)
}

// left waits for a job to end, and returns what it has left.
func (a api) left(t testing.TB, id string) result {
	t.Helper()
	r := result{Job: a.watch(t, id, ended)}
	r.records = must(a.pages.ListPages(t.Context(), &trawlv1.ListPagesRequest{JobId: id, Limit: 1000})).Items
	r.outcomes = must(a.jobs.ListUrls(t.Context(), &trawlv1.ListUrlsRequest{Id: id, Limit: 1000})).Items
	return r
}

func (a api) runInline(t testing.TB, seed, config string) result {
	t.Helper()
	res, err := a.jobs.SubmitSeed(t.Context(), &trawlv1.SubmitSeedRequest{SeedUrl: seed, Config: config})
	require.NoError(t, err)
	return a.left(t, res.Job.Id)
}

func (a api) runLinked(t testing.TB, o *origin, listConfig, global string) result {
	t.Helper()
	return a.runInline(t, o.url+"/", linkedPages(o.url+"/", listConfig, global))
}

func needsHeader(name, value string, reply http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get(name) != value {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		reply(w, r)
	}
}

func TestSecretsGoOnlyToTheirOriginAndAreNeverStored(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		name, secret := "KEY_"+rand.Text(), rand.Text()
		must(trawlv1connect.NewEnvServiceClient(http.DefaultClient, s.url).SetEnv(t.Context(), &trawlv1.SetEnvRequest{Name: name, Value: secret}))
		other := serve(t, site{"/away": page("Away")})
		o := serve(t, site{
			"/robots.txt":        needsHeader("Authorization", "Bearer "+secret, text("User-agent: *", "Disallow: /closed")),
			"/?key=" + secret:    redirect("/in?key=" + secret),
			"/in?key=" + secret:  page("List", "/own?key="+secret, "/leave", "/closed", "/lure", "/lost?key="+secret),
			"/own?key=" + secret: needsHeader("Authorization", "Bearer "+secret, with("ETag", secret, page("Own"))),
			"/lure":              redirect("/echo?q=~ENV." + name + "~"),
			"/leave":             redirect(other.url + "/away"),
		})
		ref := "${ENV." + name + "}"
		r := s.runInline(t, o.url+"/", linkedPages(o.url+"/?key="+ref, "",
			`"authentication": {"type": "bearer", "token": "`+ref+`"}, "headers": {"X-Key": "`+ref+`"}, "cookies": {"key": "`+ref+`"},`))

		assert.ElementsMatch(t, []string{"Own", "Away"}, r.titles())
		assert.Equal(t, "skipped robots_disallowed", r.fates(o)["/closed"])
		assert.NotContains(t, fmt.Sprint(other.got("/")), secret)
		assert.NotContains(t, o.got("/echo")[0].target, secret, "a site chose where a secret goes")
		logs := must(s.jobs.ListLogs(t.Context(), &trawlv1.ListLogsRequest{Id: r.Id}))
		assert.NotContains(t, fmt.Sprint(r.Job, r.records, r.outcomes, logs, s.server, s.functions), secret)
	})
}

func TestAnExpiredTokenIsRefreshedOnceForAllTasks(t *testing.T) {
	t.Parallel()
	pages := site{
		"/":      needsHeader("Authorization", "Bearer old", page("List", numbered("/p", 8)...)),
		"/token": needsHeader("Content-Type", "application/json", body("application/json", `{"access_token": "new"}`)),
	}
	for _, path := range numbered("/p", 8) {
		pages[path] = needsHeader("Authorization", "Bearer new", page(path))
	}
	o := serve(t, pages)
	r := sharedEmbedded(t).runLinked(t, o, "",
		`"authentication": {"type": "bearer", "token": "old", "refresh_token": "r", "refresh_endpoint": "`+o.url+`/token"},`)
	assert.ElementsMatch(t, numbered("/p", 8), r.titles())
	assert.Len(t, o.got("/token"), 1)
}

func sessionLogin(o *origin) string {
	return `"authentication": {"type": "session", "session_config": {"login_url": "` + o.url + `/session",
		"body": {"type": "form", "data": {"password": "pw"}}}},`
}

func TestASessionThatEndsIsOpenedAgain(t *testing.T) {
	t.Parallel()
	var sessions atomic.Int32
	o := serve(t, site{
		"/session": func(w http.ResponseWriter, r *http.Request) {
			if r.Method != http.MethodPost {
				status(http.StatusMethodNotAllowed)(w, r)
				return
			}
			assert.Equal(t, "pw", r.PostFormValue("password"))
			with("Set-Cookie", fmt.Sprint("sid=", sessions.Add(1)), redirect("/welcome"))(w, r)
		},
		"/":      needsCookie("sid=1", page("List", "/a", "/b"), redirect("/login")),
		"/a":     needsCookie("sid=2", page("A"), redirect("/login")),
		"/b":     needsCookie("sid=2", page("B"), redirect("/login")),
		"/login": page("Log in"),
	})
	assert.ElementsMatch(t, []string{"A", "B"}, sharedEmbedded(t).runLinked(t, o, "", sessionLogin(o)).titles())
	assert.EqualValues(t, 2, sessions.Load())
}

func TestCredentialsThatNeverWorkAreNotTriedForEveryPage(t *testing.T) {
	t.Parallel()
	for _, signIn := range []http.HandlerFunc{page("Wrong password"), status(http.StatusForbidden)} {
		o := serve(t, site{"/session": signIn, "*": status(http.StatusUnauthorized)})
		urls := `"` + strings.Join(numbered(o.url+"/p", 12), `", "`) + `"`
		r := sharedEmbedded(t).recrawl(t, sharedEmbedded(t).addWebsite(t, o,
			`{"urls": [`+urls+`], "global_config": {`+sessionLogin(o)+` "rate_limit": {"requests_per_second": 0}}}`))
		for _, path := range numbered("/p", 12) {
			assert.Equal(t, "failed auth_failed", r.fates(o)[path])
		}
		assert.LessOrEqual(t, len(o.got("/session")), 2)
	}
}

func TestAStartURLBehindALoginPageFails(t *testing.T) {
	t.Parallel()
	o := serve(t, site{"/": redirect("/gate"), "/gate": html(`<form><input type=password></form><a href=/help>Help</a>`)})
	r := sharedEmbedded(t).runLinked(t, o, "", "")
	assert.Equal(t, "failed", r.status())
	assert.Equal(t, map[string]string{"/": "failed auth_failed"}, r.fates(o))
}

func TestAPostKeepsItsBodyOnlyThroughRedirectsThatSaySo(t *testing.T) {
	t.Parallel()
	expect := func(want string, reply http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			assert.Equal(t, want, r.Method+" "+string(must(io.ReadAll(r.Body))), r.URL)
			reply(w, r)
		}
	}
	o := serve(t, site{
		"/":        expect("POST q=1", with("Location", "/search", status(http.StatusTemporaryRedirect))),
		"/search":  expect("POST q=1", with("Location", "/results", status(http.StatusFound))),
		"/results": expect("GET ", page("Results", "/a")),
		"/a":       expect("GET ", page("A")),
	})
	r := sharedEmbedded(t).runLinked(t, o, `"http_method": "POST", "body": {"type": "form", "data": {"q": 1}},`, "")
	assert.Equal(t, []string{"A"}, r.titles())
}

func TestEveryRequestGoesThroughTheProxyAndTheGuardStillHolds(t *testing.T) {
	t.Parallel()
	o, forbidden := serve(t, site{}), serveForbidden(t, site{})
	proxy := serve(t, site{o.url + "/": page("List", "/a", forbidden.url+"/b"), o.url + "/a": page("A")})
	through := func(proxy *origin) string {
		return `"proxy": {"enabled": true, "config": {"url": "` + proxy.url + `"}},`
	}

	r := sharedEmbedded(t).runLinked(t, o, "", through(proxy))
	assert.Equal(t, []string{"A"}, r.titles())
	assert.Equal(t, "failed address_blocked", r.fates(forbidden)["/b"])
	assert.Equal(t, []string{o.url + "/robots.txt", o.url + "/", o.url + "/a"}, targets(proxy.got("")))

	assert.Equal(t, "failed address_blocked", sharedEmbedded(t).runLinked(t, o, "", through(forbidden)).fates(o)["/"])
	assert.Empty(t, append(o.got(""), forbidden.got("")...))
}

func TestNoRequestIsMadeOnceAStepsTimeIsUp(t *testing.T) {
	t.Parallel()
	o := serve(t, site{"/robots.txt": text(), "/": page("List", numbered("/p", 20)...), "*": newGate().before(page("Late"))})
	config := strings.Replace(linkedPages(o.url+"/", "", ""), `"name": "detail",`, `"name": "detail", "timeout": 1,`, 1)
	r := sharedEmbedded(t).runInline(t, o.url+"/", config)
	for _, path := range numbered("/p", 20) {
		assert.Equal(t, "failed step_timeout", r.fates(o)[path])
	}
	assert.LessOrEqual(t, len(o.got("/p")), 5)
}
