package crawl

import (
	"context"
	"errors"
	"time"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/report"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

const (
	// pauseTimeout is for a server that does not answer.
	pauseTimeout = 10 * time.Second
	// settleTimeout is time enough for workers to commit what they have and give back the rest.
	settleTimeout = 3 * time.Second
)

var errSettled = errors.New("no worker holds any of the job")

// pause stops a job that has not ended, and waits a moment for its last records to be stored.
func (a *attendance) pause(ctx context.Context) error {
	if api.Ended(a.job.Load()) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, pauseTimeout)
	defer cancel()
	response, err := a.Client.PauseJob(ctx, &trawlv1.PauseJobRequest{Id: a.id})
	job, err := a.unlessEnded(ctx, a.id, response.GetJob(), err)
	if err != nil {
		return err
	}
	if job, err = a.breakInput(ctx, job); err != nil {
		return err
	}
	a.job.Store(job)

	settling, cancel := context.WithTimeout(ctx, settleTimeout)
	defer cancel()
	// However the wait ends, what is stored later is written by a resume.
	_ = a.Client.Watch(settling, a.id, func(job *trawlv1.Job) error {
		if a.job.Store(job); job.GetCounts().GetActive() == 0 {
			return errSettled
		}
		return nil
	})
	return nil
}

// Resume takes over the job that name stands for, or with "" the newest unfinished one, and attends
// it, writing its records from the first. It calls begin before it writes any.
func (c Crawl) Resume(ctx context.Context, name string, begin func() error) error {
	job, err := c.resumable(ctx, name)
	if err == nil && c.Check != nil {
		err = c.Check(ctx, c.Client, job.GetId())
	}
	if err != nil {
		return err
	}
	if !c.Quiet {
		c.Console.Printf("Resuming job %s", report.ShortID(job))
	}
	if job, err = c.breakInput(ctx, job); err != nil {
		return err
	}
	// Even a job that is running needs this, to be dispatched here and not by a process that has died.
	response, err := c.Client.ResumeJob(context.WithoutCancel(ctx), &trawlv1.ResumeJobRequest{Id: job.GetId()})
	if job, err = c.unlessEnded(ctx, job.GetId(), response.GetJob(), err); err != nil {
		return err
	}
	if err := begin(); err != nil {
		return err
	}
	c.since = job.GetUpdatedAt().AsTime()
	return c.Attend(ctx, job, nil)
}

func (c Crawl) resumable(ctx context.Context, name string) (*trawlv1.Job, error) {
	if name == "" {
		job, err := c.Client.Unfinished(ctx)
		if job == nil && err == nil {
			err = exit.Usagef("there is no unfinished job to resume; `trawl jobs list%s` shows the jobs", c.Target)
		}
		return job, err
	}
	job, err := c.Client.Find(ctx, name)
	if api.Ended(job) {
		return nil, exit.Usagef("job %s has ended (%s); `trawl jobs export %[1]s%[3]s` writes its records",
			report.ShortID(job), report.Status(job.GetStatus()), c.Target)
	}
	return job, err
}

// breakInput tells a job whose list is still open that the rest will never come.
func (c Crawl) breakInput(ctx context.Context, job *trawlv1.Job) (*trawlv1.Job, error) {
	if !job.GetInputOpen() || job.Source != nil { // a source goes on from its cursor
		return job, nil
	}
	response, err := c.Client.AddUrls(ctx, &trawlv1.AddUrlsRequest{Id: job.GetId(), End: trawlv1.InputEnd_INPUT_END_BROKEN})
	if err != nil {
		return nil, err
	}
	c.Console.Printf("Warning: the list was not read to its end, so the job has only its first %d URLs",
		response.GetJob().GetCounts().GetAdmitted())
	return response.GetJob(), nil
}

// unlessEnded passes on the result of steering a job, but forgives a failure if the job has ended.
func (c Crawl) unlessEnded(ctx context.Context, id string, steered *trawlv1.Job, err error) (*trawlv1.Job, error) {
	if err == nil {
		return steered, nil
	}
	if job, _ := c.Client.Job(ctx, id); api.Ended(job) {
		return job, nil
	}
	return nil, err
}
