package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/gen/trawl/v1/trawlv1connect"
)

const loginForm = `<title>Sign in</title><form method="post" action="/session"><input type="hidden" name="csrf" value="t1">
	<input id="user" name="user"><input id="password" type="password" name="password"><button id="sign-in" name="op" value="in">Go</button></form>`

// memberSite guards its form as Django does, and has one live session at a time.
type memberSite struct {
	*origin
	session, tries atomic.Int32
}

var showLoginForm = with("Set-Cookie", "guard=g1; Path=/", html(loginForm))

// serveMembers answers a request for one of the pages with outside, unless it has the session.
// The first request for lapseAt ends that session.
func serveMembers(t *testing.T, pages site, outside http.HandlerFunc, lapseAt string) *memberSite {
	m := &memberSite{}
	all := site{"/login": showLoginForm, "/session": func(w http.ResponseWriter, r *http.Request) {
		m.tries.Add(1)
		switch own := "http://" + r.Host; {
		case r.PostFormValue("csrf") != "t1", r.PostFormValue("op") != "in", !strings.Contains(r.Header.Get("Cookie"), "guard=g1"):
			status(http.StatusForbidden)(w, r)
		case r.Header.Get("Origin") != "" && (r.Header.Get("Origin") != own || !strings.HasPrefix(r.Referer(), own)):
			status(http.StatusForbidden)(w, r)
		case r.PostFormValue("password") != "open-sesame":
			showLoginForm(w, r)
		default:
			with("Set-Cookie", fmt.Sprintf("sid=%d; Path=/", m.session.Add(1)), redirect("/"))(w, r)
		}
	}}
	for target, reply := range pages {
		all[target] = func(w http.ResponseWriter, r *http.Request) {
			if target == lapseAt && r.Context().Value(earlier{}) == 0 {
				m.session.Add(1)
			}
			if sid, err := r.Cookie("sid"); err == nil && sid.Value == fmt.Sprint(m.session.Load()) {
				reply(w, r)
			} else {
				outside(w, r)
			}
		}
	}
	m.origin = serve(t, all)
	return m
}

func (m *memberSite) auth(password, more string) string {
	return fmt.Sprintf(`"authentication": {"type": "session", "session_config": {%s "login_url": %q,
		"body": {"type": "form", "data": {"user": "ada", "password": %q}}}}`, more, m.url+"/login", password)
}

func spiderWith(o *origin, global string) *newJob {
	return &newJob{SeedUrls: []string{o.url + "/"}, GlobalConfig: `{` + global + `, "rate_limit": {"requests_per_second": 0}}`}
}

// orderPages is a list of three pages with two orders on each.
func orderPages() site {
	pages := site{}
	for i, target := range []string{"/", "/?page=2", "/?page=3"} {
		list := `<title>Orders</title><div class="orders">`
		for _, path := range numbered("/o", 6)[2*i:][:2] {
			pages[path] = html("<title>" + path + "</title><h1>" + path + "</h1>")
			list += `<p class="order"><a href="` + path + `">Order</a></p>`
		}
		if list += "</div>"; i < 2 {
			list += fmt.Sprintf(`<a class="next" href="/?page=%d">Next</a>`, i+2)
		}
		pages[target] = html(list)
	}
	return pages
}

// orderSteps reads orderPages. before is any steps that come first, and source the list's input_from.
func orderSteps(o *origin, global, before, source string) string {
	return fmt.Sprintf(`{"base_url": %q, "global_config": {%s "rate_limit": {"requests_per_second": 0}}, "steps": [%s
		{"name": "list", "type": "crawl", "input_from": %q, "config": {"url": "/", "pagination": {"type": "next_button", "selector": ".next"},
			"extraction": {"item_selector": ".order", "fields": {"url": {"selector": "a", "attribute": "href"}}}}},
		{"name": "order", "type": "scrape", "input_from": "list", "selectors": {"title": "h1"}}]}`, o.url, global, before, source)
}

var waysToAskForALogin = map[string]http.HandlerFunc{
	"by redirect": redirect("/login"),
	"in place":    showLoginForm,
	"with 403": with("Content-Type", "text/html", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusForbidden)
		_, _ = w.Write([]byte(loginForm))
	}),
}

func TestALapsedSessionIsOpenedAgainThroughItsForm(t *testing.T) {
	t.Parallel()
	for way, outside := range waysToAskForALogin {
		for _, lapseAt := range []string{"/?page=2", "/o5"} {
			m := serveMembers(t, orderPages(), outside, lapseAt)
			r := sharedEmbedded(t).runInline(t, m.url+"/", orderSteps(m.origin, m.auth("open-sesame", `"signed_in": ".orders",`)+",", "", ""))
			assert.ElementsMatch(t, numbered("/o", 6), r.titles(), "%s at %s", way, lapseAt)
			assert.False(t, r.Incomplete)
			assert.EqualValues(t, 2, m.tries.Load())
		}
	}
}

