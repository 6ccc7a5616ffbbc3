package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// exported is a line of an export.
type exported struct {
	Title, Change string
	Content       string          `json:"extracted_content"`
	Metadata      json.RawMessage `json:"metadata"`
	GoneAt        string          `json:"gone_at"`
}

func (a api) export(t testing.TB, path string) (rows []exported) {
	t.Helper()
	res := a.get(t, path)
	require.Equal(t, http.StatusOK, res.status, res.body)
	for line := range strings.Lines(res.body) {
		var row exported
		require.NoError(t, json.Unmarshal([]byte(line), &row))
		rows = append(rows, row)
	}
	return rows
}

var totalIn = regexp.MustCompile(`total(?: is |":"?)(\d+)`)

// totalsOf reads an export of an orderBook, in which every row but the home page must be an order.
func totalsOf(t testing.TB, rows []exported) map[string]int {
	t.Helper()
	totals := map[string]int{}
	for _, row := range rows {
		if total := totalIn.FindStringSubmatch(string(row.Metadata) + row.Content); row.Title != "Home" {
			require.True(t, total != nil && strings.HasPrefix(row.Title, "ORD-"), "%+v is no order", row)
			totals[row.Title] = must(strconv.Atoi(total[1]))
		}
	}
	return totals
}

// loader keeps what a user's program would have made of a website's runs.
type loader struct {
	// loaded has the orders that some run recorded and none has called gone. whole has those of the last whole run.
	loaded, whole map[string]int
}

// load checks a run against the truth, and takes it in.
func (l *loader) load(t *testing.T, s *stack, website string, job *trawlv1.Job, live map[string]int) {
	t.Helper()
	recorded := totalsOf(t, s.export(t, "/api/v1/jobs/"+job.Id+"/export"))
	require.Subset(t, live, recorded, "a record is not what the site has")
	reported := map[string][]string{}
	for _, change := range must(s.pages.ListChanges(t.Context(), &trawlv1.ListChangesRequest{JobId: job.Id})).Items {
		if change.Title != "Home" {
			reported[change.Change] = append(reported[change.Change], change.Title)
		}
	}
	var changed, removed []string
	for name := range l.loaded {
		if total, ok := live[name]; !ok {
			removed = append(removed, name)
		} else if was, ok := l.whole[name]; ok && was != total {
			changed = append(changed, name)
		}
	}
	maps.Copy(l.loaded, recorded)
	current := totalsOf(t, s.export(t, "/api/v1/websites/"+website+"/export"))
	if job.Incomplete || job.Status != trawlv1.JobStatus_JOB_STATUS_COMPLETED {
		require.Empty(t, reported["gone"], "an incomplete run calls pages gone")
		require.Subset(t, slices.Collect(maps.Keys(current)), slices.Collect(maps.Keys(l.whole)), "the website has lost a row")
		return
	}
	require.Equal(t, live, recorded, "a run that is called complete is not")
	require.Equal(t, live, current, "the website's rows")
	require.ElementsMatch(t, removed, reported["gone"], "gone")
	require.ElementsMatch(t, changed, reported["changed"], "changed")
	l.loaded, l.whole = maps.Clone(live), maps.Clone(live)
}

func TestASiteThatLiesNeverLosesALivePageNorHidesARealChange(t *testing.T) {
	t.Parallel()
	seeds, _ := strconv.Atoi(os.Getenv("TRAWL_LIE_SEEDS"))
	for seed := range uint64(max(seeds, 2)) {
		for name, steps := range bookSteps {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				t.Parallel()
				s, book, random := sharedEmbedded(t), serveOrders(t, 12), rand.New(rand.NewPCG(seed, uint64(len(name))))
				website, l := s.addWebsite(t, book.origin, book.config(steps)), &loader{loaded: map[string]int{}}
				for round := range 10 {
					story, live := "the truth", map[string]int{}
					book.edit(func() {
						book.trade(random)
						known := slices.DeleteFunc(book.names(), func(name string) bool { return l.whole[name] == 0 })
						if book.lies = nil; round%3 != 0 && len(known) > 4 {
							story = book.lie(random, known)
						}
						live = maps.Clone(book.totals)
					})
					job := s.watch(t, s.post(t, "/api/v1/jobs/trigger/"+website, "").at("data.id").(string), ended)
					t.Logf("run %d met %s: %s, %d failed, %q", round, story, job.Status, job.Counts.Failed, job.GetFault())
					if job.Counts.Failed > 0 && random.IntN(3) == 0 {
						book.edit(func() { book.lies = nil })
						s.watch(t, s.post(t, "/api/v1/jobs/"+job.Id+"/retry", "").at("data.id").(string), ended)
						job = s.watch(t, job.Id, ended)
						t.Logf("after a retry: %s, %d failed, %q", job.Status, job.Counts.Failed, job.GetFault())
					}
					if story == "the truth" {
						assert.False(t, job.Incomplete, "an honest run is incomplete")
					}
					l.load(t, s, website, job, live)
				}
			})
		}
	}
}
