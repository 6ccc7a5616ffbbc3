package api

import (
	"context"
	"errors"

	"connectrpc.com/connect"

	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/shared/apijson"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// ApplyWebsites implements WebsiteService.
func (s *WebsiteService) ApplyWebsites(ctx context.Context, req *trawlv1.ApplyWebsitesRequest) (*trawlv1.ApplyWebsitesResponse, error) {
	env, err := envIsSet(ctx, s.Secrets)
	if err != nil {
		return nil, err
	}
	plan, err := s.Websites.Apply(ctx, website.Application{
		Tenant: callerOf(ctx).Tenant, Prune: req.Prune, DryRun: req.DryRun, Token: req.Plan,
		Files: mapped(req.Files, func(f *trawlv1.ConfigFile) website.File { return website.File{Path: f.Path, Text: f.Text} }),
	})
	clearing, cancel := context.WithTimeout(ctx, clearWait)
	defer cancel()
	if busy, ok := errors.AsType[*website.ClearingError](err); ok {
		s.Launcher.Clearer.Clear(clearing, busy.ID)
		return nil, &Error{Kind: connect.CodeFailedPrecondition, Code: "WEBSITE_BUSY", Message: err.Error()}
	} else if errors.Is(err, website.ErrStalePlan) {
		return nil, &Error{Kind: connect.CodeFailedPrecondition, Code: "WEBSITE_EDITED", Message: err.Error()}
	} else if err != nil {
		return nil, blameConfig(err)
	}
	res := &trawlv1.ApplyWebsitesResponse{Plan: plan.Token()}
	for _, c := range plan {
		message := websiteChangeMessage(c, env)
		switch {
		case req.DryRun && c.Action == website.Create:
			message.WebsiteId = nil
		case req.DryRun || c.Action == website.None:
		case c.Action == website.Prune:
			s.Launcher.Clearer.Clear(clearing, c.After.ID)
		default:
			message.Warnings = append(message.Warnings, s.scheduleWarnings(ctx, c.After)...)
			err = errors.Join(err, s.warnOfChange(ctx, c.Before, c.After))
		}
		res.Changes = append(res.Changes, message)
	}
	return res, err
}

func websiteChangeMessage(c website.Change, env func(string) bool) *trawlv1.WebsiteChange {
	message := &trawlv1.WebsiteChange{
		Action: string(c.Action), Name: c.After.Name, Path: c.Path, WebsiteId: new(c.After.ID.String()), Version: c.After.Version,
		Status: apijson.FromWord[trawlv1.WebsiteStatus](string(c.After.Status)), TextOnly: c.TextOnly(), EditedSinceVersion: c.EditedSince,
	}
	if c.Action != website.Prune {
		message.Warnings = faultMessages(c.After.Warnings(env))
	}
	if c.KeepsRepair {
		message.Warnings = append(message.Warnings, faultMessages(repairKept(c.After.Name))...)
	} else if c.Action == website.Update || c.Action == website.Restore {
		if message.PreviousText = c.Before.Text(); c.Before.BaseURL != c.After.BaseURL {
			message.PreviousBaseUrl = &c.Before.BaseURL
		}
	}
	return message
}

func repairKept(name string) (warnings fault.List) {
	warnings.Add("", "the website was repaired on the server and this file has not changed since, so the repair stays; "+
		"write it to the file with `trawl websites show %q --config`, or a later change of the file will undo it", name)
	return warnings
}
