package api

import (
	"context"
	"errors"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/trawl/trawl/controlplane/internal/schedule"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// ValidateConfig implements WebsiteService.
func (s *WebsiteService) ValidateConfig(ctx context.Context, req *trawlv1.ValidateConfigRequest) (*trawlv1.ValidateConfigResponse, error) {
	if req.Config == "" {
		return nil, fault.At("config", "give the config to validate")
	}
	env, err := envIsSet(ctx, s.Secrets)
	if err != nil {
		return nil, err
	}
	var faults, warnings fault.List
	flow := config.ParseWorkflow([]byte(req.Config), "config", &faults)
	res := &trawlv1.ValidateConfigResponse{Valid: len(faults) == 0, Faults: faultMessages(faults)}
	if flow != nil {
		warnings.Nest("config", flow.Warnings(env))
		res.Warnings, res.Config = faultMessages(warnings), config.ToJSON([]byte(req.Config))
	}
	if !res.Valid {
		return res, nil
	}
	runs, err := schedule.Foresee(flow.Schedule, time.Now(), shownRuns)
	res.NextRuns = mapped(runs, timestamppb.New)
	return res, err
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
