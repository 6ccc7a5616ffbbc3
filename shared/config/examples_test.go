package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/config/internal/jsonyaml"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/test/corpus"
)

// checkSchema returns what an independent validator makes of a config.
func checkSchema(t *testing.T, text string) error {
	t.Helper()
	published, err := jsonschema.UnmarshalJSON(bytes.NewReader(Schema()))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("workflow.json", published))
	compiled, err := compiler.Compile("workflow.json")
	require.NoError(t, err)
	value, ok := jsonyaml.Read([]byte(text), "", new(fault.List))
	require.True(t, ok)
	return compiled.Validate(value)
}

// specified returns the JSON objects in one numbered section of the example configs in TRAWL_TESTDATA.
func specified(t *testing.T, section string) []json.RawMessage {
	t.Helper()
	text, err := os.ReadFile(corpus.Path(t, "seeds/000_b6408d23df2a7c50.txt"))
	require.NoError(t, err)
	_, body, _ := strings.Cut(string(text), "# "+section+" ")
	body = body[:regexp.MustCompile(`(?m)^#+ \d|^Response 201`).FindStringIndex(body)[0]]
	var objects []json.RawMessage
	for _, at := range regexp.MustCompile(`(?m)^(Request Body.*: )?\{$`).FindAllStringIndex(body, -1) {
		var object json.RawMessage
		require.NoError(t, json.NewDecoder(strings.NewReader(body[at[1]-1:])).Decode(&object))
		objects = append(objects, object)
	}
	return objects
}

func TestTheSpecifiedExamplesAreValidAsWritten(t *testing.T) {
	t.Parallel()
	const afterList = `{"steps": [{"name": "crawl_list", "type": "crawl", "selectors": {"detail_url": "a"}}, %s]}`
	for _, c := range []struct {
		section, wrapper string
		count            int
	}{
		{"5.3.2", "%s", 2},
		{"6.3", `{"steps": [%s]}`, 1},
		{"6.3", `{"steps": [%s, {"name": "detail", "type": "scrape", "input_from": "fetch_items.detail_urls"}]}`, 1},
		{"6.4", afterList, 1},
		{"6.5", afterList, 1},
		{"6.6", "%s", 1},
		{"6.7", "%s", 1},
		{"13.1", "%s", 5},
	} {
		examples := specified(t, c.section)
		require.Len(t, examples, c.count, c.section)
		for _, example := range examples {
			var request struct {
				SeedURL          string `json:"seed_url"`
				Schedule, Config json.RawMessage
			}
			require.NoError(t, json.Unmarshal(example, &request))
			var faults fault.List
			if request.SeedURL != "" {
				ParseSchedule(string(request.Schedule), "schedule", &faults)
				example = request.Config
			}
			if example != nil {
				text := fmt.Sprintf(c.wrapper, example)
				ParseWorkflow([]byte(text), "", &faults)
				assert.NoError(t, checkSchema(t, text), c.section)
			}
			assert.NoError(t, faults.Err(), c.section)
		}
	}
}

func TestTheSchemaAcceptsEveryFormThatTheParserDoes(t *testing.T) {
	t.Parallel()
	assert.NoError(t, checkSchema(t, shopYAML))
	assert.NoError(t, checkSchema(t, shopJSON))
}

func TestTheSchemaRefusesWrongNamesTypesAndRanges(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		`nam: x`,
		`steps: [{name: a}]`,
		`steps: [{name: a, type: fetch}]`,
		`steps: [{name: a, type: crawl, selectors: {title: [h1]}}]`,
		`schedule: {every: soon}`,
		`documents: maybe`,
		`global_config: {rate_limit: {burst: 0}}`,
		`global_config: {authentication: {type: basic, config: {user: x}}}`,
	} {
		assert.Error(t, checkSchema(t, text), text)
		assert.NotEmpty(t, faultsIn(text), text)
	}
}
