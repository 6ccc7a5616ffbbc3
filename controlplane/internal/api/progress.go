package api

import (
	"maps"
	"math"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/trawl/trawl/frontier"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/outcome"
)

func countsMessage(j frontier.Job) *trawlv1.Counts {
	c := countsOf(j.Tally)
	c.Active, c.Records, c.DuplicateRecords = j.LeasedTasks, j.LastRecord, j.Duplicates
	var byReason outcome.Tally
	for _, line := range j.Tally {
		if line.Step = 0; line.State != outcome.Open {
			byReason.Add(line)
		}
	}
	for _, line := range byReason {
		c.Reasons = append(c.Reasons, &trawlv1.ReasonCount{State: stateOf(line.State), Reason: string(line.Reason), Count: line.N})
	}
	return c
}

func countsOf(t outcome.Tally) *trawlv1.Counts {
	c := &trawlv1.Counts{
		Open:      t.In(outcome.Open),
		Stored:    t.In(outcome.Stored),
		Duplicate: t.In(outcome.Duplicate),
		Skipped:   t.In(outcome.Skipped),
		Failed:    t.In(outcome.Failed),
		Cancelled: t.In(outcome.Cancelled),
		Refused:   t.In(outcome.Refused),
	}
	c.Admitted = c.Open + c.Stored + c.Duplicate + c.Skipped + c.Failed + c.Cancelled
	return c
}

func stepMessages(j frontier.Job) []*trawlv1.StepReport {
	reports := make([]*trawlv1.StepReport, len(j.Steps))
	for i, step := range j.Steps {
		own := slices.DeleteFunc(slices.Clone(j.Tally), func(line outcome.Count) bool { return line.Step != i })
		reports[i] = &trawlv1.StepReport{Name: step.Name, Progress: progressOf(j, own), Items: step.Items}
		for _, name := range slices.Sorted(maps.Keys(step.Filled)) {
			filled := step.Filled[name]
			reports[i].Fields = append(reports[i].Fields,
				&trawlv1.FieldFill{Name: name, Filled: filled, FillRate: ratio(float64(filled), float64(step.Items))})
		}
		for _, name := range slices.Sorted(maps.Keys(step.Unconverted)) {
			reports[i].Unconverted = append(reports[i].Unconverted, unconvertedMessage(name, step.Unconverted[name]))
		}
	}
	return reports
}

func unconvertedMessage(field string, u frontier.Unconverted) *trawlv1.Unconverted {
	return &trawlv1.Unconverted{Field: field, Count: u.Count, Example: u.Example, Why: u.Why}
}

// progressOf reckons with some of a job's URLs, of which max_pages may leave only part to do.
// Those that were cancelled stay undone.
func progressOf(j frontier.Job, t outcome.Tally) *trawlv1.StepProgress {
	c := countsOf(t)
	processed, left := c.Admitted-c.Open-c.Cancelled, c.Open+c.Cancelled
	if j.MaxPages > 0 {
		left = min(left, j.MaxPages-j.Pages)
	}
	return &trawlv1.StepProgress{
		TotalUrls: processed + left, ProcessedUrls: processed, FailedUrls: c.Failed, SkippedUrls: c.Skipped, DiscoveredUrls: c.Admitted,
	}
}

func progressMessage(j frontier.Job, steps []*trawlv1.StepReport) *trawlv1.Progress {
	all := progressOf(j, j.Tally)
	progress := &trawlv1.Progress{Percentage: math.Floor(1000*ratio(float64(all.ProcessedUrls), float64(all.TotalUrls))) / 10}
	isOpen := func(p *trawlv1.StepProgress) bool { return p.GetProcessedUrls() < p.GetDiscoveredUrls() }
	for i, step := range steps {
		if i == 0 || isOpen(step.Progress) || step.Progress.DiscoveredUrls > 0 && !isOpen(progress.StepProgress) {
			progress.CurrentStep, progress.StepProgress = step.Name, step.Progress
		}
	}
	if j.Status.Final() && j.Status != outcome.StatusCancelled {
		progress.Percentage = 100
	} else if j.Status == outcome.StatusRunning && all.ProcessedUrls > 0 {
		each := j.Elapsed() / time.Duration(all.ProcessedUrls)
		progress.EstimatedCompletion = timestamppb.New(j.Now.Add(each * time.Duration(all.TotalUrls-all.ProcessedUrls)))
	}
	return progress
}

func barrenShapeMessage(s *frontier.BarrenShape) *trawlv1.BarrenShape {
	return &trawlv1.BarrenShape{Shape: s.Name, Cause: s.Cause.Words(), Refused: int64(s.Refused())}
}

func driftMessage(d frontier.Drift) *trawlv1.Drift {
	return &trawlv1.Drift{Step: d.Step, Field: optional(d.Field), Value: d.Value, Usual: d.Usual, Message: d.Message}
}
