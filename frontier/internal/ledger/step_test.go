package ledger_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier/internal/ledger"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
)

// listToDetail is a workflow that starts at /list.
func listToDetail() ledger.NewJob {
	spec := list()
	spec.Config.Steps = []config.Step{{Name: "list", Type: config.StepCrawl}, {Name: "detail", Type: config.StepScrape, InputFrom: "list.detail_urls"}}
	spec.Start = []ledger.Link{{Kind: ledger.KindPage, URL: at("/list")}}
	return spec
}

func lists(next string, details ...string) ledger.Result {
	r := stored(details...)
	r.Reason, r.Items, r.Fill.Items = outcome.Listed, nil, int64(len(details))
	for i := range r.Found {
		r.Found[i].Step, r.Found[i].Input = 1, []byte("from the list")
	}
	if next != "" {
		r.Found = append(r.Found, ledger.Link{Kind: ledger.KindPage, URL: at(next), Next: true})
	}
	return r
}

func (j *job) logText() string {
	return strings.Join(query[string](j.world, `SELECT message FROM logs WHERE job = $1 ORDER BY seq`, j.num), "\n")
}

func TestDetailsGoOutBesideTheNextListPageAndALoopEndsTheList(t *testing.T) {
	j := newWorld(t).create(listToDetail())
	site := pages{"/list": lists("/list2", "/a", "/b"), "/list2": lists("/list", "/b", "/c")}
	j.commit(j.next(), site)

	batch := j.next()
	assert.Equal(t, []string{"/list2", "/a", "/b"}, paths(batch))
	assert.Equal(t, "from the list", string(batch.Tasks[1].Input))
	j.commit(batch, site)

	row := j.run(site)
	assert.Equal(t, []string{"/a", "/b", "/c"}, j.records())
	assert.False(t, row.Incomplete)
	assert.Contains(t, j.logText(), "a loop")
}

func TestRequestsToOneURLAreToldApartByTheirBodies(t *testing.T) {
	spec := listToDetail()
	spec.Start = []ledger.Link{
		{Kind: ledger.KindPage, URL: at("/list"), Identity: "POST 1"}, {Kind: ledger.KindPage, URL: at("/list"), Identity: "POST 2"},
		{Kind: ledger.KindPage, URL: at("/list"), Identity: "POST 1"},
	}
	j := newWorld(t).create(spec)
	assert.Len(t, j.next().Tasks, 2)
	assert.Equal(t, outcome.Open, j.explain("/list").State)
}

func TestEachListedItemIsOneRecordAndMaxPagesCountsPages(t *testing.T) {
	spec := listToDetail()
	spec.Config.Steps, spec.Config.MaxPages = spec.Config.Steps[:1], 2
	prices := func(next string, keys ...string) ledger.Result {
		r := lists(next)
		for _, key := range keys {
			r.Items = append(r.Items, records.Item{Key: key, Title: key})
		}
		return r
	}
	j := newWorld(t).crawl(spec, pages{"/list": prices("/2", "a", "b", "c"), "/2": prices("/3", "c", "d"), "/3": prices("", "e")})
	assert.Equal(t, []string{"a", "b", "c", "d"}, query[string](j.world, `SELECT title FROM records JOIN versions v ON v.id = version ORDER BY seq`))
	assert.Equal(t, outcome.StopMaxPages, j.row().StopReason)
}

func TestAFailedListPageLeavesTheJobIncompleteAndADeadDetailDoesNot(t *testing.T) {
	w := newWorld(t)
	assert.True(t, w.crawl(listToDetail(), pages{"/list": lists("/2", "/a"), "/2": failed(500)}).row().Incomplete)
	assert.False(t, w.crawl(listToDetail(), pages{"/list": lists("", "/a", "/b"), "/b": failed(404)}).row().Incomplete)
	assert.Equal(t, outcome.StatusFailed, w.crawl(listToDetail(), pages{"/list": lists("", "/a"), "/a": failed(404)}).row().Status)
	assert.Equal(t, outcome.StatusCompleted, w.crawl(listToDetail(), pages{"/list": lists("")}).row().Status)
}

func TestAnOptionalStepsFallbackCountsOnlyOnceItsFailureIsFinal(t *testing.T) {
	spec := listToDetail()
	spec.Config.Steps[1].Optional = true
	fallback := failed(503)
	fallback.Items = []records.Item{{Title: "From the list"}}
	j := newWorld(t).crawl(spec, pages{"/list": lists("", "/a"), "/a": fallback})
	assert.Equal(t, map[string]string{"/a": "From the list"}, j.column("title"))
	assert.Equal(t, 3, j.explain("/a").Attempts)
	assert.Equal(t, outcome.StatusCompleted, j.row().Status)
}

