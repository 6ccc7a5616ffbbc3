package api

import (
	"cmp"
	"context"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/trawl/trawl/controlplane/internal/overview"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// OverviewService sums up a tenant's work.
type OverviewService struct {
	Overview overview.Board
}

var overviewWindows = map[string]time.Duration{"10m": 10 * time.Minute, "1h": time.Hour, "24h": 24 * time.Hour}

// GetOverview implements OverviewService.
func (s *OverviewService) GetOverview(ctx context.Context, req *trawlv1.GetOverviewRequest) (*trawlv1.GetOverviewResponse, error) {
	window, known := overviewWindows[cmp.Or(req.Window, "10m")]
	if !known {
		return nil, fault.At("window", "must be 10m, 1h or 24h, not %.40q", req.Window)
	}
	tenant := callerOf(ctx).Tenant
	load, err := s.Overview.Load(ctx, tenant)
	if err != nil {
		return nil, err
	}
	steps, err := s.Overview.Activity(ctx, tenant, window)
	if err != nil {
		return nil, err
	}
	concerns, err := s.Overview.Attention(ctx, tenant)
	if err != nil {
		return nil, err
	}
	res := &trawlv1.GetOverviewResponse{RunningJobs: load.RunningJobs, QueuedUrls: load.Queued, ActiveUrls: load.Active, PagesPerSecond: load.PagesPerSecond}
	for _, step := range steps {
		res.Activity = append(res.Activity, &trawlv1.ActivityStep{
			Start: timestamppb.New(step.Start), Pages: step.Pages, Failed: step.Failed, PagesPerSecond: step.PagesPerSecond,
		})
	}
	for _, c := range concerns {
		res.Attention = append(res.Attention, &trawlv1.Concern{
			Kind: c.Kind, Message: c.Message, JobId: idOrEmpty(c.Job), WebsiteId: optionalID(c.Website), Subject: c.Subject, UpdatedAt: timestamppb.New(c.At),
		})
	}
	return res, nil
}
