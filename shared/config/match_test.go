package config

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/shared/fault"
)

func TestStepsBesideASpiderOrAListAreChecked(t *testing.T) {
	const list, all = `urls: ["https://a.test/"], `, `{name: a, type: scrape}`
	for text, path := range map[string]string{
		`steps: [{name: a, type: scrape, match: [tea]}]`:                                                 "steps[0].match[0]",
		`steps: [` + all + `, {name: b, type: scrape, input_from: a, match: ["/*"]}]`:                    "steps[1].match",
		`spider: {}, steps: [` + all + `, {name: b, type: scrape, match: ["/*"]}]`:                       "steps[1]",
		`spider: {}, steps: [{name: b, type: scrape, input_from: a}, ` + all + `]`:                       "steps[0]",
		`spider: {}, steps: [{name: other_pages, type: scrape}]`:                                         "steps[0].name",
		`spider: {}, steps: [{name: a, type: scrape, config: {pagination: {type: page_based}}}]`:         "steps[0].config.pagination",
		list + `steps: [{name: a, type: scrape, config: {url: "https://a.test/"}}]`:                      "steps[0].config.url",
		list + `steps: [{name: a, type: scrape, config: {pagination: {type: offset_based, limit: 10}}}]`: "steps[0].config.pagination.type",
		list + `spider: {}, steps: [` + all + `]`:                                                        "spider",
		list + `dedup_ttl: 1d, steps: [{name: a, type: scrape, config: {url: "${variables.seed_url}"}}]`: "dedup_ttl",
	} {
		var faults fault.List
		ParseWorkflow([]byte("---\n{"+text+"}"), "", &faults)
		if assert.Len(t, faults, 1, text) {
			assert.Equal(t, path, faults[0].Path, text)
		}
	}
}

func TestAListsBrowserKeysAreForEachStepThatHasNone(t *testing.T) {
	var faults fault.List
	job := ParseWorkflow([]byte(`{"urls": ["https://a.test/"], "method": "auto", "browser": {"user_agent": "all"}, "steps": [
		{"name": "a", "type": "scrape", "match": ["/a"], "config": {"user_agent": "own"}},
		{"name": "b", "type": "scrape", "match": ["/b"], "method": "http"},
		{"name": "c", "type": "scrape", "match": ["/c"]}]}`), "", &faults).Job(Run{}, &faults)
	assert.Empty(t, faults)
	var agents []string
	for _, step := range job.Steps {
		agents = append(agents, step.Config.UserAgent)
	}
	assert.Equal(t, []string{"own", "", "all", "all"}, agents)
	assert.Equal(t, TypeURLList, job.Type())
}

func TestAGivenListTakesThePlaceOfASpider(t *testing.T) {
	var faults fault.List
	target := Target{URLs: []string{"a.test/x"}, Workflow: ParseWorkflow([]byte(`{"base_url": "https://a.test", "spider": {"max_pages": "${variables.pages}"},
		"steps": [{"name": "a", "type": "scrape", "config": {"timeout": "${variables.wait}"}}]}`), "", &faults)}
	job, urls := target.Job(Run{Variables: map[string]any{"wait": "3"}}, &faults)
	assert.Empty(t, faults)
	assert.Equal(t, []string{"https://a.test/x"}, urls)
	assert.Nil(t, job.Spider)
	assert.EqualValues(t, 3, job.Steps[0].Config.Timeout)
}
