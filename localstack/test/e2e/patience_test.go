package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

// clickOn reads the list at a URL in a browser, by its button.
func (a api) clickOn(t testing.TB, url string) result {
	t.Helper()
	return a.runInline(t, url, fmt.Sprintf(`{%s, "steps": [{"name": "list", "type": "crawl", "method": "browser", "config": {
		"pagination": {"type": "next_button", "selector": "button"}, "extraction": {"item_selector": "li", "fields": {"title": "b"}}}}]}`, noRateLimit))
}

func (s *stack) logOf(t *testing.T, id string) string {
	t.Helper()
	return fmt.Sprint(s.get(t, "/api/v1/jobs/"+id+"/logs").at("data.logs"))
}

func TestAListGoesOnByAButtonThatIsAwayForAMoment(t *testing.T) {
	t.Parallel()
	o := serve(t, site{"/": html(`<ul id="list"></ul><button id="more">More</button><script>
		let n = 0
		const button = more, grow = button.onclick = () => {
			list.innerHTML += "<li><b>item" + n + "</b>"
			if (++n == 1) button.hidden = true; else button.remove()
			if (n < 3) setTimeout(() => { button.hidden = false; document.body.append(button) }, 1500)
		}
		grow()</script>`)})
	s := sharedEmbedded(t)
	r := s.clickOn(t, o.url)
	assert.Equal(t, []string{"item0", "item1", "item2"}, r.titles())
	assert.Equal(t, "page 3 of the list", r.outcomes[2].GetDetail())
	log := s.logOf(t, r.Id)
	assert.Contains(t, log, "(rendered): page 2 of the list")
	assert.Contains(t, log, `"button", which is absent`)
}

func TestWhyTellsOfTheClickThatFailed(t *testing.T) {
	t.Parallel()
	o := serve(t, site{"/": html(`<li><b>first</b></li><button onclick="location = '/next'">More</button>`), "/next": status(http.StatusBadRequest)})
	s := sharedEmbedded(t)
	r := s.clickOn(t, o.url)
	assert.Equal(t, []string{"first"}, r.titles())
	why := s.why(t, r.Id, o.url)
	assert.Equal(t, "failed http_400", fate(why))
	assert.Contains(t, why.GetDetail(), "page 2 of the list: ")
}

func TestAPageThatOnlyMovesOnIsFollowedAndAnEmptyOneIsWarnedOf(t *testing.T) {
	t.Parallel()
	o := serve(t, site{
		"/old": html(`<title>Moved</title><p>Redirecting...</p><script>setTimeout(() => location.href = "/new", 1500)</script>`),
		"/new": page("New"), "/broken": html(`<title>App</title><div id="root"></div><script src="/gone.js"></script>`),
	})
	s := sharedEmbedded(t)
	r := s.crawl(t, byAuto(o.url+"/old", o.url+"/broken"))
	assert.ElementsMatch(t, []string{"New", "App"}, r.titles())
	log := s.logOf(t, r.Id)
	assert.Contains(t, log, o.url+"/broken is still empty after rendering")
	assert.NotContains(t, log, o.url+"/old is still empty")
}

func TestAFormIsSentOnceThoughAnActionFailsAfterIt(t *testing.T) {
	t.Parallel()
	o := serve(t, site{
		"/":                      html(`<form action="/denied"><input name="password"><button>Go</button></form>`),
		"/denied?password=guess": html(`<title>Wrong password</title><p>Try again`),
	})
	r := sharedEmbedded(t).scrapeInBrowser(t, o.url, `"actions": [{"type": "fill", "selector": "input", "value": "guess"},
		{"type": "click", "selector": "button"}, {"type": "wait", "selector": ".orders", "timeout": 100}]`)
	assert.Equal(t, "failed action_failed", fate(r.outcomes[0]))
	assert.Contains(t, r.outcomes[0].GetDetail(), `on the page "Wrong password" at /denied; it is not tried again`)
	assert.Len(t, o.got("/denied"), 1)
}
