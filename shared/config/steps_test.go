package config_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/shared/config"
)

func TestAFinalScrapeStepLeadsIfItPagesOrMayListItems(t *testing.T) {
	t.Parallel()
	for own, want := range map[string]bool{
		`{}`:                                     false,
		`{"pagination": {"type": "page_based"}}`: true,
		`{"pagination": {"type": "page_based", "enabled": false}}`: false,
		`{"response": {"data_path": "items"}}`:                     true,
	} {
		var job config.Job
		assert.NoError(t, job.UnmarshalJSON([]byte(`{"steps": [{"name": "a", "type": "scrape", "config": `+own+`}]}`)))
		assert.Equal(t, want, job.Leads(0), own)
	}
}
