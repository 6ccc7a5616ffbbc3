// Package launch turns a website, or a config given inline, into a job. Whatever would stop the job
// from making its first request is found here, and then no job is made.
package launch

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/secrets"
	"github.com/trawl/trawl/shared/weburl"
)

// Request asks for one job. Schedules store it as JSON, so keys are only ever added.
type Request struct {
	Tenant uuid.UUID `json:"tenant"`
	// A request has Website, Config (JSON or YAML), or both: then Config stands in for the website's.
	Website *uuid.UUID `json:"website,omitempty"`
	Config  string     `json:"config,omitempty"`
	SeedURL string     `json:"seed_url,omitempty"`
	// Variables, Metadata and Global are each the text of a JSON object, or empty.
	Variables string `json:"variables,omitempty"`
	Metadata  string `json:"metadata,omitempty"`
	Global    string `json:"global_config,omitempty"`
	Priority  int    `json:"priority"`
	// These override the config's keys, as in config.Run.
	Method        string `json:"method,omitempty"`
	Browser       string `json:"browser,omitempty"`
	Gates         string `json:"gates,omitempty"`
	AllowProvider bool   `json:"allow_provider,omitempty"`
	Markdown      bool   `json:"markdown,omitempty"`
	// ObeyRobots is set for a caller who is no admin. Its schedule then obeys robots.txt, even if an
	// admin later has its website ignore it.
	ObeyRobots bool `json:"obey_robots,omitempty"`
	// MaxPages is 0 to leave the limit to the config.
	MaxPages int64 `json:"max_pages,omitempty"`
	// Manual reuses no page, and Force makes no conditional request either.
	Force  bool `json:"force,omitempty"`
	Manual bool `json:"manual,omitempty"`
	// Gap is the shortest gap of the seed schedule that makes the job, which bounds reuse.
	Gap time.Duration `json:"gap,omitempty"`
	// Local lets the hosts that Config and SeedURL name pass the address guard. Those of a stored
	// config never do, since any caller of the API may have written it.
	Local       bool        `json:"local,omitempty"`
	Mode        config.Mode `json:"mode,omitempty"`
	ScheduledAt *time.Time  `json:"scheduled_at,omitempty"`
	OnceKey     string      `json:"once_key,omitempty"`
	// AskedAt is when a request with a OnceKey was first made, so that its repeats plan the same schedule.
	AskedAt time.Time `json:"-"`
}

// Launcher makes jobs. Its methods fail with a fault.List if the request or its config is wrong,
// and with website.ErrNotFound if its website is gone.
type Launcher struct {
	Frontier *frontier.Frontier
	Websites *website.Store
	Clearer  *website.Clearer
	Secrets  *secrets.Store
}

// Launch prepares a job and creates it.
func (l *Launcher) Launch(ctx context.Context, req Request) (frontier.Job, error) {
	job, err := l.Prepare(ctx, req)
	if err != nil {
		return frontier.Job{}, err
	}
	return l.Create(ctx, job)
}

// Create stores a job that Prepare returned.
func (l *Launcher) Create(ctx context.Context, job frontier.NewJob) (frontier.Job, error) {
	created, err := l.Frontier.Create(ctx, job)
	if err != nil {
		return frontier.Job{}, err
	}
	if job.Website != nil {
		// A deletion since Prepare may have looked for the website's jobs too early to find this one.
		if _, err := l.Websites.Get(ctx, job.Tenant, *job.Website); errors.Is(err, website.ErrNotFound) {
			return frontier.Job{}, errors.Join(err, l.Clearer.Reopen(ctx, *job.Website))
		}
	}
	if warning := offSite(&job.Config); warning != "" && !created.Existed {
		// The job exists, and a caller who was told of an error would make it again.
		_ = l.Frontier.Warn(ctx, created.Num, warning)
	}
	return created, nil
}

// offSite returns the warning for a seed that is not on its website's host.
func offSite(job *config.Job) string {
	base, baseErr := weburl.Parse(job.BaseURL)
	seed, seedErr := weburl.Parse(job.SeedURL)
	if baseErr != nil || seedErr != nil || base.Hostname() == seed.Hostname() {
		return ""
	}
	return fmt.Sprintf("The seed URL is on %s, a different domain from the base URL's %s", seed.Hostname(), base.Hostname())
}