func TestAStepsTimeoutDoesNotRunWhileTheJobIsPaused(t *testing.T) {
	spec := listToDetail()
	spec.Config.Steps[0].Timeout = 3600
	j := newWorld(t).create(spec)
	j.commit(j.next(), pages{"/list": givenBack()})
	_, err := j.server.Pause(t.Context(), j.num)
	require.NoError(t, err)
	j.exec(`UPDATE jobs SET updated_at = updated_at - interval '10 minutes'`)
	_, err = j.server.Resume(t.Context(), j.num)
	require.NoError(t, err)
	assert.WithinDuration(t, time.Now().Add(70*time.Minute), j.next().Tasks[0].Deadline, time.Minute)
}

func TestAJobWaitsForItsTimeAndIsMadeOnceForItsKey(t *testing.T) {
	w := newWorld(t)
	spec := list("/")
	spec.ScheduledAt, spec.OnceKey = new(time.Now().Add(time.Hour)), "tick"
	j := w.create(spec)
	assert.Equal(t, j.created.ID, w.create(spec).created.ID)

	visit := j.visit()
	assert.Empty(t, visit.Messages)
	assert.WithinDuration(t, *spec.ScheduledAt, visit.Again, time.Minute)
	j.exec(`UPDATE jobs SET scheduled_at = now()`)
	assert.Equal(t, outcome.StatusCompleted, j.run(nil).Status)
}

func TestAFieldThatNoLongerConvertsIsDrift(t *testing.T) {
	w := newWorld(t)
	run := func(field string, priced, unconverted int64) (messages []string) {
		page := lists("", "/a")
		page.Fill = ledger.Fill{Items: 100, Filled: map[string]int64{"price": priced, "bids": 100}, Unconverted: map[string]ledger.Unconverted{
			field: {Count: unconverted, Example: "ask", Why: "it has no amount"},
		}}
		for _, d := range w.crawl(listToDetail(), pages{"/list": page}).row().Drift {
			messages = append(messages, d.Message)
		}
		return messages
	}
	const tail = ` values could not be converted, such as "ask": it has no amount`
	for _, odd := range []int64{15, 15, 15, 20, 2} {
		assert.Empty(t, run("price", 100-odd, odd))
	}
	assert.Equal(t, []string{"the field price of the step list used to convert, and now 40" + tail}, run("price", 60, 40))
	assert.Equal(t, []string{"the field bids.sum of the step list used to convert, and now 250" + tail}, run("bids.sum", 100, 250))
	assert.Equal(t, []string{"the field price of the step list is filled in 0% of items, where earlier runs had 85%; 100" + tail}, run("price", 0, 100))
}

func TestEachFieldsTroubleIsSummedUpOnce(t *testing.T) {
	w := newWorld(t)
	page := func(example string) ledger.Result {
		r := stored()
		r.Fill = ledger.Fill{Items: 1, Filled: map[string]int64{"price": 0, "badge": 0, "name": 1}, Unconverted: map[string]ledger.Unconverted{
			"price": {Count: 1, Example: example, Why: "it has no amount"},
		}}
		return r
	}
	long := "\x00" + strings.Repeat("é", 5000)
	j := w.crawl(listToDetail(), pages{"/list": lists("", "/a", "/b"), "/a": page(long), "/b": page(long)})
	kept := j.row().Steps[1].Unconverted["price"]
	assert.EqualValues(t, 2, kept.Count)
	assert.Less(t, len(kept.Example), 200)
	assert.Equal(t, []string{
		`In the field price of the step detail, 2 values could not be converted, such as "` + kept.Example + `": it has no amount`,
		"The field badge of the step detail matched nothing in any of 2 items",
	}, j.warnings())
}

func TestACollapsedFieldOrItemCountIsDrift(t *testing.T) {
	w := newWorld(t)
	run := func(items, priced int64) ledger.Job {
		page := lists("", "/a")
		page.Fill = ledger.Fill{Items: items, Filled: map[string]int64{"price": priced, "badge": 0}}
		return w.crawl(listToDetail(), pages{"/list": page}).row()
	}
	assert.Empty(t, run(100, 90).Drift)
	assert.Empty(t, run(80, 60).Drift)

	for range 3 {
		assert.True(t, run(100, 0).Incomplete, "a selector that has broken stays broken")
	}
	drift := run(100, 5).Drift
	require.Len(t, drift, 1)
	assert.Equal(t, "the field price of the step list is filled in 5% of items, where earlier runs had 90%", drift[0].Message)

	few, none := run(10, 9), run(0, 0)
	assert.Equal(t, []ledger.Drift{{Step: "list", Value: 10, Usual: 100, Message: "the step list found 10 items, where earlier runs found 100"}}, few.Drift)
	assert.True(t, few.Incomplete)
	assert.True(t, none.Incomplete, "an empty list proves no page gone")
}
