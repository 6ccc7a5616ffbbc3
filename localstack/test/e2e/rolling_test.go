package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARollingRestartInMidCrawlLosesNothing(t *testing.T) {
	t.Parallel()
	s := own(t, split(2))
	// A chain of stages, each of which waits at a gate while one process is replaced.
	const leaves = 12
	gates, pages, want := []*gate{newGate(), newGate(), newGate()}, site{"/3": page("3")}, []string{"3"}
	for stage, held := range gates {
		defer held.open()
		links := []string{fmt.Sprint("/", stage+1)}
		for leaf := range leaves {
			title := fmt.Sprint(stage, "-", leaf)
			links, want = append(links, "/"+title), append(want, title)
			pages["/"+title] = page(title)
		}
		pages[fmt.Sprint("/", stage)] = held.before(page(fmt.Sprint(stage), links...))
		want = append(want, fmt.Sprint(stage))
	}
	o := serve(t, pages)
	job := s.post(t, "/api/v1/jobs", `{"seed_urls": [%q], %s}`, o.url+"/0", noRateLimit).createdID(t)

	for stage, old := range []*process{s.functions[0], s.server, s.functions[1]} {
		await(t, gates[stage].reached, "a page to be under way")
		if old == s.server {
			require.NoError(t, s.startServer())
		} else {
			require.NoError(t, s.startFunction())
		}
		old.terminate(t)
		old.exitsWith(t, 0)
		gates[stage].open()
	}

	r := s.finish(t, job)
	assert.Equal(t, "completed", r.status())
	assert.ElementsMatch(t, want, r.titles())
	for _, record := range r.records {
		raw := s.get(t, "/api/v1/pages/"+record.Id+"/raw")
		assert.Equal(t, http.StatusOK, raw.status)
		assert.Contains(t, raw.body, record.GetTitle())
	}
}
