package workflow_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

const origin = "https://shop.test"

type env = map[string]string

// jobOf freezes a config in YAML, which may be indented with tabs.
func jobOf(t require.TestingT, text string, run config.Run) *config.Job {
	var faults fault.List
	parsed := config.ParseWorkflow([]byte(strings.ReplaceAll(text, "\t", "  ")), "", &faults)
	require.NoError(t, faults.Err())
	job := parsed.Job(run, &faults)
	require.NoError(t, faults.Err())
	return &job
}

func compile(t require.TestingT, text string, run config.Run, secrets env) *workflow.Program {
	p, err := workflow.Compile(jobOf(t, text, run), secrets)
	require.NoError(t, err)
	return p
}

// seeded compiles a config whose seed is a path and query on origin.
func seeded(t require.TestingT, text, target string) *workflow.Program {
	return compile(t, text, config.Run{SeedURL: origin + target}, nil)
}

func first(t require.TestingT, p *workflow.Program) (workflow.Task, workflow.Request) {
	tasks, err := p.Start()
	require.NoError(t, err)
	request, err := p.Request(tasks[0])
	require.NoError(t, err)
	return tasks[0], request
}

func answer(u weburl.URL, body string) workflow.Answer {
	return workflow.Answer{
		URL: u, Text: []byte(body), Plain: func() (string, string) { return "plain title", "plain text" },
		Language: func() string { return "" }, Markdown: func(fragment string, _ weburl.URL) string { return "md:" + fragment },
		WhyEmpty: func() (bool, bool) { return strings.Contains(body, "No results"), strings.Contains(body, "Too busy") },
	}
}

// readFirst reads body as the answer to the first task.
func readFirst(t *testing.T, p *workflow.Program, body string) (workflow.Yield, error) {
	t.Helper()
	task, _ := first(t, p)
	return p.Read(task, answer(task.URL, body))
}

// site answers a request with a body, or with "" for a 404.
type site func(u weburl.URL, r workflow.Request) string

// pages is a site with a body for each path and query, followed by the request's body if it has one.
func pages(bodies map[string]string) site {
	return func(u weburl.URL, r workflow.Request) string { return bodies[describe(u, r)] }
}

func describe(u weburl.URL, r workflow.Request) string {
	return strings.TrimSpace(u.Target() + " " + string(r.Body))
}

// result is all that a crawl left behind.
type result struct {
	requests, failures []string
	tasks              []workflow.Task
	items              []workflow.Item
	notes, warnings    string
	cut                bool
}

func (r *result) metadata() (all []string) {
	for _, item := range r.items {
		all = append(all, item.Metadata)
	}
	return all
}

// crawl runs a program to its end as the engine does, taking each task once.
func crawl(t require.TestingT, p *workflow.Program, serve site) (r result) {
	queue, err := p.Start()
	require.NoError(t, err)
	known := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		task := queue[0]
		key := fmt.Sprint(task.Step, task.URL.Canonical(), task.Identity)
		if known[key] {
			continue
		}
		known[key] = true
		require.Less(t, len(known), 2000, "the crawl does not end")

		request, err := p.Request(task)
		require.NoError(t, err)
		u := p.Reveal(task.URL)
		r.tasks, r.requests = append(r.tasks, task), append(r.requests, describe(u, request))
		var y workflow.Yield
		var ended bool
		if body := serve(u, request); body == "" {
			if y, ended = p.Missed(task, http.StatusNotFound); !ended {
				r.failures = append(r.failures, task.URL.Target())
			}
		} else if y, err = p.Read(task, answer(p.Conceal(u), body)); err != nil {
			r.failures = append(r.failures, err.Error())
			y, _ = p.Missed(task, http.StatusOK)
		}
		queue, r.items = append(queue, y.Tasks...), append(r.items, y.Items...)
		r.notes, r.warnings, r.cut = r.notes+y.Note, r.warnings+y.Warning, r.cut || y.Cut || y.Limited
	}
	return r
}
