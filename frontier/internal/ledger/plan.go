package ledger

import (
	"context"
	"fmt"
	"maps"

	"github.com/google/uuid"

	"github.com/trawl/trawl/frontier/internal/pace"
	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/frontier/internal/rank"
	"github.com/trawl/trawl/frontier/internal/scope"
	"github.com/trawl/trawl/frontier/internal/share"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/weburl"
)

// Plan is a job's frozen config, ready for use. It is never modified.
type Plan struct {
	Num       int32
	JobID     uuid.UUID
	TenantID  uuid.UUID
	WebsiteID *uuid.UUID
	Priority  int
	// History names the last records and responses that the job shares with others. Its column is memory.
	History uuid.UUID
	Config  config.Job
	// Credential is equal for the tenant's jobs that have the same credentials.
	Credential string
	// Scope is nil unless the job is a spider.
	Scope *scope.Scope

	family   uuid.UUID
	ranker   rank.Ranker
	landings map[string]string
	// matches holds each step's match, if the job is a spider or a list.
	matches []scope.Globs
	// trace is the traceparent of the job's making, or empty.
	trace string
}

// planKey changes whenever a seed's redirect changes the job's scope.
type planKey struct {
	num    int32
	landed int
}

func (l *core) plan(ctx context.Context, q pg.Querier, key planKey) (*Plan, error) {
	if plan, ok := l.plans.Get(key); ok {
		return plan, nil
	}
	plan := &Plan{Num: key.num}
	err := q.QueryRow(ctx, `SELECT id, tenant_id, website_id, priority, memory, family, config, landings, landed, trace, credential FROM jobs WHERE num = $1`, key.num).
		Scan(&plan.JobID, &plan.TenantID, &plan.WebsiteID, &plan.Priority, &plan.History, &plan.family, &plan.Config, &plan.landings, &key.landed, &plan.trace, &plan.Credential)
	if err != nil {
		return nil, fmt.Errorf("read the job's config: %w", err)
	}
	if spider := plan.Config.Spider; spider != nil {
		plan.Scope, plan.ranker = scope.New(spider, plan.landings), rank.New(spider)
	}
	if plan.Config.Matches() {
		plan.matches = pg.Column(plan.Config.Steps, func(s config.Step) scope.Globs { return scope.NewGlobs(s.Match) })
	}
	l.plans.Add(key, plan)
	return plan, nil
}

// Config returns a job's frozen config. The caller must not change what it refers to.
func (l Control) Config(ctx context.Context, job Job) (config.Job, error) {
	plan, err := l.plan(ctx, l.db, planKey{job.Num, job.Landed})
	if err != nil {
		return config.Job{}, err
	}
	return plan.Config, nil
}

// withLandings returns a copy of p whose scope takes in where more seeds redirected to.
func (p Plan) withLandings(more map[string]string) *Plan {
	p.landings = maps.Clone(p.landings)
	maps.Copy(p.landings, more)
	p.Scope = scope.New(p.Config.Spider, p.landings)
	return &p
}

// Sharer returns the job as a process's pools know it.
func (p *Plan) Sharer() share.Job {
	return share.Job{Num: p.Num, Tenant: p.TenantID, Priority: p.Priority}
}

// maxDepth returns the job's depth limit, if it has one.
func (p *Plan) maxDepth() (int, bool) {
	if spider := p.Config.Spider; spider != nil && spider.MaxDepth != nil {
		return *spider.MaxDepth, true
	}
	return 0, false
}

func (p *Plan) limits() pace.Limits {
	rate := p.Config.Global.RateLimit
	return pace.Limits{Interval: rate.Interval(), Concurrency: rate.ConcurrentPages, Burst: rate.Burst}
}

// pageKey returns what the page on which t ended is known by. Only a spider goes by the final URL.
func (p *Plan) pageKey(t *task, finalURL weburl.URL) key {
	if finalURL.IsZero() || !p.Config.Spiders(t.Step) {
		return t.Key
	}
	return pg.Key(KindPage, finalURL.Canonical())
}
