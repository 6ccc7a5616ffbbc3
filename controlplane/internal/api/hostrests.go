package api

import (
	"context"
	"fmt"
	"strings"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/weburl"
)

// HostRestService lists and lifts the rests that hosts have asked for.
type HostRestService struct {
	Frontier *frontier.Jobs
}

// ListHostRests implements HostRestService.
func (s *HostRestService) ListHostRests(ctx context.Context, req *trawlv1.ListHostRestsRequest) (_ *trawlv1.ListHostRestsResponse, err error) {
	caller := callerOf(ctx)
	filter := frontier.RestFilter{Tenant: caller.Tenant, AllHosts: caller.IsOperator()}
	if req.Host != "" {
		if filter.Host, err = readRestHost(req.Host); err != nil {
			return nil, err
		}
	}
	rests, err := s.Frontier.Rests(ctx, filter)
	return &trawlv1.ListHostRestsResponse{Items: mapped(rests, restMessage)}, err
}

// LiftHostRests implements HostRestService.
func (s *HostRestService) LiftHostRests(ctx context.Context, req *trawlv1.LiftHostRestsRequest) (*trawlv1.LiftHostRestsResponse, error) {
	caller := callerOf(ctx)
	host, err := readRestHost(req.Host)
	if err != nil {
		return nil, err
	}
	rests, err := s.Frontier.Rests(ctx, frontier.RestFilter{Tenant: caller.Tenant, Host: host})
	if err != nil {
		return nil, err
	} else if len(rests) == 0 {
		return nil, &Error{Kind: connect.CodeNotFound, Code: "REST_NOT_FOUND", Message: fmt.Sprintf("no rest keeps your jobs from %s", host)}
	}
	res := &trawlv1.LiftHostRestsResponse{}
	var refusal error
	for _, rest := range rests {
		if err := mayLift(caller, rest); err != nil {
			refusal, res.Remaining = err, append(res.Remaining, restMessage(rest))
			continue
		}
		if err := s.Frontier.LiftRest(ctx, caller.Tenant, rest); err != nil {
			return nil, err
		}
		res.Lifted = append(res.Lifted, restMessage(rest))
	}
	if len(res.Lifted) == 0 {
		return nil, refusal
	}
	return res, nil
}

// mayLift asks more for a rest that binds everyone, since the site holds it against an address that all tenants share.
func mayLift(caller auth.Caller, rest frontier.HostRest) error {
	switch {
	case rest.Credential != nil:
		return nil
	case rest.Earned:
		return caller.Require(auth.Admin, "lifting a rest that binds every job")
	}
	return caller.RequireOperator("lifting a rest that your own jobs did not earn")
}

// readRestHost takes a host or a URL.
func readRestHost(given string) (string, error) {
	if !strings.Contains(given, "://") {
		given = "https://" + given
	}
	u, err := weburl.Parse(given)
	if err != nil {
		return "", fault.At("host", "give a host such as example.com or example.com:8080, or a URL on it")
	}
	return u.Host(), nil
}

func restMessage(rest frontier.HostRest) *trawlv1.HostRest {
	binds := "everyone"
	if rest.Credential != nil {
		binds = "credential"
	}
	return &trawlv1.HostRest{Host: rest.Host, Until: timestamppb.New(rest.Until), Cause: rest.Cause, Binds: binds}
}
