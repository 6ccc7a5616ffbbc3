package api

import (
	"context"
	"errors"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/proto"

	"github.com/trawl/trawl/controlplane/internal/launch"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/config"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/outcome"
)

// RetryJob implements JobService.
func (s *JobService) RetryJob(ctx context.Context, req *trawlv1.RetryJobRequest) (*trawlv1.RetryJobResponse, error) {
	reasons := make([]outcome.Reason, len(req.Reasons))
	for i, reason := range req.Reasons {
		reasons[i] = outcome.Reason(reason)
	}
	child, err := s.beget(ctx, req, func(parent frontier.Job, onceKey string) (frontier.Job, error) {
		if err := s.checkRobots(ctx, parent); err != nil {
			return frontier.Job{}, err
		}
		return s.Frontier.Retry(ctx, parent, frontier.RetryOptions{Reasons: reasons, Local: callerOf(ctx).Local, Markdown: req.Markdown, OnceKey: onceKey})
	})
	if errors.Is(err, frontier.ErrNothingToRetry) {
		err = &Error{Kind: connect.CodeFailedPrecondition, Code: "NOTHING_TO_RETRY", Message: frontier.ErrNothingToRetry.Error()}
	}
	return &trawlv1.RetryJobResponse{Job: child}, err
}

// ReextractJob implements JobService.
func (s *JobService) ReextractJob(ctx context.Context, req *trawlv1.ReextractJobRequest) (*trawlv1.ReextractJobResponse, error) {
	child, err := s.beget(ctx, req, func(parent frontier.Job, onceKey string) (frontier.Job, error) {
		old, err := s.Frontier.Config(ctx, parent)
		if err != nil {
			return frontier.Job{}, err
		}
		// A config that is given has the say; otherwise a job keeps the Markdown that it had.
		old.Markdown = req.Markdown || old.Markdown && req.Config == ""
		if req.Config == "" && parent.WebsiteID == nil {
			return s.Frontier.Reextract(ctx, parent, old, nil, onceKey)
		}
		job, err := s.Launcher.Prepare(ctx, launch.Request{
			Tenant: parent.TenantID, Website: parent.WebsiteID, Config: req.Config, SeedURL: old.SeedURL, Method: old.Method,
			Variables: parent.Variables, Metadata: parent.Metadata, Priority: parent.Priority, MaxPages: old.MaxPages, Mode: config.ModeReextract,
			Markdown: old.Markdown,
		})
		if err != nil {
			return frontier.Job{}, blameConfig(err)
		}
		return s.Frontier.Reextract(ctx, parent, job.Config, job.Start, onceKey)
	})
	return &trawlv1.ReextractJobResponse{Job: child}, err
}

// childRequest names the parent.
type childRequest interface {
	proto.Message
	GetId() string
}

// beget makes a child of one of the caller's jobs, unless that job's website has been deleted.
func (s *JobService) beget(ctx context.Context, req childRequest, create func(parent frontier.Job, onceKey string) (frontier.Job, error)) (*trawlv1.Job, error) {
	child, err := s.createOnce(ctx, req, func(onceKey string) (frontier.Job, error) {
		parent, err := s.job(ctx, req.GetId())
		if err == nil && parent.WebsiteID != nil {
			_, err = s.Websites.Get(ctx, parent.TenantID, *parent.WebsiteID)
		}
		if err != nil {
			return frontier.Job{}, err
		}
		return create(parent, onceKey)
	})
	if err != nil {
		return nil, err
	}
	messages, err := s.jobMessages(ctx, child)
	return messages[0], err
}
