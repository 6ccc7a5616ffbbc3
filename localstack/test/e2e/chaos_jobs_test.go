package e2e

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// chaosJob is a job with a site of its own.
type chaosJob struct {
	name, id string
	site     *growingSite
	rps      int
	// labelled is set if each record must carry its page's label.
	labelled bool
}

// chaosConfig has attempts to spare, since a reply that is cut costs one.
func chaosConfig(rps int) string {
	return fmt.Sprintf(`{"rate_limit": {"requests_per_second": %d, "concurrent_pages": 5},
		"retry": {"max_attempts": 10, "initial_delay": 0.5, "max_delay": 2}}`, rps)
}

func (c *chaos) startJobs(t *testing.T) []*chaosJob {
	spider := &chaosJob{name: "spider", rps: 5, site: c.serve(t, &growingSite{write: linking(16)})}
	spider.id = c.start(t, &newJob{SeedUrls: []string{spider.site.url + spider.site.add("/p", 1)[0]}, GlobalConfig: chaosConfig(spider.rps)})

	browser := &chaosJob{name: "browser", rps: 2, site: c.serve(t, &growingSite{write: linking(4), scripted: true})}
	browser.id = c.start(t, &newJob{SeedUrls: []string{browser.site.url + browser.site.add("/p", 1)[0]}, GlobalConfig: chaosConfig(browser.rps), Method: "browser"})

	workflow := &chaosJob{name: "workflow", rps: 4, labelled: true, site: c.serve(t, &growingSite{write: listing})}
	workflow.id = c.submitSeedJob(t, `{"seed_url": %q, "config": {"global_config": %s, "steps": [
		{"name": "list", "type": "crawl", "config": {"url": "${variables.seed_url}", "pagination": {"type": "next_button", "selector": "a.next", "max_pages": 1000},
			"extraction": {"item_selector": "li", "fields": {"url": {"selector": "a", "attribute": "href"}, "label": "a"}}}},
		{"name": "detail", "type": "scrape", "input_from": "list.detail_urls", "selectors": {"title": "h1"}}]}}`,
		workflow.site.url+workflow.site.add("/list", 1)[0], chaosConfig(workflow.rps)).createdID(t)

	// A list cannot grow, so its site answers ever more slowly as it runs out.
	bulk := &chaosJob{name: "bulk", rps: 4, labelled: true, site: c.serve(t, &growingSite{
		write: func(*growingSite, string) string { return "" },
		delay: func(unasked int) time.Duration { return 100 * time.Second / time.Duration(unasked+4) },
	})}
	rows := each(bulk.site.add("/p", 120), func(path string) string { return bulk.site.url + path + "," + bulk.site.pages[path].label + "\n" })
	bulk.id = c.uploadCSV(t, "?global_config="+url.QueryEscape(chaosConfig(bulk.rps)), strings.NewReader("url,label\n"+strings.Join(rows, "")))

	return []*chaosJob{spider, browser, workflow, bulk}
}

// check waits for the job to end, compares what it has left with its site's own list, and returns
// the number of records.
func (j *chaosJob) check(t *testing.T, a api) int {
	var r result
	t.Run("ends", func(t *testing.T) {
		r = a.left(t, j.id)
		assert.Equal(t, "completed", r.status(), r.GetErrorMessage())
		assert.False(t, r.Incomplete, "the job is marked incomplete")
	})
	if r.Job == nil {
		return 0
	}
	t.Run("counters", func(t *testing.T) {
		r.auditCounts(t)
		assert.EqualValues(t, len(r.records), r.Counts.Records, "the count of records")
	})
	t.Run("records", func(t *testing.T) { j.checkRecords(t, a, r) })

	requests := j.site.got("/")
	if j.site.scripted {
		requests = navigations(requests)
	}
	t.Run("pace", func(t *testing.T) { assertPace(t, requests, time.Second/time.Duration(j.rps)) })
	return len(r.records)
}

// checkRecords compares what a job left with its site's own list of pages.
func (j *chaosJob) checkRecords(t *testing.T, a api, r result) {
	type record struct{ URL, Title, Label, Raw string }
	var want []record
	fates := r.fates(j.site.origin)
	j.site.mu.Lock()
	for path, p := range j.site.pages {
		assert.Regexp(t, "^stored ", fates[path], path)
		if !strings.HasPrefix(path, "/list") {
			want = append(want, record{URL: j.site.url + path, Title: p.title, Raw: p.document(p.markup)})
			if j.labelled {
				want[len(want)-1].Label = p.label
			}
		}
	}
	j.site.mu.Unlock()
	assert.ElementsMatch(t, want, each(r.records, func(p *trawlv1.Page) record {
		raw, err := a.pages.GetRawPage(t.Context(), &trawlv1.GetRawPageRequest{Id: p.Id})
		require.NoError(t, err, p.Url)
		var fields struct{ Label string }
		require.NoError(t, json.Unmarshal([]byte(p.Metadata), &fields), p.Url)
		return record{URL: p.Url, Title: p.GetTitle(), Label: fields.Label, Raw: string(raw.Body)}
	}))
}
