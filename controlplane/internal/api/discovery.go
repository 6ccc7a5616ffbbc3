package api

import (
	"context"
	"errors"

	"connectrpc.com/connect"

	"github.com/trawl/trawl/controlplane/internal/catalog/discovery"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// GetDiscovery implements ProductService.
func (s *ProductService) GetDiscovery(ctx context.Context, req *trawlv1.GetDiscoveryRequest) (*trawlv1.GetDiscoveryResponse, error) {
	job, err := s.job(ctx, req.Id)
	if err != nil {
		return nil, err
	}
	report, err := s.Discovery.Report(ctx, job)
	if errors.Is(err, discovery.ErrNone) {
		return nil, &Error{Kind: connect.CodeNotFound, Code: "DISCOVERY_NOT_FOUND", Message: "the job discovers nothing, since its config has no discovery block"}
	}
	n := report.Searches
	m := &trawlv1.Discovery{Done: true, Searches: &trawlv1.SearchCounts{
		Waiting: n.Waiting, Answered: n.Answered, Reused: n.Reused, Failed: n.Failed, Cancelled: n.Cancelled, Failure: optional(n.Failure),
	}}
	for _, p := range report.Parts {
		m.Done = m.Done && p.Done
		m.Jobs = append(m.Jobs, &trawlv1.DiscoveryJob{
			JobId: p.Job.String(), Status: p.Status, Waiting: optional(p.WaitingFor), Created: p.Created, Matched: p.Matched, Unsure: p.Unsure, Unused: p.Unused,
		})
	}
	for _, b := range report.Brands {
		m.Brands = append(m.Brands, &trawlv1.Brand{Name: b.Name, State: b.State, WebsiteId: optionalID(b.Website), Detail: optional(b.Detail)})
	}
	return &trawlv1.GetDiscoveryResponse{Discovery: m}, err
}
