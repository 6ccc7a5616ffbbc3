package report_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/cmd/trawl/internal/report"
	"github.com/trawl/trawl/shared/config"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func TestAReextractionSaysWhatItReplacesAndNamesOnlyTheConfigsSteps(t *testing.T) {
	t.Parallel()
	job := &trawlv1.Job{
		Status: trawlv1.JobStatus_JOB_STATUS_COMPLETED, Mode: new(string(config.ModeReextract)), WebsiteId: new("w"),
		Steps: []*trawlv1.StepReport{
			{Name: "tea", Fields: []*trawlv1.FieldFill{{Name: "leaf"}}},
			{Name: config.OnwardName, Progress: &trawlv1.StepProgress{ProcessedUrls: 8}},
		},
	}
	text := strings.Join(report.Summary{Job: job}.Lines(), "\n")
	assert.Contains(t, text, "replace the website's rows")
	assert.Contains(t, text, "Step tea")
	assert.NotContains(t, text, config.OnwardName)
}

func TestAScheduleThatHasRunItsOnceNamesTheJob(t *testing.T) {
	t.Parallel()
	once := []*trawlv1.Schedule{{RecentTicks: []*trawlv1.Tick{{JobId: new("cafe01-02")}}}}
	assert.Equal(t, []string{"Its schedule is to run once, and has started the job cafe01."}, report.WebsiteRuns(&trawlv1.Website{}, once, ""))
}
