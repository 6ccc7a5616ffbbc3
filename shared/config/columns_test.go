package config_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
)

// thawed returns the job of a config, as it is read back from its row.
func thawed(t require.TestingT, text string) (job config.Job) {
	var faults fault.List
	flow := config.ParseWorkflow([]byte(text), "", &faults)
	require.Empty(t, faults)
	stored, err := json.Marshal(flow.Job(config.Run{}, &faults))
	require.NoError(t, err)
	require.Empty(t, faults)
	require.NoError(t, json.Unmarshal(stored, &job))
	return job
}

func outline(columns []config.Column) string {
	var names []string
	for _, c := range columns {
		names = append(names, strings.TrimSuffix(c.Name+"("+outline(c.Fields)+")", "()"))
	}
	return strings.Join(names, " ")
}

const booksConfig = `
base_url: https://books.test
steps:
  - name: shelf
    type: crawl
    config:
      url: /shelf
      extraction:
        item_selector: li
        fields: &listed
          title: h2
          url: {selector: a, attribute: href}
          rank: .rank
  - name: book
    type: scrape
    input_from: shelf
    selectors:
      year: .year
      reviews: {selector: .review, type: array, fields: {stars: .stars, by: .by}}
      title: h1
      author: .author
`

func TestColumnsAreInTheConfigsOrder(t *testing.T) {
	t.Parallel()
	const all = "title url rank year reviews(stars by) author"
	for text, want := range map[string]string{
		booksConfig:                        all,
		config.ToJSON([]byte(booksConfig)): all,
		booksConfig + "    output: {metadata_fields: [rank]}":                                                        "title rank year reviews(stars by) author",
		strings.Replace(booksConfig, "type: crawl", "type: crawl\n    output: {metadata_fields: [rank]}", 1):         "rank year reviews(stars by) title author",
		booksConfig + "  - {name: more, type: scrape, config: {url: /x}, selectors: {z: b, <<: {y: i, z: u}, x: p}}": all + " z y x",
	} {
		job := thawed(t, text)
		assert.Equal(t, want, outline(job.Columns().Fields), text)
		assert.False(t, job.Columns().Open)
	}
}

func TestAJobWithNoOrderGoesByNames(t *testing.T) {
	t.Parallel()
	job := thawed(t, booksConfig)
	job.FieldOrder = nil
	assert.Equal(t, "rank title url author reviews(by stars) year", outline(job.Columns().Fields))
}

func TestOrderIsNoKey(t *testing.T) {
	t.Parallel()
	for _, key := range []string{"field_order", "FieldOrder", `"-"`} {
		var faults fault.List
		config.ParseWorkflow([]byte(booksConfig+key+": {}"), "", &faults)
		assert.ErrorContains(t, faults.Err(), "unknown key")
	}
}

func TestAnyOrderIsKeptAndLeavesTheStepsAlike(t *testing.T) {
	t.Parallel()
	names := []string{"b", "a.b", "A", "é", "10", "9", "fields", "*"}
	jobOf := func(t require.TestingT, names []string) config.Job {
		text := "steps:\n- name: s\n  type: scrape\n  config: {url: 'https://a.test'}\n  selectors:\n"
		for _, name := range names {
			text += fmt.Sprintf("    %q: p\n", name)
		}
		return thawed(t, text)
	}
	steps, _ := json.Marshal(jobOf(t, names).Steps)
	rapid.Check(t, func(t *rapid.T) {
		order := rapid.Permutation(names).Draw(t, "order")
		job := jobOf(t, order)
		assert.Equal(t, strings.Join(order, " "), outline(job.Columns().Fields))
		reordered, _ := json.Marshal(job.Steps)
		assert.Equal(t, string(steps), string(reordered), "a job's history is known by this text")
	})
}
