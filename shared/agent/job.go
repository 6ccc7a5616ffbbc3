package agent

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/trawl/trawl/shared/apijson"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

const (
	// These are seconds. Clients commonly give a call up after 60.
	defaultWait, maxWait = 20, 50
	// startTime bounds the making of a job.
	startTime = time.Minute
	// progressPause is the least time between two notices of a job's progress.
	progressPause = 500 * time.Millisecond
	// maxWarnings keeps a config of many fields from filling the reply.
	maxWarnings = 10
)

type waiting struct {
	WaitSeconds *int `json:"wait_seconds,omitempty" jsonschema:"How long to wait for the job to end. Default 20."`
}

// subject names a job, or a website.
type subject struct {
	JobID   string `json:"job_id,omitempty" jsonschema:"Give this or website."`
	Website string `json:"website,omitempty" jsonschema:"The name or id of a stored website."`
}

func (s subject) check() error {
	if (s.JobID == "") == (s.Website == "") {
		return argumentError("give either job_id or website")
	}
	return nil
}

// jobOf returns the id of the job that is named, or of the website's newest with the status, if one is given.
func (c call) jobOf(ctx context.Context, s subject, status trawlv1.JobStatus) (string, error) {
	if err := s.check(); err != nil || s.JobID != "" {
		return s.JobID, err
	}
	response, err := c.jobs.ListJobs(ctx, &trawlv1.ListJobsRequest{WebsiteId: s.Website, Status: status, Limit: 1})
	if err != nil {
		return "", err
	} else if len(response.GetItems()) == 0 {
		return "", argumentError("website: there is no such website, or it has no job to show yet; websites lists them, and crawl runs one")
	}
	return response.GetItems()[0].GetId(), nil
}

type jobState struct {
	JobID      string           `json:"job_id"`
	Status     string           `json:"status" jsonschema:"pending, running, paused, cancelling, cancelled, completed or failed."`
	Ended      bool             `json:"ended"`
	StopReason string           `json:"stop_reason,omitempty" jsonschema:"Such as exhausted or max_pages."`
	Incomplete bool             `json:"incomplete" jsonschema:"A limit or a fault may have left pages out."`
	Records    int64            `json:"records"`
	OpenURLs   int64            `json:"open_urls"`
	Outcomes   map[string]int64 `json:"outcomes" jsonschema:"The other URLs, by state and reason."`
	Next       string           `json:"next" jsonschema:"What to call next."`
	Warnings   []string         `json:"untrusted_content,omitempty" jsonschema:"What went wrong or is waited for, which may quote a site."`
}

func stateOf(job *trawlv1.Job) jobState {
	counts := job.GetCounts()
	state := jobState{
		JobID: job.GetId(), Status: apijson.Word(job.GetStatus()), Ended: hasEnded(job), StopReason: job.GetStopReason(), Incomplete: job.GetIncomplete(),
		Records: counts.GetRecords(), OpenURLs: counts.GetOpen(), Outcomes: map[string]int64{}, Next: nextStep(job),
	}
	for _, reason := range counts.GetReasons() {
		state.Outcomes[apijson.Word(reason.GetState())+" "+reason.GetReason()] += reason.GetCount()
	}
	warnings := []string{job.GetErrorMessage(), job.GetFault(), job.GetWaiting()}
	for _, drift := range job.GetDrift() {
		warnings = append(warnings, drift.GetMessage())
	}
	for _, step := range job.GetSteps() {
		for _, u := range step.GetUnconverted() {
			warnings = append(warnings, fmt.Sprintf("%d values of %s are null, such as %q: %s", u.GetCount(), u.GetField(), u.GetExample(), u.GetWhy()))
		}
	}
	for _, warning := range warnings {
		if warning != "" && len(state.Warnings) < maxWarnings {
			state.Warnings = append(state.Warnings, shorten(warning, valueChars))
		}
	}
	return state
}

