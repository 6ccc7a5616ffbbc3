package config

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/trawl/trawl/shared/fault"
)

// shopJSON is a config in its plainest form, and shopYAML the same with every liberty taken.
const shopJSON = `{
  "name": "Café 2024",
  "base_url": "https://shop.test",
  "schedule": {"every": 5400, "enabled": false},
  "variables": {"id": 9223372036854775807123, "country": "no", "zip": "0123", "since": "2024-01-01", "at": "12:30", "v": 1.10},
  "global_config": {
    "rate_limit": {"requests_per_second": 0.5},
    "proxy": {"enabled": true, "config": {"url": "http://proxy.test:3128"}},
    "authentication": {"type": "bearer", "token_field": "${ENV.TOKEN}"}
  },
  "steps": [
    {"name": "list", "type": "crawl", "method": "api", "config": {
      "url": "https://shop.test/api",
      "http_method": "POST",
      "headers": {"X-Version": "2"},
      "query_params": {"limit": "100", "all": "true"},
      "body": {"type": "json", "data": {"after": 1234567890123456789, "id": "${variables.id}"}},
      "pagination": {"type": "page_based", "start_page": 0, "max_pages": 5},
      "response": {"data_path": "items", "url_field": "link", "metadata_fields": {"price": {"selector": "price"}}}
    }},
    {"name": "detail", "type": "scrape", "input_from": "list.detail_urls", "optional": true,
     "config": {"headers": {"X-Version": "2"}},
     "selectors": {"title": {"selector": "#title"}}}
  ]
}`

const shopYAML = `---
name: Café 2024
base_url: https://shop.test #home
description: ~
schedule: {every: 1h30m, enabled: no}
variables: {id: 9223372036854775807123, country: no, zip: 0123, since: 2024-01-01, at: 12:30, v: 1.10, unset: null}
global_config:
  rate_limit: {requests_per_second: "0.5"}
  proxy: {config: {url: "http://proxy.test:3128"}}
  authentication: {type: bearer, config: {token: "${ENV.TOKEN}"}}
steps:
  - name: list
    type: crawl
    method: api
    config:
      url: https://shop.test/api
      http_method: POST
      headers: &headers {X-Version: 2}
      query_params: {limit: 100, all: true}
      body: {type: json, data: {after: 1234567890123456789, id: "${variables.id}"}}
      pagination: {type: page_based, start_page: 0, max_pages: "5"}
      response: {data_path: items, url_field: link, metadata_fields: {price: price}}
  - <<: {name: other, type: scrape}
    name: detail
    input_from: list.detail_urls
    optional: "True"
    config: {headers: *headers}
    selectors:
      title: "#title" #main
---
`

func mustParse(t *testing.T, text string) *Workflow {
	t.Helper()
	var faults fault.List
	w := ParseWorkflow([]byte(text), "", &faults)
	require.NoError(t, faults.Err())
	return w
}

func faultsIn(text string) fault.List {
	var faults fault.List
	ParseWorkflow([]byte(text), "", &faults)
	return faults
}

func TestAConfigReadsTheSameHoweverItIsWrittenOrSaved(t *testing.T) {
	t.Parallel()
	want := mustParse(t, shopJSON)
	assert.Equal(t, json.Number("9223372036854775807123"), want.Variables["id"])
	for _, text := range []string{shopJSON, shopYAML} {
		forms := []string{text, "\uFEFF" + text, strings.ReplaceAll(text, "\n", "\r\n")}
		for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
			wide, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			require.NoError(t, err)
			forms = append(forms, wide)
		}
		for _, form := range forms {
			assert.Equal(t, want, mustParse(t, form))
		}
	}
}

