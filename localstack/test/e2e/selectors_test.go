package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func TestNoSelectorOutlastsItsStepOrItsJob(t *testing.T) {
	t.Parallel()
	s := sharedEmbedded(t)
	o := serve(t, site{
		"/unclosed": html("<title>List</title>" + strings.Repeat("<div><div><a>Item</a></div>", 300)),
		"/nested":   body("application/json", strings.Repeat("[", 500)+strings.Repeat("]", 500)),
	})
	deep := s.runInline(t, o.url+"/unclosed", `{`+noRateLimit+`, "steps": [{"name": "list", "type": "crawl", "method": "http",
		"config": {"extraction": {"item_selector": ".gone div div div div div a, body > div > div > a", "fields": {"name": "a"}}}}]}`)
	assert.Len(t, deep.records, 1)

	endless := func(timeout int) string {
		return fmt.Sprintf(`{%s, "steps": [{"name": "list", "type": "crawl", "method": "api", "timeout": %d,
			"config": {"response": {"data_path": "$..[?count(@..[?count(@..[?count(@..[?count(@..*) > 0]) > 0]) > 0]) > 0]"}}}]}`, noRateLimit, timeout)
	}
	assert.Equal(t, map[string]string{"/nested": "failed step_timeout"}, s.runInline(t, o.url+"/nested", endless(2)).fates(o))

	asked := len(o.got("/nested"))
	id := must(s.jobs.SubmitSeed(t.Context(), &trawlv1.SubmitSeedRequest{SeedUrl: o.url + "/nested", Config: endless(600)})).Job.Id
	until(t, "the page to be requested", func() bool { return len(o.got("/nested")) > asked })
	s.cancel(t, id)
	assert.Equal(t, map[string]string{"/nested": "cancelled job_cancelled"}, s.left(t, id).fates(o))
}
