package config

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/fault"
)

func mustFreeze(t *testing.T, w *Workflow, run Run) Job {
	t.Helper()
	var faults fault.List
	job := w.Job(run, &faults)
	require.NoError(t, faults.Err())
	return job
}

func TestAFrozenJobReadsBackTheSame(t *testing.T) {
	t.Parallel()
	run := Run{SeedURL: "shop.test/?q=1", Reuse: true, Variables: map[string]any{"n": json.Number("1234567890123456789")}}
	for _, text := range []string{shopYAML, "spider: {max_depth: 0}\nmethod: auto\ngates: true\nbrowser: {infinite_scroll: true}", request("error_handling: {retry_on_status: [], max_retries: 0}")} {
		job := mustFreeze(t, mustParse(t, text), run)
		frozen, err := json.Marshal(job)
		require.NoError(t, err)
		var thawed Job
		require.NoError(t, json.Unmarshal(frozen, &thawed))
		assert.Equal(t, job, thawed)
	}
}

func TestASpiderStartsFromTheSeedElseItsOwnSeedsElseTheBaseURL(t *testing.T) {
	t.Parallel()
	plain, tuned := mustParse(t, "base_url: https://A.test"), mustParse(t, "spider: {seed_urls: ['https://b.test'], max_depth: 2, max_pages: 7}")
	assert.Equal(t, NewSpider("https://a.test/").Spider, mustFreeze(t, plain, Run{}).Spider)
	assert.Equal(t, []string{"https://c.test/"}, mustFreeze(t, tuned, Run{SeedURL: "https://c.test"}).Spider.SeedURLs)
	job := mustFreeze(t, tuned, Run{BaseURL: "https://a.test"})
	assert.Equal(t, &Spider{SeedURLs: []string{"https://b.test/"}, MaxDepth: new(2), Strategy: BreadthFirst}, job.Spider)
	assert.EqualValues(t, 7, job.MaxPages)
	assert.EqualValues(t, 3, mustFreeze(t, tuned, Run{Options: Options{MaxPages: new(int64(3))}}).MaxPages)
	assert.Nil(t, mustFreeze(t, mustParse(t, "urls: [a.test]"), Run{}).Spider)
}

func TestARunsOverridesLeaveTheWorkflowAsItWas(t *testing.T) {
	t.Parallel()
	text := global("headers: {A: 1, B: 2}, rate_limit: {burst: 4}, authentication: {type: bearer, token: t}")
	w := mustParse(t, text)
	job := mustFreeze(t, w, Run{BaseURL: "a.test", Options: Options{Global: `{"headers": {"B": null, "C": 3},
		"rate_limit": {"requests_per_second": 9}, "authentication": {"type": "basic", "username": "u"}}`}})
	assert.Equal(t, map[string]string{"A": "1", "C": "3"}, job.Global.Headers)
	assert.Equal(t, RateLimit{RequestsPerSecond: 9, ConcurrentPages: 5, Burst: 4}, job.Global.RateLimit)
	assert.Equal(t, Authentication{Type: "basic", Credentials: Credentials{Username: "u"}}, job.Global.Authentication)
	assert.Equal(t, mustParse(t, text), w)
}

func TestPagesAreReusedForLessThanTheSchedulesGap(t *testing.T) {
	t.Parallel()
	for keys, want := range map[string]Seconds{
		"":                                     14 * 86400,
		"schedule: {every: 90d}":               14 * 86400,
		"schedule: {cron: 0 2 * * *}":          43200,
		"schedule: {every: 1h}\ndedup_ttl: 2d": 2 * 86400,
		"schedule: {type: once, cron: 0 * * * *}": 14 * 86400,
		"dedup_ttl: 0": 0,
	} {
		w := mustParse(t, keys+"\n"+request("url: https://a.test"))
		assert.InDelta(t, float64(want), float64(mustFreeze(t, w, Run{Reuse: true}).ReuseWithin), 0, keys)
		assert.Zero(t, mustFreeze(t, w, Run{}).ReuseWithin)
		assert.Zero(t, mustFreeze(t, w, Run{Reuse: true, Options: Options{Force: true}}).ReuseWithin)
	}
}

func TestARunThatCannotBeMadeIsRefused(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		text string
		run  Run
		want string
	}{
		{"method: auto\n" + request("wait_until: load"), Run{Options: Options{Method: "http"}}, "steps[0].config.wait_until: is for steps with"},
		{step("method: http"), Run{Options: Options{Method: "auto"}}, "method: is the default for steps"},
		{step(""), Run{Options: Options{Method: "chrome"}}, "http, browser, auto"},
		{step(""), Run{Options: Options{AllowProvider: true}}, "allow_provider: "},
		{step(""), Run{Options: Options{Gates: `{"birth_date": "soon"}`}}, "gates.birth_date: "},
		{"urls: [a.test]", Run{Options: Options{Browser: `{"screenshot": true}`}}, "browser: is for the method"},
		{step(""), Run{Options: Options{Documents: true}}, "documents: is for a config with no steps"},
		{"name: a", Run{}, "base_url: there is nothing to crawl"},
		{"name: a", Run{SeedURL: "ftp://a.test"}, "seed_url: "},
		{"urls: [a.test]", Run{SeedURL: "a.test"}, "seed_url: a config with urls"},
		{step(""), Run{Options: Options{Global: `{"retry": {"max_attempts": 0}}`}}, "global_config.retry.max_attempts: "},
		{step(""), Run{Variables: map[string]any{"a": "\x00"}}, "variables.a: "},
	} {
		var faults fault.List
		mustParse(t, c.text).Job(c.run, &faults)
		assert.ErrorContains(t, faults.Err(), c.want)
	}
}
