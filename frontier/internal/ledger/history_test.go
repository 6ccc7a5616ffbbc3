package ledger_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier/internal/ledger"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/fingerprint"
	"github.com/trawl/trawl/shared/outcome"
)

// article is long enough for a changed word to leave it a near-duplicate.
func article(subject string) string {
	var text strings.Builder
	for i := range 300 {
		fmt.Fprintf(&text, "the %s of the %s%d ", subject, subject, i)
	}
	return text.String()
}

func reads(title, text string) ledger.Result {
	r := stored()
	r.Items = []records.Item{{Title: title, Content: text, Print: fingerprint.Of(fingerprint.Page{Title: title, Text: text})}}
	r.Fill.Items = 1
	return r
}

// column returns an expression over the job's records (r) and their versions (v), by path.
func (j *job) column(expression string) map[string]string {
	values := map[string]string{}
	for _, pair := range query[[]string](j.world, `
		SELECT ARRAY[url, coalesce((`+expression+`)::text, '')] FROM records r JOIN versions v ON v.id = r.version WHERE job = $1`, j.num) {
		values[short(pair[0])] = pair[1]
	}
	return values
}

func (w *world) crawl(spec ledger.NewJob, p pages) *job {
	w.Helper()
	j := w.create(spec)
	j.run(p)
	return j
}

func TestAPageIsUnchangedUntilMoreThanAnAgeChanges(t *testing.T) {
	w := newWorld(t)
	first := w.crawl(list("/same", "/clock", "/price"), pages{"/same": reads("A", "a"), "/clock": reads("B", "1 hour ago"), "/price": reads("C", "19.00")})
	second := w.crawl(list("/same", "/clock", "/price", "/new"), pages{"/same": reads("A", "a"), "/clock": reads("B", "3 hours ago"), "/price": reads("C", "19.50")})

	assert.Equal(t, map[string]string{"/same": "unchanged", "/clock": "unchanged", "/price": "changed", "/new": "new"}, second.column("change"))
	before, after := first.column("version"), second.column("version")
	assert.Equal(t, before["/same"], after["/same"])
	assert.Equal(t, "3 hours ago", second.column("content")["/clock"], "a record holds what the site sent")
	assert.NotEqual(t, before["/price"], after["/price"])
	assert.Equal(t, first.column("r.id")["/price"], second.column("previous")["/price"])
}

func TestCopiesAreLinkedToTheirOriginalOnEveryRun(t *testing.T) {
	w := newWorld(t)
	text := article("kettle")
	copies := pages{
		"/original": reads("Kettle", text), "/exact": reads("Kettle", text), "/near": reads("Kettle", "sale "+text),
		"/retitled": reads("Kettle 2", text), "/other": reads("Kettle", article("teapot")), "https://other.test/": reads("Kettle", text),
	}
	for range 2 {
		j := w.crawl(list("/original", "/exact", "/near", "/retitled", "/other", "https://other.test/"), copies)
		original := j.column("r.id")["/original"]
		assert.Equal(t, map[string]string{
			"/original": "", "/exact": original, "/near": original, "/retitled": "", "/other": "", "https://other.test/": "",
		}, j.column("duplicate_of"))
		assert.Equal(t, j.column("version")["/original"], j.column("version")["/exact"], "identical text is stored once")
		assert.Equal(t, "sale "+text, j.column("content")["/near"])
		assert.EqualValues(t, 2, j.row().Duplicates)
	}
}

func TestANearDuplicateMayKeepOnlyItsLinkUntilItIsOneNoMore(t *testing.T) {
	w := newWorld(t)
	text, spec := article("kettle"), list("/original", "/near")
	spec.Config.Dedup.StoreNearDuplicates = false
	j := w.crawl(spec, pages{"/original": reads("Kettle", text), "/near": reads("Kettle", "sale "+text)})
	assert.Equal(t, map[string]string{"/original": text, "/near": ""}, j.column("content"))

	j = w.crawl(spec, pages{"/original": reads("Kettle", article("teapot")), "/near": reads("Kettle", "sale "+text)})
	assert.Equal(t, "sale "+text, j.column("content")["/near"])
}

