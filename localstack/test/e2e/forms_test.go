package e2e

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func titlesAndChanges(r result) []string {
	return each(r.records, func(p *trawlv1.Page) string { return p.Title + " " + p.Change })
}

// permitGrid is a search form whose three pages of results are reached by postbacks. Each state is
// large, is taken once, and is good only with the session's cookie.
func permitGrid() http.HandlerFunc {
	var pages sync.Map
	return func(w http.ResponseWriter, r *http.Request) {
		number, rows := 0, ""
		if r.Method == http.MethodGet {
			http.SetCookie(w, &http.Cookie{Name: "visit", Value: "1"})
		} else {
			before, known := pages.LoadAndDelete(r.PostFormValue("__VIEWSTATE"))
			if _, err := r.Cookie("visit"); err != nil || !known || (before == 0) == (r.PostFormValue("__EVENTTARGET") == "grid") {
				w.WriteHeader(http.StatusForbidden)
				return
			}
			number = before.(int) + 1
			rows = fmt.Sprintf(`<ul><li><b>%s %d</b></li></ul>`, r.PostFormValue("street"), number)
		}
		if number == 1 || number == 2 {
			rows += `<a class="next" href="javascript:__doPostBack('grid','Page$Next')">Next</a>`
		}
		state := rand.Text() + strings.Repeat("A", 500_000)
		pages.Store(state, number)
		html(fmt.Sprintf(`<title>Permits</title><form method="post" action="?visit=%s"><input type="hidden" name="__VIEWSTATE" value="%s">
			<input name="street" value="%s"><input type="submit" name="find" value="Find">%s</form>`, rand.Text(), state, r.PostFormValue("street"), rows))(w, r)
	}
}

func TestAFormAndItsPostbacksGiveTheSameRowsOnEveryRun(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{"/robots.txt": http.NotFound, "*": permitGrid()})
		website := s.addWebsite(t, o, `{`+noRateLimit+`, "variables": {"pages": 5}, "steps": [{"name": "permits", "type": "crawl", "method": "auto", "config": {
			"url": "/permits", "form": {"fields": {"street": "Elm"}}, "extraction": {"item_selector": "li", "fields": {"title": "b"}},
			"pagination": {"type": "next_button", "selector": ".next", "max_pages": "${variables.pages}"}}}]}`)
		assert.ElementsMatch(t, []string{"Elm 1 new", "Elm 2 new", "Elm 3 new"}, titlesAndChanges(s.recrawl(t, website)))
		r := s.recrawl(t, website)
		assert.ElementsMatch(t, []string{"Elm 1 unchanged", "Elm 2 unchanged", "Elm 3 unchanged"}, titlesAndChanges(r))
		assert.False(t, r.Incomplete)

		r = s.left(t, must(s.jobs.ReextractJob(t.Context(), &trawlv1.ReextractJobRequest{Id: r.Id})).Job.Id)
		assert.ElementsMatch(t, []string{"Elm 1", "Elm 2", "Elm 3"}, r.titles())
		assert.Len(t, o.got("/permits"), 8)
	})
}

func TestALinkHeaderIsFollowedThroughA304AndFromTheArchive(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		var last, notModified atomic.Int64
		last.Store(2)
		o := serve(t, site{"/robots.txt": http.NotFound, "*": func(w http.ResponseWriter, r *http.Request) {
			number, _ := strconv.ParseInt(r.FormValue("after"), 10, 64)
			number++
			notModified.Add(int64(len(r.Header.Values("If-None-Match"))))
			tagged(fmt.Sprintf(`"%d"`, number), func(w http.ResponseWriter, _ *http.Request) {
				if w.Header().Set("Content-Type", "application/json"); number < last.Load() {
					w.Header().Set("Link", fmt.Sprintf(`<?after=%d>; rel="next"`, number))
				}
				fmt.Fprintf(w, `[{"title": "post %d"}]`, number)
			})(w, r)
		}})
		website := s.addWebsite(t, o, `{`+noRateLimit+`, "steps": [{"name": "posts", "type": "crawl", "method": "api",
			"config": {"url": "/posts", "pagination": {"type": "link_header"}}}]}`)
		s.recrawl(t, website)
		last.Store(3)
		r := s.recrawl(t, website)
		assert.ElementsMatch(t, []string{"post 1 unchanged", "post 2 unchanged", "post 3 new"}, titlesAndChanges(r))
		assert.EqualValues(t, 1, notModified.Load())

		r = s.left(t, must(s.jobs.ReextractJob(t.Context(), &trawlv1.ReextractJobRequest{Id: r.Id})).Job.Id)
		assert.Len(t, r.records, 3)
		assert.Len(t, o.got("/posts"), 5)
	})
}
