package heal

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
)

// Each run is written as its rows, a letter each, newest run first. ! marks drift, and * other steps.
func TestTheRunsBeforeALossOfRowsMayBeTheLastGoodOne(t *testing.T) {
	t.Parallel()
	for history, want := range map[string][]int32{
		"abcd abcd abcd":        {0},
		"! ! abcd abcd":         {2},
		"! !":                   nil,
		"ABCD ABCD ABCD abcd":   {0, 3},
		"abcde abcdef abcdefg":  {0, 1},
		"abcde abcde abcdef":    {0},
		"ab ab ab! abcdef":      {0, 3},
		"ABCD abcd*":            {0},
		"! abcd*":               {1},
		"ab cd ef gh ij kl":     {0, 1, 2, 3},
		"! ABCD ABCD abcd abcd": {1, 3},
	} {
		var jobs []frontier.Job
		written := strings.Fields(history)
		for i, text := range written {
			job := frontier.Job{Num: int32(i), ID: uuid.New(), Status: outcome.StatusCompleted, LastRecord: int64(len(strings.Trim(text, "!*")))}
			if strings.Contains(text, "!") {
				job.Drift = []frontier.Drift{{}}
			}
			jobs = append(jobs, job)
		}
		good, err := goodRuns(jobs, func(job frontier.Job) (run, error) {
			r := run{Job: job, config: config.Job{Steps: []config.Step{{Name: fmt.Sprint(strings.Contains(written[job.Num], "*"))}}}}
			for _, letter := range strings.Trim(written[job.Num], "!*") {
				r.rows = append(r.rows, records.Row{Metadata: string(letter)})
			}
			return r, nil
		})
		require.NoError(t, err)
		var got []int32
		for _, r := range good {
			got = append(got, r.Num)
		}
		assert.Equal(t, want, got, history)
	}
}
