package crawl

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func TestAPauseFromElsewhereIsToldOnceWithoutATerminal(t *testing.T) {
	t.Parallel()
	const running, paused = trawlv1.JobStatus_JOB_STATUS_RUNNING, trawlv1.JobStatus_JOB_STATUS_PAUSED
	var stderr strings.Builder
	a := &attendance{Crawl: Crawl{Console: terminal.NewConsole(&stderr), Target: " --data d"}}
	for _, status := range []trawlv1.JobStatus{running, paused, paused, running, running} {
		require.NoError(t, a.update(&trawlv1.Job{Id: "3f2a9c1e-0000", Status: status}))
	}
	assert.Equal(t, "The job was paused from elsewhere; waiting for `trawl jobs resume 3f2a9c1e --data d`\nThe job was resumed\n", stderr.String())
}

func TestManyWarningsComeToAFewLinesAndAPointerToTheLog(t *testing.T) {
	t.Parallel()
	var stderr strings.Builder
	a := &attendance{Crawl: Crawl{Console: terminal.NewConsole(&stderr)}}
	a.job.Store(&trawlv1.Job{Id: "3f2a9c1e-0000"})
	for i := range 1000 {
		require.NoError(t, a.showWarning(&trawlv1.LogEntry{Message: strconv.Itoa(i / 2)}))
	}
	assert.Equal(t, "Warning: 0\nWarning: 1\nWarning: 2\nWarning: 3\nWarning: 4\n"+
		"There are more warnings: trawl jobs logs 3f2a9c1e --level warning\n", stderr.String())
}
