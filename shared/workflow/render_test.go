package workflow_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

func scrapeIn(method, keys string) string {
	return "steps: [{name: page, type: scrape, method: " + method + ", selectors: {content: main}, config: {" + keys + "}}]"
}

func rendered(u weburl.URL, body string) workflow.Answer {
	a := answer(u, body)
	a.Rendered = true
	return a
}

func TestABrowserIsGivenEveryDefault(t *testing.T) {
	t.Parallel()
	_, request := first(t, seeded(t, scrapeIn("auto", "infinite_scroll: true, actions: [{type: scroll}]"), "/"))
	assert.Equal(t, &workflow.Render{
		WaitUntil: "networkidle", Viewport: config.Viewport{Width: 1920, Height: 1080}, JavaScript: true, Images: true,
		Actions:  []config.Action{{Type: "scroll", Direction: "bottom", Count: 1}},
		Scroll:   &config.InfiniteScroll{Enabled: true, MaxScrolls: 10, ScrollDelay: 1000, NoChangeLimit: 3},
		PageLoad: 30 * time.Second, SelectorWait: 10 * time.Second,
	}, request.Render)
	assert.Nil(t, request.Gates)

	_, request = first(t, seeded(t, scrapeIn("http", ""), "/"))
	assert.Nil(t, request.Render)
}

func TestASpidersSecretsGoOnlyToItsOwnOriginAndAreNotArchived(t *testing.T) {
	t.Parallel()
	const text = `
		method: browser
		base_url: https://shop.test
		gates: {cookies: {age: "${ENV.AGE}"}}
		browser:
			user_agent: Reader/1
			extra_headers: {Accept-Language: id, X-Key: "${ENV.KEY}"}
			cookies: [{name: sid, value: "${ENV.SID}"}]`
	p := compile(t, text, config.Run{}, env{"AGE": "age-secret", "KEY": "key-secret", "SID": "sid-secret"})
	own, err := p.Request(workflow.Task{URL: weburl.MustParse(origin + "/a")})
	require.NoError(t, err)
	assert.EqualValues(t, map[string][]string{"User-Agent": {"Reader/1"}, "Accept-Language": {"id"}}, own.Header)
	assert.Equal(t, "key-secret", own.Private.Get("X-Key"))
	assert.Equal(t, []config.BrowserCookie{{Name: "sid", Value: "sid-secret", Path: "/"}}, own.Render.Cookies)
	assert.Equal(t, &workflow.Gates{Cookie: "age=age-secret", Birth: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)}, own.Gates)

	other, err := p.Request(workflow.Task{URL: weburl.MustParse("https://other.test/")})
	require.NoError(t, err)
	assert.Empty(t, other.Render.Cookies)
	assert.Empty(t, other.Gates.Cookie)

	archived, _ := p.ConcealBody([]byte("age-secret key-secret sid-secret"))
	assert.Equal(t, "~ENV.AGE~ ~ENV.KEY~ ~ENV.SID~", string(archived))
}

func TestASecretIsTypedOnlyAtAnOriginThatTheConfigNames(t *testing.T) {
	t.Parallel()
	text := "base_url: https://shop.test\n" + scrapeIn("browser", `actions: [{type: fill, selector: input, value: "${ENV.PIN}"}]`)
	p := compile(t, text, config.Run{}, env{"PIN": "pin-secret"})
	task, request := first(t, p)
	assert.Equal(t, "pin-secret", request.Render.Actions[0].Value)
	assert.True(t, request.Render.TypesSecret)
	assert.NotContains(t, string(task.Input)+task.Identity+p.Scrub("cannot type pin-secret"), "pin-secret")

	task.URL = weburl.MustParse("https://other.test/")
	_, err := p.Request(task)
	assert.ErrorContains(t, err, "https://other.test is not an origin that the config names")
}

