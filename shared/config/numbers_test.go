package config

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/fault"
)

const withOpenNumbers = `
base_url: https://shop.test
variables: {pages: 4, depth: "${variables.pages}", wait: 2}
dedup_ttl: "${variables.wait}h"
global_config: {timeout: {http_request: "${variables.wait}.5"}}
steps:
- name: list
  type: crawl
  config:
    error_handling: {retry_on_status: [503, "${metadata.status}"], max_retries: "${variables.pages}"}
    pagination: {type: page_based, max_pages: "${variables.depth}"}
`

func TestEachJobFillsInItsOwnNumbers(t *testing.T) {
	t.Parallel()
	w := mustParse(t, withOpenNumbers)
	var faults fault.List
	metadata := map[string]any{"status": json.Number("429")}
	own := w.Job(Run{Metadata: metadata, Reuse: true}, &faults)
	given := w.Job(Run{Metadata: metadata, Variables: map[string]any{"pages": "9"}}, &faults)
	require.Empty(t, faults)

	assert.Equal(t, 9, given.Steps[0].Config.Pagination.MaxPages)
	assert.Equal(t, 9, *given.Steps[0].Config.ErrorHandling.MaxRetries)
	assert.Equal(t, 4, own.Steps[0].Config.Pagination.MaxPages)
	assert.Equal(t, 4, *own.Steps[0].Config.ErrorHandling.MaxRetries)
	assert.Equal(t, []int{503, 429}, own.Steps[0].Config.ErrorHandling.RetryOnStatus)
	assert.Equal(t, Seconds(2.5), own.Global.Timeout.HTTPRequest)
	assert.Equal(t, Seconds(7200), own.ReuseWithin)
}

func TestANumberThatDoesNotFitIsAFaultOfTheJob(t *testing.T) {
	t.Parallel()
	w := mustParse(t, `base_url: "https://shop.test"
variables: {key: "${ENV.KEY}"}
steps: [{name: a, type: scrape, config: {timeout: "${variables.t}"}}]`)
	require.Len(t, w.Warnings(nil), 1)
	for want, variables := range map[string]map[string]any{
		"is not set":              nil,
		"soon":                    {"t": "soon"},
		"must be from 0.1 to 600": {"t": json.Number("601")},
		"not filled in":           {"t": "${variables.key}"},
	} {
		var faults fault.List
		w.Job(Run{Variables: variables}, &faults)
		require.Len(t, faults, 1, want)
		assert.Equal(t, "steps[0].config.timeout", faults[0].Path)
		assert.Contains(t, faults[0].Message, want)
	}

	var faults fault.List
	mustParse(t, `base_url: "https://shop.test"
variables: {n: "${ENV.N}"}
spider: {max_pages: "${variables.n}"}`).Job(Run{}, &faults)
	assert.ErrorContains(t, faults.Err(), "spider.max_pages: ${ENV.N} has no value here")
}
