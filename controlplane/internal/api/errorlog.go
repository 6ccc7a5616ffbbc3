package api

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/trawl/trawl/controlplane/internal/errorreport"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/outcome"
)

// ErrorLogService lists errors and alerts.
type ErrorLogService struct {
	Errors errorreport.Log
}

// ListErrors implements ErrorLogService.
func (s *ErrorLogService) ListErrors(ctx context.Context, req *trawlv1.ListErrorsRequest) (*trawlv1.ListErrorsResponse, error) {
	var faults fault.List
	limit := int(readLimit(req.Limit, 100, &faults))
	filter := errorreport.Filter{
		Tenant: callerOf(ctx).Tenant, Job: readID("job_id", req.JobId, &faults), Website: readID("website_id", req.WebsiteId, &faults),
		Type: readErrorType(req.Type), Tier: req.Tier, HTTPStatus: req.HttpStatus, Final: req.Final,
		Before: readCursor(req.Cursor, &faults), Limit: limit + 1,
	}
	if filter.Since, filter.Until = readPeriod(req.Since, req.Until, &faults); req.Tier != "" {
		faults.OneOf("tier", req.Tier, string(frontier.TierHTTP), string(frontier.TierBrowser), string(frontier.TierProvider))
	}
	if len(faults) > 0 {
		return nil, faults
	}
	entries, err := s.Errors.Errors(ctx, filter)
	res := &trawlv1.ListErrorsResponse{}
	entries, res.NextCursor = cutPage(entries, limit, func(e errorreport.Entry) int64 { return e.Num })
	for _, e := range entries {
		res.Items = append(res.Items, &trawlv1.LoggedError{
			JobId: idOrEmpty(e.Job), WebsiteId: optionalID(e.Website), WebsiteName: e.WebsiteName, Url: e.URL, Type: e.Type, Tier: e.Tier,
			HttpStatus: optional(e.HTTPStatus), Attempt: e.Attempt, Final: e.Final, Message: e.Message, Headers: e.Headers,
			Stack: optional(e.Stack), CreatedAt: timestamppb.New(e.CreatedAt),
		})
	}
	return res, err
}

// ListAlerts implements ErrorLogService.
func (s *ErrorLogService) ListAlerts(ctx context.Context, req *trawlv1.ListAlertsRequest) (*trawlv1.ListAlertsResponse, error) {
	var faults fault.List
	limit := int(readLimit(req.Limit, 100, &faults))
	filter := errorreport.Filter{
		Tenant: callerOf(ctx).Tenant, Website: readID("website_id", req.WebsiteId, &faults), Since: readTime(req.Since),
		Before: readCursor(req.Cursor, &faults), Limit: limit + 1,
	}
	if len(faults) > 0 {
		return nil, faults
	}
	alerts, err := s.Errors.Alerts(ctx, filter)
	res := &trawlv1.ListAlertsResponse{}
	alerts, res.NextCursor = cutPage(alerts, limit, func(a errorreport.Alert) int64 { return a.Num })
	for _, a := range alerts {
		res.Items = append(res.Items, &trawlv1.Alert{
			WebsiteId: idOrEmpty(a.Website), WebsiteName: *cmp.Or(a.WebsiteName, new("")), JobId: idOrEmpty(a.Job), Rule: a.Rule, Message: a.Message,
			CreatedAt: timestamppb.New(a.CreatedAt),
		})
	}
	return res, err
}

// readErrorType lets a status alone stand for its reason code.
func readErrorType(given string) string {
	given = strings.ToLower(strings.TrimSpace(database.Text(given)))
	if status, err := strconv.Atoi(given); err == nil {
		return string(outcome.HTTPStatus(status))
	}
	return given
}

// idOrEmpty is for the job or website that a run which did not start may lack.
func idOrEmpty(id uuid.UUID) string {
	if id == uuid.Nil {
		return ""
	}
	return id.String()
}
