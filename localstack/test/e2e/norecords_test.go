package e2e

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAWebsiteThatYieldsNothingIsLoggedAlertedAndNeedsAttention(t *testing.T) {
	t.Parallel()
	var listed atomic.Bool
	url := serve(t, site{"/a": priced("A", "1.00"), "/list": func(w http.ResponseWriter, r *http.Request) {
		if listed.Load() {
			linkList("/a")(w, r)
		} else {
			linkList()(w, r)
		}
	}}).url
	who := sharedKeyed(t).newTenant(t)
	website := who.storeWebsite(t, url, pricedFlow(url, ".price"))
	crawl := func() string { return who.watch(t, who.triggerWebsite(t, website), ended).Id }
	attention := func() []any { return who.get(t, "/api/v1/overview").column("data.attention", "kind") }

	first, second := crawl(), crawl()
	assert.Equal(t, []any{second, first}, who.get(t, "/api/v1/errors?type=no_records").column("data.items", "job_id"))
	assert.Equal(t, []any{"no_records"}, who.get(t, "/api/v1/alerts").column("data.items", "rule"))
	assert.Contains(t, attention(), "empty")

	listed.Store(true)
	crawl()
	assert.Empty(t, attention())
}
