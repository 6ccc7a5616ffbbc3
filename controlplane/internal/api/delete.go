package api

import (
	"context"
	"errors"

	"connectrpc.com/connect"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// DeleteJob implements JobService.
func (s *JobService) DeleteJob(ctx context.Context, req *trawlv1.DeleteJobRequest) (*trawlv1.DeleteJobResponse, error) {
	if _, err := s.job(ctx, req.Id); err != nil {
		return nil, err
	}
	return nil, connect.NewError(connect.CodeUnimplemented, errors.New("jobs cannot be deleted yet"))
}
