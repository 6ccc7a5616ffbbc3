package launch

// This file holds the jobs of an agent, which a page may have misled, to what it may do.

import (
	"context"
	"fmt"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/workflow"
)

// checkAgent refuses a request by which an agent would use the tenant's credentials in a way that no person chose.
func (r Request) checkAgent(ctx context.Context) error {
	switch {
	case r.Target != nil && r.Target.Source != nil:
		return auth.RefuseAgent(ctx, "an agent cannot read a list from an object or a table")
	case r.Website != nil && (r.SeedURL != "" || r.Config != "" || r.Variables != "" || r.Metadata != "" || r.Global != "" || r.Browser != "" || r.Gates != ""):
		return auth.RefuseAgent(ctx, "an agent cannot give a stored website a URL, variables, metadata or config of its own")
	}
	return nil
}

// confine checks a config that is no stored website's if an agent wrote it, and slows it to the default pace.
func confine(ctx context.Context, job *config.Job) error {
	if !auth.CallerOf(ctx).Agent {
		return nil
	}
	const wayOut = "; a person can store the config as a website, which an agent may run"
	if names := workflow.EnvNames(job); len(names) > 0 { // which it could send to any host
		return auth.RefuseAgent(ctx, fmt.Sprintf("an agent's config cannot use ${ENV.%s}%s", names[0], wayOut))
	}
	if job.Discovers() {
		return auth.RefuseAgent(ctx, "an agent's config cannot have discovery, which stores products, websites and schedules"+wayOut)
	}
	rate, most := &job.Global.RateLimit, config.NewList().Global.RateLimit
	if rate.Interval() < most.Interval() {
		rate.RequestsPerSecond = most.RequestsPerSecond
	}
	rate.ConcurrentPages, rate.Burst = min(rate.ConcurrentPages, most.ConcurrentPages), min(rate.Burst, most.Burst)
	return nil
}
