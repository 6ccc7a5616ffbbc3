package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAMovedTimeIsAChangeAndAnAgeOrAStampIsNone(t *testing.T) {
	t.Parallel()
	s := sharedEmbedded(t)
	notice := func(title, text string) http.HandlerFunc { return html("<title>" + title + "</title><p>" + text) }
	stamped := func(w http.ResponseWriter, r *http.Request) {
		notice("Stamp", "Served "+time.Now().In(time.FixedZone("", 5*3600+1800)).Format(time.StampMicro))(w, r)
	}
	o := serve(t, site{
		"/":       page("Home", "/stamp", "/age", "/tender"),
		"/stamp":  stamped,
		"/age":    inTurn(notice("Age", "Posted 1 hour ago."), notice("Age", "Posted 3 hours ago.")),
		"/tender": inTurn(notice("Tender", "Bids close at 14:30."), notice("Tender", "Bids close at 09:00.")),
		"/lots": inTurn(html("<li><b>oak</b><i>1 hour ago</i><li><b>elm</b><i>14:30</i>"),
			html("<li><b>oak</b><i>3 hours ago</i><li><b>elm</b><i>09:00</i>")),
		"/news": inTurn(html("<li><b>oak</b><i>just now</i>"), html("<li><b>oak</b><i>5 minutes ago</i>")),
	})
	s.crawl(t, spider(o.url))
	assert.Equal(t, map[string]string{"Home": "unchanged", "Stamp": "unchanged", "Age": "unchanged", "Tender": "changed"},
		changeByTitle(s.crawl(t, spider(o.url)).records))

	listTwice := func(path, output string) map[string]string {
		config := `{` + noRateLimit + `, "steps": [{"name": "list", "type": "crawl", "method": "http", "output": ` + output + `,
			"config": {"extraction": {"item_selector": "li", "fields": {"title": "b", "when": "i"}}}}]}`
		s.runInline(t, o.url+path, config)
		return changeByTitle(s.runInline(t, o.url+path, config).records)
	}
	assert.Equal(t, map[string]string{"oak": "unchanged", "elm": "changed"}, listTwice("/lots", `{"key_field": "title"}`))
	assert.Equal(t, map[string]string{"oak": "unchanged"}, listTwice("/news", `{}`))
}

func TestPagesUnderOneTitleWithOtherHeadingsAreNoDuplicates(t *testing.T) {
	t.Parallel()
	var terms strings.Builder
	for i := range 80 {
		fmt.Fprintf(&terms, "The bidder shall meet the terms of clause %d. ", i)
	}
	for _, layout := range []string{
		"<h1>%s</h1><p>Value: %d EUR.</p><article><p>%s</article>",
		"<header><h1>Procurement portal</h1></header><h2>%s</h2><dl><dt>Value<dd>%d</dl><article><p>%s</article>",
		"<main><h1>Tender details</h1><h2>%s</h2><table><tr><td>Value<td>%d</table><h3>Terms</h3><p>%s</main>",
	} {
		tender := func(name string, value int, aside string) http.HandlerFunc {
			return html("<title>Tender details</title>" + fmt.Sprintf(layout, name, value, terms.String()) + "<aside><h2>" + aside + "</h2></aside>")
		}
		o := serve(t, site{
			"/": page("Home", "/roads", "/school", "/copy"), "/roads": tender("Road repairs", 7919, "Related"),
			"/school": tender("School meals", 15838, "Related"), "/copy": tender("Road repairs", 7919, "Most read"),
		})
		var duplicates []string
		for _, record := range sharedEmbedded(t).crawl(t, spider(o.url)).records {
			if record.IsDuplicate {
				duplicates = append(duplicates, strings.TrimPrefix(record.Url, o.url))
			}
		}
		if assert.Len(t, duplicates, 1, layout) {
			assert.Contains(t, []string{"/roads", "/copy"}, duplicates[0])
		}
	}
}
