package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// registry is a site of laws, two to a list page, that a test can change between runs.
type registry struct {
	*origin
	mu sync.Mutex
	// statuses gives each law's status by its name, and broken the replies that stand in for pages.
	statuses map[string]string
	broken   site
	class    string
}

func serveRegistry(t testing.TB, names ...string) *registry {
	r := &registry{statuses: map[string]string{}, broken: site{}, class: "status"}
	for _, name := range names {
		r.statuses[name] = "in force"
	}
	r.origin = serve(t, site{"*": func(w http.ResponseWriter, req *http.Request) { r.reply(req.RequestURI)(w, req) }})
	return r
}

func (r *registry) change(edit func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	edit()
}

func (r *registry) reply(target string) http.HandlerFunc {
	r.mu.Lock()
	defer r.mu.Unlock()
	name, number := strings.TrimPrefix(target, "/law/"), 0
	if reply := r.broken[target]; reply != nil {
		return reply
	} else if state, ok := r.statuses[name]; ok {
		return html(fmt.Sprintf(`<h1>%s</h1><span class=%q>%s</span><div class="text">On %[1]s.</div>`, name, r.class, state))
	} else if _, err := fmt.Sscanf(target, "/list/%d", &number); err != nil {
		return http.NotFound
	}
	var list strings.Builder
	names := slices.Sorted(maps.Keys(r.statuses))
	for _, name := range names[min(2*number-2, len(names)):min(2*number, len(names))] {
		fmt.Fprintf(&list, `<li><a href="/law/%s">%[1]s</a> <i>2026</i></li>`, name)
	}
	if 2*number < len(names) {
		fmt.Fprintf(&list, `<a class="next" href="/list/%d">Next</a>`, number+1)
	}
	return html(list.String())
}

// config reads the registry, taking each law's status by the given selector.
func (r *registry) config(status string) string {
	return fmt.Sprintf(`{"name": %[1]q, "base_url": %[1]q, "global_config": %[2]s, "steps": [
		{"name": "list", "type": "crawl", "config": {"url": "%[1]s/list/1",
			"pagination": {"type": "next_button", "selector": "a.next"},
			"extraction": {"item_selector": "li", "fields": {"detail_url": {"selector": "a", "attribute": "href"}, "year": "i"}}}},
		{"name": "law", "type": "scrape", "input_from": "list.detail_urls",
			"selectors": {"title": "h1", "content": ".text", "status": %[3]s}}]}`, r.url, limits(0, 5), status)
}

// register stores the registry as a website, and returns its id.
func (r *registry) register(t testing.TB, s *stack, status string) string {
	t.Helper()
	created := s.post(t, "/api/v1/websites", `{"config": %s}`, r.config(status))
	require.Equal(t, http.StatusCreated, created.status, created.body)
	return created.at("data.id").(string)
}

// outcomeOf waits for the job that a REST call made, and returns it with its records by title.
func (s *stack) outcomeOf(t testing.TB, created answer) (*trawlv1.Job, map[string]*trawlv1.Page) {
	t.Helper()
	require.Equal(t, http.StatusCreated, created.status, created.body)
	job := s.watch(t, created.at("data.id").(string), ended)
	listed, err := s.pages.ListPages(t.Context(), &trawlv1.ListPagesRequest{JobId: job.Id})
	require.NoError(t, err)
	records := map[string]*trawlv1.Page{}
	for _, record := range listed.Items {
		require.NotContains(t, records, record.Title)
		records[record.Title] = record
	}
	return job, records
}

func (s *stack) runWebsite(t testing.TB, id string) (*trawlv1.Job, map[string]*trawlv1.Page) {
	t.Helper()
	return s.outcomeOf(t, s.post(t, "/api/v1/jobs/trigger/"+id, ""))
}
