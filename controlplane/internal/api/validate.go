package api

import (
	"context"
	"errors"
	"slices"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// ValidateConfig implements WebsiteService.
func (s *WebsiteService) ValidateConfig(ctx context.Context, req *trawlv1.ValidateConfigRequest) (*trawlv1.ValidateConfigResponse, error) {
	text, err := givenConfig(req)
	if err != nil {
		return nil, err
	} else if text == "" {
		return nil, fault.At("config", "give the config to validate")
	}
	env, err := envIsSet(ctx, s.Secrets)
	if err != nil {
		return nil, err
	}
	var site website.Website
	if req.WebsiteId != "" {
		if site, err = findWebsite(ctx, s.Websites, req.WebsiteId); err != nil {
			return nil, err
		}
	}
	var faults, warnings fault.List
	flow := config.ParseWorkflow([]byte(text), "config", &faults)
	if flow != nil {
		faults.Nest("config", site.MissingUnits(flow))
	}
	res := &trawlv1.ValidateConfigResponse{Valid: len(faults) == 0, Faults: faultMessages(faults)}
	if flow != nil {
		warnings.Nest("config", flow.Warnings(env))
		warnings = slices.DeleteFunc(warnings, func(f fault.Fault) bool { return slices.Contains(faults, f) })
		res.ConfigText = website.TextAfter(req.PreviousText, text)
		res.Warnings, res.Config = faultMessages(warnings), config.ToJSON([]byte(res.ConfigText))
	}
	if !res.Valid {
		return res, nil
	}
	runs, err := s.Scheduler.Foresee(ctx, site, flow.Schedule, shownRuns)
	res.NextRuns = mapped(runs, timestamppb.New)
	return res, err
}

// givenConfig returns a request's config, in whichever way it was given.
func givenConfig(req interface {
	GetConfig() string
	GetConfigText() string
},
) (string, error) {
	if req.GetConfig() != "" && req.GetConfigText() != "" {
		return "", fault.At("config_text", "give config or config_text, not both")
	}
	return req.GetConfig() + req.GetConfigText(), nil
}

// blameConfig gives a list of faults the code INVALID_CONFIG, and leaves any other error as it is.
func blameConfig(err error) error {
	if faults, ok := errors.AsType[fault.List](err); ok {
		return invalid("INVALID_CONFIG", faults)
	}
	return err
}

func faultMessages(faults fault.List) []*trawlv1.Fault {
	return mapped(faults[:min(len(faults), maxFaults)], func(f fault.Fault) *trawlv1.Fault { return &trawlv1.Fault{Path: f.Path, Message: f.Message} })
}
