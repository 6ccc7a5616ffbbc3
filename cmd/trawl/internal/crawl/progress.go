package crawl

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/trawl/trawl/cmd/trawl/internal/report"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

const (
	liveInterval = 200 * time.Millisecond
	// plainInterval keeps the log of an unattended crawl short.
	plainInterval = 10 * time.Second
	// shownWarnings keeps a job that warns of every page from burying its own summary.
	shownWarnings = 5
)

// showProgress keeps the user informed until ctx ends.
func (a *attendance) showProgress(ctx context.Context) {
	interval, show := plainInterval, func(line string) { a.Console.Lines(line) }
	if a.Console.Live() {
		interval, show = liveInterval, a.Console.SetStatus
		defer show("")
	}
	began, storedBefore := time.Now(), a.job.Load().GetCounts().GetStored()
	tick := time.NewTicker(interval)
	defer tick.Stop()
	for {
		select {
		case <-tick.C:
			show(report.Progress(a.job.Load(), storedBefore, time.Since(began)))
		case <-ctx.Done():
			return
		}
	}
}

// update takes in the job's latest state. A pause seen here is someone else's, and would look like a hang.
func (a *attendance) update(job *trawlv1.Job) error {
	const paused = trawlv1.JobStatus_JOB_STATUS_PAUSED
	switch was, is := a.job.Swap(job).GetStatus(), job.GetStatus(); {
	case was != paused && is == paused:
		a.Console.Printf("The job was paused from elsewhere; waiting for `trawl jobs resume %s%s`", report.ShortID(job), a.Target)
	case was == paused && is == trawlv1.JobStatus_JOB_STATUS_RUNNING:
		a.Console.Printf("The job was resumed")
	}
	return nil
}

// showWarning shows the first warnings that are news about the whole job. Those about one URL are too many,
// and the summary counts them.
func (a *attendance) showWarning(entry *trawlv1.LogEntry) error {
	var about struct {
		URL string `json:"url"`
	}
	_ = json.Unmarshal([]byte(entry.GetContext()), &about) // An entry with no context names no URL.
	isNews := about.URL == "" && entry.GetCreatedAt().AsTime().After(a.since) && !slices.Contains(a.warned, entry.GetMessage())
	inSummary := !a.Quiet && strings.HasPrefix(entry.GetMessage(), "Drift: ")
	if !isNews || inSummary || len(a.warned) > shownWarnings {
		return nil
	}
	if a.warned = append(a.warned, entry.GetMessage()); len(a.warned) <= shownWarnings {
		a.Console.Printf("Warning: %s", entry.GetMessage())
	} else {
		a.Console.Printf("There are more warnings: trawl jobs logs %s --level warning%s", report.ShortID(a.job.Load()), a.Target)
	}
	return nil
}