func TestAWrongPasswordIsSentOnceAndFailsTheJob(t *testing.T) {
	t.Parallel()
	public := serve(t, hub(1))
	for _, c := range []struct{ password, more, says string }{
		{"guess", "", "the login form came back"},
		{"open-sesame", `"signed_in": "#account",`, "signed_in"},
	} {
		m := serveMembers(t, hub(3), page("For anyone"), "")
		job := spiderWith(m.origin, m.auth(c.password, c.more))
		job.SeedUrls = append(job.SeedUrls, m.url+"/p1", m.url+"/p2")
		r := sharedEmbedded(t).crawl(t, job)
		assert.Equal(t, "failed", r.status())
		assert.Contains(t, r.GetErrorMessage(), c.says)
		assert.Contains(t, r.GetErrorMessage(), "auth_failed")
		assert.Empty(t, r.records)
		assert.EqualValues(t, 1, m.tries.Load())
	}

	m := serveMembers(t, hub(1), redirect("/login"), "")
	mixed := serve(t, site{"/": page("List", public.url+"/p0", m.url+"/p0")})
	config := strings.Replace(linkedPages(mixed.url+"/", "", ""), `"selectors"`, `"config": {"url": "`+m.url+`/p0", `+m.auth("guess", "")+`}, "selectors"`, 1)
	assert.Equal(t, "failed", sharedEmbedded(t).runInline(t, mixed.url+"/", config).status(), "though its first step needed no password")
}

func TestAPasswordGoesToNoOriginThatOnlyTheFormNames(t *testing.T) {
	t.Parallel()
	other := serve(t, site{})
	m := &memberSite{origin: serve(t, site{"/login": html(strings.Replace(loginForm, "/session", other.url+"/session", 1))})}
	r := sharedEmbedded(t).crawl(t, spiderWith(m.origin, m.auth("open-sesame", "")))
	assert.Contains(t, r.GetErrorMessage(), "the login form is sent to "+other.url)
	assert.Empty(t, other.got(""))
}

func TestALoginPageIsNoRecordAndNoEndOfAList(t *testing.T) {
	t.Parallel()
	const steps = `
		{"name": "form", "type": "scrape", "config": {"url": "/login"}, "selectors": {"csrf": {"selector": "[name=csrf]", "attribute": "value"}}},
		{"name": "send", "type": "scrape", "input_from": "form", "selectors": {"heading": "title"},
			"config": {"url": "/session", "body": {"type": "form", "data": {"csrf": "${input.csrf}", "op": "in", "password": "open-sesame"}}}},`
	for way, outside := range waysToAskForALogin {
		for _, c := range []struct{ global, before, source string }{{`"cookies": {"sid": "0"},`, "", ""}, {"", steps, "send"}} {
			m := serveMembers(t, orderPages(), outside, "/?page=3")
			r := sharedEmbedded(t).runInline(t, "", orderSteps(m.origin, c.global, c.before, c.source))
			assert.Equal(t, "failed auth_failed", r.fates(m.origin)["/?page=3"], way)
			assert.Subset(t, numbered("/o", 4), r.titles())
			assert.True(t, r.Incomplete)
		}

		pages := orderPages()
		pages["/o1"], pages["/?page=2"], pages["/login"] = outside, outside, status(http.StatusNotFound)
		o := serve(t, pages)
		r := sharedEmbedded(t).runInline(t, o.url+"/", orderSteps(o, "", "", ""))
		assert.Subset(t, r.fates(o), map[string]string{"/o1": "failed auth_failed", "/?page=2": "failed auth_failed"}, way)
		assert.Equal(t, []string{"/o0"}, r.titles())
		assert.True(t, r.Incomplete)
	}
}

func TestALoginPageIsNoDocumentAndNoAnswerOfAnAPI(t *testing.T) {
	t.Parallel()
	pages := site{"/": page("Home", "/terms.pdf"), "/terms.pdf": pdf("%PDF terms"), "/api": body("application/json", `{"items": [{"title": "One"}]}`)}
	s, m := sharedEmbedded(t), serveMembers(t, pages, showLoginForm, "/terms.pdf")
	job := spiderWith(m.origin, m.auth("open-sesame", ""))
	job.Documents = true
	documents := s.left(t, s.start(t, job)).titled(t, "Home").Documents
	require.Len(t, documents, 1)
	assert.Equal(t, "%PDF terms", s.get(t, "/api/v1/documents/"+documents[0].GetId()).body)

	m = serveMembers(t, pages, showLoginForm, "/api")
	r := s.runInline(t, m.url+"/api", `{"global_config": {`+m.auth("open-sesame", "")+`},
		"steps": [{"name": "items", "type": "crawl", "method": "api", "config": {"response": {"data_path": "items"}}}]}`)
	assert.Len(t, r.records, 1)
}