func hasEnded(job *trawlv1.Job) bool {
	status := job.GetStatus()
	return status == trawlv1.JobStatus_JOB_STATUS_COMPLETED || status == trawlv1.JobStatus_JOB_STATUS_FAILED || status == trawlv1.JobStatus_JOB_STATUS_CANCELLED
}

func isPaused(job *trawlv1.Job) bool { return job.GetStatus() == trawlv1.JobStatus_JOB_STATUS_PAUSED }

func nextStep(job *trawlv1.Job) string {
	switch {
	case isPaused(job):
		return "Call crawl with resume to go on."
	case !hasEnded(job):
		return "Call job to wait for it, or cancel. rows gives what it has so far."
	case job.GetCounts().GetRecords() == 0:
		return "It stored nothing. outcomes says why."
	}
	return "Call rows or search. outcomes says what became of each URL."
}

// await returns the job once it has ended or paused, or else as it was last seen: the caller must learn of its job whatever fails.
func (c call) await(ctx context.Context, job *trawlv1.Job, w waiting) *trawlv1.Job {
	seconds := *cmp.Or(w.WaitSeconds, new(defaultWait))
	if seconds == 0 || hasEnded(job) || isPaused(job) {
		return job
	}
	watching, cancel := context.WithCancel(ctx)
	defer cancel()
	// A deadline would be sent to the server, which would count the call as failed.
	defer time.AfterFunc(time.Duration(seconds)*time.Second, cancel).Stop()
	stream, err := c.jobs.WatchJob(watching, &trawlv1.WatchJobRequest{Id: job.GetId()})
	if err != nil {
		return job
	}
	defer func() { cancel(); stream.Close() }()
	told, toldAt := int64(-1), time.Time{}
	for stream.Receive() {
		// The end gets no notice: a client may take one that comes along with the reply for a stray.
		if job = stream.Msg().GetJob(); hasEnded(job) || isPaused(job) {
			break
		}
		counts := job.GetCounts()
		if done := counts.GetAdmitted() - counts.GetOpen(); done > told && time.Since(toldAt) >= progressPause {
			c.progress(ctx, done, counts.GetAdmitted(), fmt.Sprintf("%d of %d URLs, %d records", done, counts.GetAdmitted(), counts.GetRecords()))
			told, toldAt = done, time.Now()
		}
	}
	return job
}

func jobTool() *mcp.Tool {
	return &mcp.Tool{Name: "job", Annotations: reads("Follow a job"), Description: "Wait a short while for a job, or a website's newest, to end, and return how it stands."}
}

type jobArguments struct {
	subject
	waiting
}

func followJob(ctx context.Context, c call, in jobArguments) (jobState, error) {
	id, err := c.jobOf(ctx, in.subject, trawlv1.JobStatus_JOB_STATUS_UNSPECIFIED)
	if err != nil {
		return jobState{}, err
	}
	response, err := c.jobs.GetJob(ctx, &trawlv1.GetJobRequest{Id: id})
	if err != nil {
		return jobState{}, err
	}
	return stateOf(c.await(ctx, response.GetJob(), in.waiting)), nil
}

func cancelTool() *mcp.Tool {
	return &mcp.Tool{
		Name: "cancel", Description: "Stop a job for good. What it has stored is kept.",
		Annotations: &mcp.ToolAnnotations{Title: "Cancel a job", DestructiveHint: new(true), IdempotentHint: true, OpenWorldHint: new(false)},
	}
}

type cancelArguments struct {
	JobID string `json:"job_id"`
}

func cancelJob(ctx context.Context, c call, in cancelArguments) (jobState, error) {
	response, err := c.jobs.CancelJob(ctx, &trawlv1.CancelJobRequest{Id: in.JobID, Reason: "cancelled by an agent"})
	if err != nil {
		return jobState{}, err
	}
	return stateOf(c.await(ctx, response.GetJob(), waiting{})), nil
}
