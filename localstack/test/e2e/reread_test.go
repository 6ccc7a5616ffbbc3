package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/gen/trawl/v1/trawlv1connect"
)

const newsletter = "Sign up for our newsletter, and hear of every kettle before your neighbours do."

func withNewsletter(title, text string) http.HandlerFunc {
	return body("text/html", fmt.Sprintf(`<title>%s</title><main><p>%s</p><p class="plug">%s</p></main>`, title, text, newsletter))
}

func TestAnotherReadingOfAPageIsNoChange(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		for _, force := range []bool{false, true} {
			var edited atomic.Bool
			o := serve(t, site{
				"/":       page("Home", "/same", "/tagged", "/edited"),
				"/same":   withNewsletter("Same", "The kettle holds two litres."),
				"/tagged": tagged(`"1"`, withNewsletter("Tagged", "The teapot holds six cups.")),
				"/edited": func(w http.ResponseWriter, r *http.Request) {
					withNewsletter("Edited", fmt.Sprint("It is ", edited.Load(), " that we are closed."))(w, r)
				},
			})
			crawl := func(more string) (string, []*trawlv1.Page) {
				id := s.awaitCreated(t, s.post(t, "/api/v1/jobs", `{"seed_urls": ["%s/"], "force": %t, %s %s}`, o.url, force, more, noRateLimit))
				return id, s.recordsOfJob(t, id)
			}
			plugs := func(records []*trawlv1.Page) int {
				return strings.Count(strings.Join(each(records, (*trawlv1.Page).GetExtractedContent), " "), newsletter)
			}
			_, records := crawl("")
			assert.Equal(t, 3, plugs(records))

			edited.Store(true)
			id, records := crawl(`"exclude_selectors": [".plug"],`)
			assert.Zero(t, plugs(records))
			assert.Equal(t, map[string]string{"Home": "unchanged", "Same": "unchanged", "Tagged": "unchanged", "Edited": "changed"}, changeByTitle(records))
			s.get(t, "/api/v1/jobs/"+id+"/changes").is(t, 200, map[string]any{"data.items.0.url": o.url + "/edited", "data.items.1": nil})

			_, records = crawl(`"exclude_selectors": [".plug"],`)
			assert.Equal(t, map[string]string{"Home": "unchanged", "Same": "unchanged", "Tagged": "unchanged", "Edited": "unchanged"}, changeByTitle(records))
		}
	})
}

func TestAnotherReadingHidesNoChangeInAListsFields(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		const list = `<li><a href="/a">a</a><b>5</b><li><a href="/b">b</a><b>%d</b>`
		o := serve(t, site{
			"/":  inTurn(body("text/html", fmt.Sprintf(list, 7)), body("text/html", fmt.Sprintf(list, 8))),
			"/a": withNewsletter("A", "The kettle holds two litres."), "/b": withNewsletter("B", "The teapot holds six cups."),
		})
		config := `{` + noRateLimit + `, "dedup_ttl": 0, "steps": [
			{"name": "list", "type": "crawl", "config": {"extraction": {"item_selector": "li", "fields": {"url": "a", "price": "b"}}}},
			{"name": "detail", "type": "scrape", "input_from": "list", "selectors": {"title": "title", "price": ".none"}}]`
		website := s.addWebsite(t, o, config+`}`)
		s.recrawl(t, website)
		must(trawlv1connect.NewWebsiteServiceClient(http.DefaultClient, s.url).
			UpdateWebsite(t.Context(), &trawlv1.UpdateWebsiteRequest{Id: website, Config: config + `, "exclude_selectors": [".plug"]}`}))
		records := s.recrawl(t, website).records
		assert.Equal(t, map[string]string{"A": "unchanged", "B": "changed"}, changeByTitle(records))
		assert.NotContains(t, records[0].GetExtractedContent(), newsletter)
	})
}