func TestItemsThatAreTypedIntoOnePageAreTasksOfTheirOwn(t *testing.T) {
	t.Parallel()
	p := seeded(t, `
		steps:
		- {name: terms, type: crawl, method: api}
		- name: search
			type: scrape
			method: browser
			input_from: terms
			config: {url: "https://shop.test/search", actions: [{type: fill, selector: input, value: "${input.term}"}]}`, "/")
	y, err := readFirst(t, p, `[{"term": "tea"}, {"term": "rice"}]`)
	require.NoError(t, err)
	require.Len(t, y.Tasks, 2)
	assert.NotEqual(t, y.Tasks[0].Identity, y.Tasks[1].Identity)
	request, err := p.Request(y.Tasks[1])
	require.NoError(t, err)
	assert.Equal(t, "rice", request.Render.Actions[0].Value)
}

func TestAPageIsNotReusedIfTheBrowserWouldShowAnother(t *testing.T) {
	t.Parallel()
	recipes := map[[16]byte]string{}
	for _, text := range []string{
		scrapeIn("http", ""), scrapeIn("auto", ""), scrapeIn("browser", ""), scrapeIn("browser", "wait_until: load"),
		scrapeIn("browser", "viewport: {width: 400, height: 800}"), scrapeIn("browser", "actions: [{type: click, selector: a}]"),
		scrapeIn("browser", "screenshot: true"),
	} {
		_, request := first(t, seeded(t, text, "/"))
		assert.Empty(t, recipes[request.Recipe], text)
		recipes[request.Recipe] = text
		assert.Equal(t, !strings.Contains(text, "screenshot"), request.Reusable, text)
	}
}

func TestNoscriptIsNoPartOfAPageWhoseScriptsRan(t *testing.T) {
	t.Parallel()
	for keys, want := range map[string]string{"": "Tea", "javascript_enabled: false": "Turn scripts on"} {
		p := seeded(t, scrapeIn("browser", keys), "/")
		task, _ := first(t, p)
		y, err := p.Read(task, rendered(task.URL, `<body><noscript><main>Turn scripts on</main></noscript><main>Tea</main>`))
		require.NoError(t, err)
		assert.Equal(t, want, y.Items[0].Content)
	}
}

func TestARouteIsAPageForTheStepsThatHaveABrowser(t *testing.T) {
	t.Parallel()
	for method, want := range map[string][]string{
		"browser": {origin + "/app#/item/1", origin + "/b#!/2", origin + "/c"},
		"http":    {origin + "/app", origin + "/b", origin + "/c"},
	} {
		p := seeded(t, `
			steps:
			- {name: list, type: crawl, method: browser, selectors: {url: a}}
			- {name: item, type: scrape, input_from: list, method: `+method+`}`, "/app#/list")
		task, _ := first(t, p)
		assert.Equal(t, origin+"/app#/list", task.URL.String())
		y, err := p.Read(task, rendered(task.URL, `<a href="#/item/1"></a><a href="/b#!/2"></a><a href="/c#top"></a>`))
		require.NoError(t, err)
		var got []string
		for _, next := range y.Tasks {
			got = append(got, next.URL.String())
		}
		assert.Equal(t, want, got)
	}
}

func TestARouteMayHoldThePagesNumberAndASecret(t *testing.T) {
	t.Parallel()
	p := compile(t, `
		steps:
		- name: list
			type: crawl
			method: browser
			config:
				url: https://shop.test/#/${ENV.KEY}/4
				extraction: {item_selector: li}
				pagination: {type: url_pattern, url_template: "#/${ENV.KEY}/{page}"}`, config.Run{}, env{"KEY": "key-secret"})
	task, _ := first(t, p)
	y, err := p.Read(task, rendered(task.URL, "<li>Tea</li>"))
	require.NoError(t, err)
	require.Len(t, y.Tasks, 1)
	assert.Equal(t, "#/~ENV.KEY~/5", y.Tasks[0].URL.Route())
	assert.Equal(t, "#/key-secret/5", p.Reveal(y.Tasks[0].URL).Route())
}
