package api

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/outcome"
)

func TestACancelledJobsProgressStaysWhereItStopped(t *testing.T) {
	t.Parallel()
	job := frontier.Job{Status: outcome.StatusCancelled}
	job.Tally.Add(outcome.Count{State: outcome.Stored, N: 1})
	job.Tally.Add(outcome.Count{State: outcome.Cancelled, Reason: outcome.JobCancelled, N: 3})

	urls := progressOf(job, job.Tally)
	assert.Equal(t, []int64{1, 4}, []int64{urls.ProcessedUrls, urls.TotalUrls})
	assert.InDelta(t, 25, progressMessage(job, nil).Percentage, 0)
}
