package ledger_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier/internal/ledger"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fingerprint"
	"github.com/trawl/trawl/shared/outcome"
)

var (
	productStep  = config.Step{Name: "product", Type: config.StepScrape, Match: []string{"/p/*"}}
	categoryStep = config.Step{Name: "category", Type: config.StepCrawl, Match: []string{"/cat/*"}}
)

// readBy makes a website of a spider or a list and some steps.
func readBy(spec ledger.NewJob, steps ...config.Step) ledger.NewJob {
	spec.Config.Steps = slices.Concat(steps, []config.Step{{Name: config.OnwardName, Type: config.StepOnward}})
	spec.Website = new(uuid.New())
	return spec
}

func unmatched(links ...string) ledger.Result {
	r := stored(links...)
	r.Reason, r.Items = outcome.NotMatched, nil
	return r
}

func priced(title string, prices int64) ledger.Result {
	r := reads(title, article(title))
	r.Fill.Filled = map[string]int64{"title": 1, "price": prices}
	return r
}

func filtered(prices int64) ledger.Result {
	r := priced("", prices)
	r.Reason, r.Items = outcome.Filtered, nil
	return r
}

func byDetour(to string, step int, r ledger.Result) ledger.Result {
	r.FinalURL, r.Detour, r.Step = at(to), true, &step
	return r
}

// products returns n pages, and a home page that links to them.
func products(n int) (p pages, paths []string) {
	p = pages{}
	for i := range n {
		path := fmt.Sprint("/p/", i)
		p[path], paths = priced(path, 1), append(paths, path)
	}
	p["/"] = unmatched(paths...)
	return p, paths
}

func (j *job) titles() []string {
	return query[string](j.world, `SELECT title FROM last_records l JOIN versions v ON v.id = l.version
		WHERE memory = $1 AND NOT coalesce(gone_at > seen_at, false) ORDER BY 1`, j.created.History)
}

func TestAFilteredPageGoesOnlyInARunThatIsBelieved(t *testing.T) {
	for name, unpriced := range map[string]int{"all had the field": 0, "some lacked it": 2} {
		t.Run(name, func(t *testing.T) {
			w, spec := newWorld(t), readBy(spider("/"), productStep)
			p, paths := products(6)
			for _, path := range paths[6-unpriced:] {
				p[path] = filtered(0)
			}
			before, broken := w.crawl(spec, p).current(), maps.Clone(p)
			for _, path := range paths {
				broken[path] = filtered(0)
			}
			j := w.crawl(spec, broken)
			assert.Contains(t, j.row().Fault, "the field price")
			assert.Equal(t, before, j.current())

			p["/p/1"] = filtered(1)
			j = w.crawl(spec, p)
			assert.Equal(t, []string{"/p/1"}, j.gone())
			delete(before, "/p/1")
			assert.Equal(t, before, j.current())
		})
	}
}

func TestAPageThatNoStepReadsIsGoneWhicheverJobRecordedIt(t *testing.T) {
	w, spec := newWorld(t), readBy(spider("/"), productStep)
	p, paths := products(2)
	w.crawl(spec, p)
	other := list("/")
	other.Website = spec.Website
	require.Len(t, w.crawl(other, nil).current(), 3)

	j := w.crawl(spec, p)
	assert.Equal(t, paths, j.titles())
	assert.Equal(t, []string{"/"}, j.gone())
	assert.Empty(t, w.crawl(spec, p).gone(), "a page goes once")
}

func TestAFilteredPageGoesThoughOnlyARedirectLeadsToIt(t *testing.T) {
	w, spec := newWorld(t), readBy(spider("/"), productStep)
	p := pages{"/": unmatched("/offer"), "/offer": byDetour("/p/1", 0, priced("One", 1))}
	require.Len(t, w.crawl(spec, p).current(), 1)
	p["/offer"] = byDetour("/p/1", 0, filtered(1))
	assert.Empty(t, w.crawl(spec, p).current())
}