func TestASpiderIsIncompleteOnlyIfALoginKeptItFromItsOwnPages(t *testing.T) {
	t.Parallel()
	o := serve(t, site{
		"/": page("Home", "/login", "/club/login", "/account", "/news"), "/club/login": showLoginForm, "/account": redirect("/login?next=/account"), "/login?next=/account": showLoginForm,
		"/news": html(`<title>News</title><aside><form><input name=user><input type=password></form></aside><h1>Rain</h1>`),
	})
	r := sharedEmbedded(t).crawl(t, spider(o.url+"/"))
	assert.ElementsMatch(t, []string{"Home", "News"}, r.titles())
	assert.Subset(t, r.fates(o), map[string]string{"/login": "refused action", "/club/login": "skipped login_page", "/account": "failed auth_failed"})
	assert.False(t, r.Incomplete)

	assert.True(t, sharedEmbedded(t).crawl(t, spiderWith(o, `"cookies": {"sid": "stale"}`)).Incomplete)

	m := serveMembers(t, site{"/": page("Home", "/login")}, showLoginForm, "")
	job := spiderWith(m.origin, m.auth("open-sesame", ""))
	job.FollowTraps = true // or the link would be refused unseen
	r = sharedEmbedded(t).crawl(t, job)
	assert.Equal(t, []string{"Home"}, r.titles())
	assert.False(t, r.Incomplete)
	assert.EqualValues(t, 1, m.tries.Load())
}

func TestASpiderFollowsNoSignOutLink(t *testing.T) {
	t.Parallel()
	o := serve(t, site{
		"/": html(`<title>Home</title><a href="/users/sign_out">more</a> <a href="/bye">Abmelden</a> <a href="/x"><img alt="Log out"></a>
			<a href="/leave">more</a> <a href="/blog/how-to-log-out">How to log out</a>`),
		"/leave": redirect("/logout"), "/blog/how-to-log-out": page("Article", "/bye"),
	})
	s := sharedEmbedded(t)
	r := s.crawl(t, spider(o.url+"/"))
	assert.ElementsMatch(t, []string{"Home", "Article"}, r.titles())
	assert.False(t, r.Incomplete)
	for path, want := range map[string]string{"/users/sign_out": "refused", "/bye": "refused", "/x": "refused", "/leave": "skipped"} {
		why := s.why(t, r.Id, o.url+path)
		assert.Equal(t, want+" sign_out", fate(why))
		assert.Contains(t, why.GetDetail(), "sign-out link")
	}
	for _, path := range []string{"/users", "/bye", "/x", "/logout"} {
		assert.Empty(t, o.got(path))
	}
}

// signInExample returns the config under "Signing in with a browser" in the manual, for another site and password.
func signInExample(t *testing.T, s *stack, o *origin, password string) string {
	_, section, _ := strings.Cut(string(must(os.ReadFile("../../../docs/guides/credentials.md"))), "### Signing in with a browser")
	_, example, _ := strings.Cut(section, "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	prefix, env := "E"+rand.Text(), trawlv1connect.NewEnvServiceClient(http.DefaultClient, s.url)
	for name, value := range map[string]string{"_USER": "ada.lovelace", "_PASSWORD": password} {
		must(env.SetEnv(t.Context(), &trawlv1.SetEnvRequest{Name: prefix + name, Value: value}))
	}
	var config map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(strings.NewReplacer("https://example.com", o.url, "ENV.SHOP", "ENV."+prefix).Replace(example)), &config))
	config["global_config"] = map[string]any{"rate_limit": map[string]any{"requests_per_second": 0}, "timeout": map[string]any{"selector_wait": 3}}
	return string(must(json.Marshal(config)))
}

func TestTheBrowsersSignInExampleReadsEveryPageOfItsList(t *testing.T) {
	t.Parallel()
	s := sharedEmbedded(t)
	m := serveMembers(t, orderPages(), redirect("/login"), "")
	r := s.runInline(t, "", signInExample(t, s, m.origin, "open-sesame"))
	assert.ElementsMatch(t, numbered("/o", 6), r.titles())
	assert.False(t, r.Incomplete)
	assert.EqualValues(t, 1, m.tries.Load())

	m = serveMembers(t, orderPages(), redirect("/login"), "/?page=2")
	r = s.runInline(t, "", signInExample(t, s, m.origin, "open-sesame"))
	assert.Subset(t, r.titles(), numbered("/o", 6)[2:], "a later page signs in again")
	assert.Subset(t, numbered("/o", 6), r.titles())

	m = serveMembers(t, orderPages(), redirect("/login"), "")
	r = s.runInline(t, "", signInExample(t, s, m.origin, "a-wrong-guess"))
	assert.Equal(t, "failed", r.status())
	assert.Equal(t, "failed auth_failed", r.fates(m.origin)["/login"])
	assert.EqualValues(t, 1, m.tries.Load())
}
