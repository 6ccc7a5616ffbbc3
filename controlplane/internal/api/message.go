package api

import (
	"cmp"
	"math"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/apijson"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/outcome"
)

func jobMessage(j frontier.Job) *trawlv1.Job {
	counts := countsMessage(j)
	job := &trawlv1.Job{
		Id:                 j.ID.String(),
		JobId:              j.ID.String(),
		WebsiteId:          optionalID(j.WebsiteID),
		JobType:            j.JobType,
		Status:             apijson.FromWord[trawlv1.JobStatus](string(j.Status)),
		Priority:           int32(j.Priority),
		SeedUrl:            j.SeedURL,
		Progress:           progressMessage(j, counts),
		Counts:             counts,
		Incomplete:         j.Incomplete,
		ErrorMessage:       optional(j.ErrorMessage),
		InputOpen:          j.InputUntil != nil,
		Metadata:           j.Metadata,
		CreatedAt:          timestamppb.New(j.CreatedAt),
		UpdatedAt:          timestamppb.New(j.UpdatedAt),
		StartedAt:          optionalTime(j.StartedAt),
		CompletedAt:        optionalTime(j.CompletedAt),
		CancelledAt:        optionalTime(j.CancelledAt),
		CancellationReason: optional(j.CancellationReason),
		DurationSeconds:    float64(elapsed(j).Milliseconds()) / 1000,
	}
	if j.Status.Final() {
		job.StopReason = optional(string(j.StopReason))
	}
	return job
}

// elapsed is the time from a job's start to its end, or to now, or to when it was paused.
func elapsed(j frontier.Job) time.Duration {
	if j.StartedAt == nil {
		return 0
	}
	if j.Status == outcome.StatusPaused {
		return j.UpdatedAt.Sub(*j.StartedAt)
	}
	return cmp.Or(j.CompletedAt, &j.Now).Sub(*j.StartedAt)
}

func countsMessage(j frontier.Job) *trawlv1.Counts {
	c := &trawlv1.Counts{
		Open:      j.Tally.In(outcome.Open),
		Stored:    j.Tally.In(outcome.Stored),
		Duplicate: j.Tally.In(outcome.Duplicate),
		Skipped:   j.Tally.In(outcome.Skipped),
		Failed:    j.Tally.In(outcome.Failed),
		Cancelled: j.Tally.In(outcome.Cancelled),
		Refused:   j.Tally.In(outcome.Refused),
		Active:    j.LeasedTasks,
	}
	c.Admitted = c.Open + c.Stored + c.Duplicate + c.Skipped + c.Failed + c.Cancelled
	for _, line := range j.Tally {
		if line.State != outcome.Open {
			c.Reasons = append(c.Reasons, &trawlv1.ReasonCount{State: stateOf(line.State), Reason: string(line.Reason), Count: line.N})
		}
	}
	return c
}

func progressMessage(j frontier.Job, c *trawlv1.Counts) *trawlv1.Progress {
	processed, left := c.Admitted-c.Open, c.Open
	if j.MaxPages > 0 {
		left = min(left, j.MaxPages-j.Pages)
	}
	progress := &trawlv1.Progress{
		CurrentStep: j.JobType,
		StepProgress: &trawlv1.StepProgress{
			TotalUrls: processed + left, ProcessedUrls: processed, FailedUrls: c.Failed, SkippedUrls: c.Skipped, DiscoveredUrls: c.Admitted,
		},
		Percentage: math.Floor(1000*ratio(float64(processed), float64(processed+left))) / 10,
	}
	if j.Status.Final() {
		progress.Percentage = 100
	} else if j.Status == outcome.StatusRunning && processed > 0 {
		progress.EstimatedCompletion = timestamppb.New(j.Now.Add(elapsed(j) / time.Duration(processed) * time.Duration(left)))
	}
	return progress
}

func stateOf(state outcome.State) trawlv1.UrlState {
	return apijson.FromWord[trawlv1.UrlState](cmp.Or(string(state), "unseen"))
}

// ratio is 0 where there is nothing to divide by.
func ratio(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

// optional leaves a zero value unset.
func optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func optionalID(id *uuid.UUID) *string {
	if id == nil {
		return nil
	}
	return new(id.String())
}

func optionalTime(t *time.Time) *timestamppb.Timestamp {
	if t == nil {
		return nil
	}
	return timestamppb.New(*t)
}
