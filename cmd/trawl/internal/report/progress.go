package report

import (
	"fmt"
	"time"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// Progress returns one line on a job that has been followed for elapsed, and had storedBefore
// pages at the start of that.
func Progress(job *trawlv1.Job, storedBefore int64, elapsed time.Duration) string {
	counts := job.GetCounts()
	rate := 0.0
	if elapsed > 0 {
		rate = float64(counts.GetStored()-storedBefore) / elapsed.Seconds()
	}
	line := fmt.Sprintf("%s, %s waiting, %s failed, %.1f pages/s, %s",
		plural(counts.GetRecords(), "record"), number(counts.GetOpen()), number(counts.GetFailed()), rate, elapsed.Truncate(time.Second))
	if status := job.GetStatus(); status == trawlv1.JobStatus_JOB_STATUS_PAUSED || status == trawlv1.JobStatus_JOB_STATUS_CANCELLING {
		line += " (" + Status(status) + ")"
	} else if job.GetWaiting() != "" {
		line += " (waiting for " + job.GetWaiting() + ")"
	}
	return line
}
