package api

import (
	"context"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// A job that someone is waiting for goes before all others.
const (
	defaultPriority = 5
	manualPriority  = 10
)

// CreateJob implements JobService.
func (s *JobService) CreateJob(ctx context.Context, req *trawlv1.CreateJobRequest) (*trawlv1.CreateJobResponse, error) {
	created, err := s.createJob(ctx, req)
	return &trawlv1.CreateJobResponse{Job: jobMessage(created)}, err
}

func (s *Creator) createJob(ctx context.Context, req *trawlv1.CreateJobRequest) (frontier.Job, error) {
	return s.createOnce(ctx, req, func(onceKey string) (frontier.Job, error) {
		job, err := s.prepare(ctx, req)
		if err != nil {
			return frontier.Job{}, err
		}
		job.OnceKey = onceKey
		if err := s.prepareSource(ctx, &job); err != nil {
			return frontier.Job{}, err
		}
		return s.Frontier.Create(ctx, job)
	})
}

// prepare validates a request, and returns the caller's job for it.
func (s *Creator) prepare(ctx context.Context, req *trawlv1.CreateJobRequest) (frontier.NewJob, error) {
	var faults fault.List
	job := readNewJob(req, &faults)
	if len(faults) > 0 {
		return job, invalid("INVALID_CONFIG", faults)
	}
	job.Tenant, job.Input.Named = callerOf(ctx).Tenant, callerOf(ctx).Local
	if err := s.Launcher.Compile(ctx, &job); err != nil {
		return job, blameConfig(err)
	}
	return job, nil
}

// AddUrls implements JobService.
func (s *JobService) AddUrls(ctx context.Context, req *trawlv1.AddUrlsRequest) (*trawlv1.AddUrlsResponse, error) {
	input := frontier.Input{URLs: req.Urls, Named: callerOf(ctx).Local, Detail: req.Detail}
	for _, row := range req.Rows {
		input.Rows = append(input.Rows, frontier.Row{URL: row.GetUrl(), Line: row.GetLine(), Metadata: row.GetMetadata(), Fault: row.GetFault()})
	}
	switch req.End {
	case trawlv1.InputEnd_INPUT_END_COMPLETE:
		input.End = frontier.InputComplete
	case trawlv1.InputEnd_INPUT_END_BROKEN:
		input.End = frontier.InputBroken
	}
	job, err := s.job(ctx, req.Id)
	if err == nil {
		err = s.checkRobots(ctx, job)
	}
	if err == nil {
		job, err = s.Frontier.Add(ctx, job.Num, input)
	}
	if err != nil {
		return nil, err
	}
	messages, err := s.jobMessages(ctx, job)
	return &trawlv1.AddUrlsResponse{Job: messages[0]}, err
}

// checkRobots keeps all but admins from getting more fetches out of a job that ignores robots.txt.
func (s *JobService) checkRobots(ctx context.Context, job frontier.Job) error {
	cfg, err := s.Frontier.Config(ctx, job)
	if err != nil {
		return err
	}
	return auth.CheckRobots(ctx, cfg.Global)
}
