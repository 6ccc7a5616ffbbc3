package launch

import (
	"context"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/config"
)

// Retry makes a child of parent that runs again the URLs which failed.
func (l *Launcher) Retry(ctx context.Context, parent frontier.Job, options frontier.RetryOptions) (frontier.Job, error) {
	if err := l.checkWebsite(ctx, parent); err != nil {
		return frontier.Job{}, err
	}
	if err := l.CheckRobots(ctx, parent); err != nil {
		return frontier.Job{}, err
	}
	return l.Frontier.Retry(ctx, parent, options)
}

// Reextract makes a child of parent that reads its archived responses again, with the config in text, else
// its website's present one, else its own.
func (l *Launcher) Reextract(ctx context.Context, parent frontier.Job, text string, markdown bool, onceKey string) (frontier.Job, error) {
	if err := l.checkWebsite(ctx, parent); err != nil {
		return frontier.Job{}, err
	}
	old, err := l.Frontier.Config(ctx, parent)
	if err != nil {
		return frontier.Job{}, err
	}
	// A config that is given decides; otherwise a job keeps the Markdown that it had.
	old.Markdown = markdown || old.Markdown && text == ""
	if text == "" && parent.WebsiteID == nil {
		return l.Frontier.Reextract(ctx, parent, old, nil, onceKey)
	}
	req := Request{Tenant: parent.TenantID, Website: parent.WebsiteID, Config: text, SeedURL: old.SeedURL, Mode: config.ModeReextract}
	req.Priority, req.Variables, req.Metadata = parent.Priority, parent.Variables, parent.Metadata
	if req.Method, req.Markdown = old.Method, old.Markdown; old.MaxPages > 0 {
		req.MaxPages = &old.MaxPages
	}
	job, err := l.Prepare(ctx, req)
	if err != nil {
		return frontier.Job{}, err
	}
	// So too its documents, which only a job without steps can have asked for.
	job.Config.Documents = job.Config.Documents || old.Documents && text == "" && len(job.Config.Steps) == 0
	return l.Frontier.Reextract(ctx, parent, job.Config, job.Start, onceKey)
}

// checkWebsite refuses a child to a job whose website has been deleted.
func (l *Launcher) checkWebsite(ctx context.Context, parent frontier.Job) (err error) {
	if parent.WebsiteID != nil {
		_, err = l.Websites.Get(ctx, parent.TenantID, *parent.WebsiteID)
	}
	return err
}

// CheckRobots keeps all but admins from getting more fetches out of a job that ignores robots.txt.
func (l *Launcher) CheckRobots(ctx context.Context, job frontier.Job) error {
	cfg, err := l.Frontier.Config(ctx, job)
	if err != nil {
		return err
	}
	return auth.CheckRobots(ctx, cfg.Global)
}
