package mend_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/heal/mend"
	"github.com/trawl/trawl/controlplane/internal/learn/learntest"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/jsonvalue"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

const origin = "http://site.test"

// pages are a site's, by URL.
type pages map[string]string

func freeze(t testing.TB, text string) (*config.Job, []string) {
	t.Helper()
	var faults fault.List
	w := config.ParseWorkflow([]byte(text), "", &faults)
	require.Empty(t, faults, text)
	job := w.Job(config.Run{}, &faults)
	require.Empty(t, faults, text)
	return &job, w.URLs
}

// crawl returns all of the records that a config gives on a site.
func crawl(t testing.TB, text string, site pages) (rows []mend.Row) {
	t.Helper()
	job, urls := freeze(t, text)
	program, err := workflow.Compile(job, map[string]string{"TEA_KEY": "a-key-for-the-shop"})
	require.NoError(t, err)
	tasks, err := program.Start()
	require.NoError(t, err)
	for _, url := range urls {
		tasks = append(tasks, workflow.Task{URL: weburl.MustParse(url)})
	}
	for seen := map[string]bool{}; len(tasks) > 0; tasks = tasks[1:] {
		url := tasks[0].URL.String()
		if site[url] == "" || seen[url] {
			continue
		}
		seen[url] = true
		yield, _ := program.Read(tasks[0], learntest.Answer(url, site[url]))
		for _, item := range yield.Items {
			values, err := jsonvalue.Parse([]byte(item.Metadata))
			require.NoError(t, err)
			rows = append(rows, mend.Row{URL: url, Key: item.Key, Step: tasks[0].Step, Values: values.(map[string]any)})
		}
		tasks = append(tasks, yield.Tasks...)
	}
	return rows
}

func heal(t testing.TB, text string, rows []mend.Row, site pages) (mend.Result, []string) {
	t.Helper()
	job, _ := freeze(t, text)
	served := &learntest.Site{Pages: site}
	result, err := mend.Mend(t.Context(), served, mend.Request{Config: text, Job: job, Rows: rows})
	require.NoError(t, err)
	return result, served.Asked
}
