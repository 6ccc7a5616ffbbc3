package api

import (
	"context"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/apijson"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// ListUrls implements JobService.
func (s *JobService) ListUrls(ctx context.Context, req *trawlv1.ListUrlsRequest) (*trawlv1.ListUrlsResponse, error) {
	var faults fault.List
	limit, after := int(readLimit(req.Limit, 100, &faults)), readCursor(req.Cursor, &faults)
	if len(faults) > 0 {
		return nil, faults
	}
	job, err := s.job(ctx, req.Id)
	if err != nil {
		return nil, err
	}
	outcomes, err := s.Frontier.Outcomes(ctx, job, frontier.OutcomeFilter{
		State: outcome.State(apijson.Word(req.State)), Reason: outcome.Reason(database.Text(req.Reason)), After: after, Limit: limit + 1,
	})
	outcomes, next := cutPage(outcomes, limit, func(o frontier.Outcome) int64 { return o.Seq })
	items := mapped(outcomes, func(o frontier.Outcome) *trawlv1.Outcome { return outcomeMessage(job, o) })
	return &trawlv1.ListUrlsResponse{Items: items, NextCursor: next}, err
}

// ExplainUrl implements JobService.
func (s *JobService) ExplainUrl(ctx context.Context, req *trawlv1.ExplainUrlRequest) (*trawlv1.ExplainUrlResponse, error) { //nolint:revive // the generated interface has this name
	u, err := weburl.ParseTypedRouted(req.Url)
	if err != nil {
		return nil, fault.At("url", "%v", err)
	}
	job, err := s.job(ctx, req.Id)
	if err != nil {
		return nil, err
	}
	if u.Route() != "" {
		frozen, err := s.Frontier.Config(ctx, job)
		if err != nil {
			return nil, err
		}
		u, _ = frozen.ParseTyped(req.Url) // it was read above
	}
	explained, err := s.Frontier.Explain(ctx, job, u)
	return &trawlv1.ExplainUrlResponse{Outcome: outcomeMessage(job, explained)}, err
}

func outcomeMessage(job frontier.Job, o frontier.Outcome) *trawlv1.Outcome {
	return &trawlv1.Outcome{
		Url:        o.URL,
		Step:       job.Steps[o.Step].Name,
		State:      stateOf(o.State),
		Reason:     optional(string(o.Reason)),
		Detail:     optional(o.Detail),
		HttpStatus: optional(int32(o.HTTPStatus)),
		Attempts:   int32(o.Attempts),
		Depth:      int32(o.Depth),
		ParentUrl:  optional(o.ParentURL),
		Line:       optional(o.Line),
		PageId:     optionalID(o.PageID),
	}
}