func TestUnreadableTextGivesOneFaultAndNoConfig(t *testing.T) {
	t.Parallel()
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	for text, want := range map[string]string{
		"":                                     "is empty",
		"# only a note\n":                      "is empty",
		"[]":                                   "must be an object, not a list",
		"{\n\"name\": \"a\",\n}":               "not valid JSON at line 3",
		"name: a\nurls: b: c\n":                "line 2",
		"name: a\n\turls: []\n":                "line 2 is indented with a tab",
		"name: a: b":                           "not valid YAML: line 1",
		"```yaml\nname: a\n```":                "line 1 is a Markdown fence",
		"id: a\nname:\u00a0a\nurls: []":        "line 2 has a no-break space",
		"variables: {a: ${ENV.A}}":             "put that value in quotes",
		"// mine\n{\n\"id\": 1,\n\"name\": 2}": "line 1 is a comment",
		"name: a\n---\nname: b":                "a second YAML document starts at line 2",
		"id: a\nname: Caf\xe9":                 "line 2 is not UTF-8",
		"i\x00d\x00:\x00":                      "line 1 is not UTF-8",
		"name: !include other.yml":             "the YAML tag !include is not supported",
		"name: {{ site }}":                     "line 1: a key must be plain text",
		"a: &a [*a]":                           "nested more than",
		bomb:                                   "aliases stand for more than 1 MB",

		strings.Repeat(`{"a":`, 99) + "1" + strings.Repeat("}", 99): "nested more than",
	} {
		var faults fault.List
		assert.Nil(t, ParseWorkflow([]byte(text), "config", &faults), text)
		if assert.Len(t, faults, 1, text) {
			assert.Equal(t, "config", faults[0].Path)
			assert.Contains(t, faults[0].Message, want)
		}
	}
}

func TestAllFaultsAreReportedAtOnceAndEachOnlyOnce(t *testing.T) {
	t.Parallel()
	var faults fault.List
	ParseWorkflow([]byte(`{"nam": "x", "schedule": {"every": "soon", "at": "noon"}, "steps": [
		{"name": "crawl_list", "type": "crawl", "type": "crawl", "timeout": -1},
		{"name": "detail", "type": "scrape", "input_from": "crawl_lst.detail_urls"},
		7]}`), "config", &faults)
	assert.EqualError(t, faults, `config.steps[0].type: is given twice; keep one
config.nam: unknown key "nam"; did you mean "name"?
config.schedule.every: must be seconds, or a length of time like "90m", "12h" or "14d", not "soon"
config.steps[2]: must be an object, not 7
config.steps[0].timeout: must be from 0 to 2592000, not -1
config.schedule.at: must be a time with its offset, like 2026-01-31T09:00:00+07:00, not "noon"
config.steps[1].input_from: no step "crawl_lst"; did you mean "crawl_list"?`)
}

// FuzzParseWorkflow holds that any text is answered, and that a valid config is the same after
// it has been stored, both as itself and as a job.
func FuzzParseWorkflow(f *testing.F) {
	f.Add(shopJSON)
	f.Add(shopYAML)
	f.Add("base_url: a.test\nspider: {max_depth: 1}\nschedule: {cron: '* * * * *'}")
	for _, c := range faulty {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var faults fault.List
		Decode(text, &Global{}, "", new(fault.List))
		ParseSchedule(text, "", new(fault.List))
		w := ParseWorkflow([]byte(text), "", &faults)
		if w == nil {
			require.NotEmpty(t, faults)
			return
		}
		_ = w.Warnings(nil)
		job := w.Job(Run{Reuse: true}, new(fault.List))
		if len(faults) > 0 {
			return
		}
		stored, err := json.Marshal(w)
		require.NoError(t, err)
		again, err := json.Marshal(mustParse(t, string(stored)))
		require.NoError(t, err)
		require.Equal(t, string(stored), string(again))

		stored, err = json.Marshal(job)
		require.NoError(t, err)
		var thawed Job
		require.NoError(t, json.Unmarshal(stored, &thawed))
		again, err = json.Marshal(thawed)
		require.NoError(t, err)
		require.Equal(t, string(stored), string(again))
	})
}