func TestADetourToAPageThatNoStepReadsIsNoEvidence(t *testing.T) {
	p, paths := products(8)
	for name, spec := range map[string]ledger.NewJob{"spider": spider("/"), "list": list(paths...)} {
		t.Run(name, func(t *testing.T) {
			w, spec, p := newWorld(t), readBy(spec, productStep), maps.Clone(p)
			w.crawl(spec, p)
			p["/p/1"], p["/p/2"] = byDetour("/maintenance", 1, unmatched()), byDetour("/maintenance", 1, unmatched())
			var j *job
			for range 3 {
				j = w.crawl(spec, p)
				assert.Empty(t, j.gone())
				assert.Equal(t, paths, j.titles())
			}
			assert.False(t, j.row().Incomplete, "a detour that is always there is no fault")

			moved := p["/p/1"]
			moved.Detour = false
			p["/p/1"] = moved
			assert.Equal(t, []string{"/p/1"}, w.crawl(spec, p).gone())
		})
	}
}

func TestAListedURLThatAlwaysRedirectsGoesOnceItIsFiltered(t *testing.T) {
	w, spec := newWorld(t), readBy(list("/p/1"), productStep)
	w.crawl(spec, pages{"/p/1": byDetour("/p/one", 0, priced("One", 1))})
	assert.Equal(t, []string{"/p/1"}, w.crawl(spec, pages{"/p/1": byDetour("/p/one", 0, filtered(1))}).gone())
}

func category(items ...string) ledger.Result {
	r := stored()
	r.Items, r.Fill.Items = nil, int64(len(items))
	for _, name := range items {
		r.Items = append(r.Items, records.Item{Key: name, Title: name, Print: fingerprint.Of(fingerprint.Page{Title: name})})
	}
	return r
}

func TestASpiderAsksForThePageOfAnItemBeforeItCallsThatGone(t *testing.T) {
	w, spec := newWorld(t), readBy(spider("/"), categoryStep, productStep)
	p := pages{
		"/": unmatched("/cat/1", "/cat/2", "/cat/3", "/cat/4", "/p/1"), "/p/1": priced("page", 1),
		"/cat/1": category("a"), "/cat/2": category("b", "c"), "/cat/3": category("d"), "/cat/4": category("e"),
	}
	w.crawl(spec, p)
	p["/"], p["/cat/2"], p["/cat/3"] = unmatched("/cat/1", "/p/1"), category("b"), failed(404)
	j := w.crawl(spec, p)
	require.False(t, j.row().Incomplete, j.row().Fault)
	assert.Equal(t, []string{"a", "b", "e", "page"}, j.titles())

	spec.Config.Spider.Exclude = []string{"/cat/4"}
	assert.Contains(t, w.crawl(spec, p).titles(), "e", "a narrower scope is no evidence")

	p["/p/1"], p["/cat/1"] = byDetour("/maintenance", 2, unmatched()), byDetour("/maintenance", 2, unmatched())
	for range 3 {
		assert.Equal(t, []string{"a", "b", "e", "page"}, w.crawl(spec, p).titles())
	}
}

func TestASpiderAsksForThePageThatFedALaterStep(t *testing.T) {
	w, spec := newWorld(t), readBy(spider("/"), categoryStep, config.Step{Name: "detail", Type: config.StepScrape, InputFrom: "category"})
	p := pages{"/": unmatched("/cat/1", "/cat/2"), "/cat/1": lists("", "/a"), "/cat/2": lists("", "/b", "/c")}
	w.crawl(spec, p)
	p["/"], p["/cat/2"] = unmatched("/cat/1"), lists("", "/b")
	assert.Equal(t, []string{"/c"}, w.crawl(spec, p).gone())
	spec.Config.Spider.Exclude = []string{"/cat/2"}
	assert.Empty(t, w.crawl(spec, p).gone())
}

func TestAJobWhoseStepsGotNoPageNamesTheLinksThatItRefused(t *testing.T) {
	j := newWorld(t).crawl(readBy(spider("/"), productStep), pages{"/": withNoFollow(unmatched(), "/p/1", "/about")})
	assert.Contains(t, j.row().ErrorMessage, "fetched 1 page, and none fits a step's match; it refused 2 links as nofollow")
	assert.NotContains(t, j.row().ErrorMessage, "glob")
}
