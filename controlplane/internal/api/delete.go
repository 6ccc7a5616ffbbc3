package api

import (
	"context"
	"errors"

	"connectrpc.com/connect"

	"github.com/trawl/trawl/frontier"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// DeleteJob implements JobService. The job is gone before any space is freed, so a caller that leaves loses nothing.
func (s *JobService) DeleteJob(ctx context.Context, req *trawlv1.DeleteJobRequest) (*trawlv1.DeleteJobResponse, error) {
	job, err := s.job(ctx, req.Id)
	if err != nil {
		return nil, err
	}
	ids, err := s.Frontier.Delete(ctx, job, req.Force)
	if used, ok := errors.AsType[*frontier.InUseError](err); ok {
		return nil, &Error{Kind: connect.CodeFailedPrecondition, Code: "JOB_IN_USE", Message: used.Error()}
	} else if err != nil {
		return nil, missing(err, frontier.ErrNoJob, "job", req.Id)
	}
	res := &trawlv1.DeleteJobResponse{}
	for _, id := range ids {
		res.JobIds = append(res.JobIds, id.String())
	}
	if pending := s.Freer.Free(ctx, job.History); pending != "" {
		res.Pending = new(string(pending))
	}
	if after := s.Launcher.Clearer.AfterDeletion; after != nil {
		after(ctx)
	}
	return res, nil
}