func TestAPageThatComesToMatchItsOldReadingHasChanged(t *testing.T) {
	w := newWorld(t)
	w.crawl(list("/"), pages{"/": reads("Help", "Ask us.")})
	better := reads("Help", "Ask us. We open at nine.")
	better.Items[0].Reread = &records.Reread{Response: query[uuid.UUID](w, `SELECT id FROM responses`)[0]}
	assert.Equal(t, "unchanged", w.crawl(list("/"), pages{"/": better}).column("change")["/"])
	assert.Equal(t, "changed", w.crawl(list("/"), pages{"/": reads("Help", "Ask us.")}).column("change")["/"])
	assert.Equal(t, "changed", w.crawl(list("/"), pages{"/": better}).column("change")["/"], "that is no longer the last record's response")
}

func TestATaskComesWithItsLastResponseUnlessTheJobIsAnotherWebsites(t *testing.T) {
	w := newWorld(t)
	page := stored()
	page.Response.ETag, page.Recipe = `"v1"`, [16]byte{7}
	w.crawl(list("/"), pages{"/": page})

	prior := w.create(list("/")).next().Tasks[0].Prior
	require.NotNil(t, prior)
	assert.Equal(t, `"v1"`, prior.ETag)
	assert.Equal(t, page.Recipe, prior.Recipe)

	website := list("/")
	website.Website = new(uuid.New())
	assert.Nil(t, w.create(website).next().Tasks[0].Prior)

	reused := stored()
	reused.Reason, reused.Response = outcome.Reused, &prior.Response
	assert.Equal(t, "true", w.crawl(list("/"), pages{"/": reused}).column("reused")["/"])
	assert.Equal(t, []int{1}, query[int](w, `SELECT count(*) FROM responses`))
}

func TestPurgingAWebsiteLeavesNothingOfIt(t *testing.T) {
	w := newWorld(t)
	spec := list("/a", "/b")
	spec.Website = new(uuid.New())
	for _, j := range []*job{w.crawl(spec, nil), w.crawl(spec, pages{"/a": reads("A", article("kettle"))})} {
		require.NoError(t, w.server.Purge(t.Context(), j.row()))
	}
	require.NoError(t, w.server.Forget(t.Context(), *spec.Website))
	for _, table := range []string{"jobs", "tasks", "records", "versions", "responses", "logs", "activity", "last_records", "last_responses"} {
		assert.Equal(t, []int{0}, query[int](w, `SELECT count(*) FROM `+table), table)
	}
}

func TestASpiderKeptFromAPageThatItReadLastTimeIsIncomplete(t *testing.T) {
	w := newWorld(t)
	site := pages{"/": stored("/hub", "/never"), "/hub": stored("/a"), "/never": failed(403)}
	assert.False(t, w.crawl(spider("/"), site).row().Incomplete)
	assert.False(t, w.crawl(spider("/"), site).row().Incomplete)
	site["/hub"] = failed(403)
	assert.True(t, w.crawl(spider("/"), site).row().Incomplete)
}

func TestARecordThatStandsInForAFailedPageIsNoChange(t *testing.T) {
	w := newWorld(t)
	spec, down := listToDetail(), failed(404)
	spec.Config.Steps[1].Optional, down.Items = true, reads("From the list", "").Items
	for _, run := range []struct {
		page ledger.Result
		want string
	}{{reads("A", "a"), "new"}, {down, "unchecked"}, {reads("A", "a"), "unchanged"}} {
		assert.Equal(t, run.want, w.crawl(spec, pages{"/list": lists("", "/a"), "/a": run.page}).column("change")["/a"])
	}
}

func TestItemsWithOneKeyOnTwoSitesAreTwo(t *testing.T) {
	spec, page := listToDetail(), lists("")
	spec.Config.Steps, page.Items = spec.Config.Steps[:1], []records.Item{{Key: "1"}}
	spec.Start = append(spec.Start, ledger.Link{URL: at("https://other.test/list")})
	assert.Len(t, newWorld(t).crawl(spec, pages{"/list": page, "https://other.test/list": page}).records(), 2)
}

func TestANewHeadlineAloneIsAChange(t *testing.T) {
	w := newWorld(t)
	for i, run := range []struct{ headline, aside, want string }{
		{"Open", "a", "new"}, {"Open", "b", "unchanged"}, {"Withdrawn", "b", "changed"}, {"Withdrawn", "c", "unchanged"}, {"Open", "c", "changed"},
	} {
		page := reads("Tender", "The same text")
		page.Items[0].Insight = fmt.Sprintf(`{"headings":[%q,%q],"heading_levels":"21"}`, run.aside, run.headline)
		assert.Equal(t, run.want, w.crawl(list("/"), pages{"/": page}).column("change")["/"], "run %d", i)
	}
}
