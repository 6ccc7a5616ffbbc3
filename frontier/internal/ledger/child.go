package ledger

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
)

// ErrNothingToRetry says that no URL of the job failed for the reasons given.
var ErrNothingToRetry = errors.New("the job has no such failed URL")

// replayConcurrency is how many of a host's pages a re-extraction reads at once.
const replayConcurrency = 32

// leftToParent is the detail of a URL that a retry knows of, and does not request.
const leftToParent = "the job that this one retries dealt with it"

// RetryOptions says what a retry is to do.
type RetryOptions struct {
	// Reasons selects among the failures; the default is all.
	Reasons []outcome.Reason
	// Local lets it reach the hosts that the parent's user named.
	Local bool
	// Markdown asks for that even if the parent did not.
	Markdown bool
	// OnceKey is as in NewJob.
	OnceKey string
}

// Retry makes a child of an ended job that runs again the URLs which failed, and the pages whose
// documents did. It follows what they lead to, unless the parent dealt with that.
func (l Control) Retry(ctx context.Context, parent Job, options RetryOptions) (Job, error) {
	cfg, err := l.Config(ctx, parent)
	switch {
	case err != nil:
		return Job{}, err
	case !parent.Status.Final():
		return Job{}, &StatusError{"retry", parent.Status}
	case parent.Coverage.Misread:
		return Job{}, ErrMisread
	}
	cfg.Mode, cfg.ReuseWithin, cfg.Bulk, cfg.Markdown = config.ModeRetry, 0, "", cfg.Markdown || options.Markdown
	if cfg.Recovery != nil { // a retry asks the site
		cfg.Recovery = &config.Recovery{Good: cfg.Recovery.Good, Dropped: cfg.Recovery.Dropped}
	}
	wanted := func(reason outcome.Reason) bool {
		return len(options.Reasons) == 0 || slices.Contains(options.Reasons, reason)
	}
	return l.createOnce(ctx, parent.TenantID, options.OnceKey, func(c *change) error {
		if err := c.insertChild(ctx, parent, cfg, options.OnceKey, lineage{retryCount: parent.RetryCount + 1}); err != nil {
			return err
		}
		if err := c.checkOnlyRetry(ctx); err != nil {
			return err
		}
		if options.Local {
			c.statements.Queue(`INSERT INTO named_hosts SELECT $1, hostname FROM named_hosts WHERE job = $2`, c.job.Num, parent.Num)
		}
		c.statements.Queue(`INSERT INTO cookies SELECT $1, site, key, url, header, set_at FROM cookies WHERE job = $2`, c.job.Num, parent.Num)
		lacking := map[string]bool{} // the pages that lack a document for a wanted reason
		err := records.EachLackingDocuments(ctx, c.tx, parent.Num, func(url, list, screenshot string) {
			lacking[url] = lacking[url] || slices.ContainsFunc(lostDocuments(list, screenshot), func(d Document) bool { return wanted(d.Reason) })
		})
		if err != nil {
			return err
		}
		c.job.Traps = parent.Traps.Lessons()
		err = c.eachTask(ctx, parent, `true`, func(old *task) {
			switch {
			case old.State == outcome.Failed && old.Host != "" && wanted(old.Reason), old.State == outcome.Stored && lacking[old.URL]:
				c.admission.reopen(old)
			case old.held():
				c.admission.inherit(old, &parent)
			case old.State != outcome.Refused && old.Host != "":
				t := c.tasks.add(&task{Key: old.Key, Kind: old.Kind, Step: old.Step, URL: old.URL, Host: old.Host, ParentURL: old.ParentURL})
				c.tasks.setState(t, outcome.Alias, old.Reason, leftToParent)
			}
		})
		if err == nil && c.job.OpenTasks == 0 {
			return ErrNothingToRetry
		}
		return err
	})
}

// Reextract makes a child of an ended job that reads again, with the given config, the responses
// that the job and its retries archived. start is a workflow's first requests, or nil for the same as before.
func (l Control) Reextract(ctx context.Context, parent Job, cfg config.Job, start []Link, onceKey string) (Job, error) {
	if !parent.Status.Final() {
		return Job{}, &StatusError{"re-extract", parent.Status}
	}
	cfg.Mode = config.ModeReextract
	cfg.Global.RateLimit = config.RateLimit{ConcurrentPages: replayConcurrency, Burst: 1}
	return l.createOnce(ctx, parent.TenantID, onceKey, func(c *change) error {
		family, err := pg.Collect(ctx, c.tx, pgx.RowToStructByPos[Job],
			`SELECT `+jobColumns+` FROM jobs WHERE family = $1 AND mode <> 'reextract' ORDER BY num`, parent.Family)
		if err != nil {
			return err
		} else if len(family) == 0 {
			return ErrNoJob
		}
		if err := c.insertChild(ctx, parent, cfg, onceKey, lineage{series: family[0].Series}); err != nil {
			return err
		}
		const inherited = "the crawl that this job reads again, %s, was incomplete"
		switch crawl := family[0]; {
		case crawl.onlyCollapsed(): // the new config may mend that
		case crawl.Fault != "":
			c.markIncomplete(inherited, crawl.ID)
		case crawl.Incomplete:
			c.markLimited(inherited, crawl.ID)
		}
		if len(start) > 0 {
			c.admission.start(start)
			return nil
		}
		crawl, err := l.plan(ctx, c.tx, planKey{family[0].Num, family[0].Landed})
		if err != nil {
			return err
		}
		for _, member := range family {
			err := c.eachTask(ctx, member, `response IS NOT NULL`, func(old *task) {
				// Steps find their later pages again; a spider is given all of its own.
				given := len(cfg.Steps) == 0 || old.submitted() || cfg.Matches() && crawl.Config.Spiders(old.Step)
				if c.tasks.byKey[old.Key] == nil && given {
					c.admission.reopen(old)
				}
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *change) insertChild(ctx context.Context, parent Job, cfg config.Job, onceKey string, line lineage) error {
	line.parent, line.family, line.history = &parent.ID, &parent.Family, parent.History
	job := NewJob{
		Tenant: parent.TenantID, Website: parent.WebsiteID, Type: parent.JobType, Priority: parent.Priority, Config: cfg, Metadata: parent.Metadata,
		OnceKey: onceKey, ForWebsite: parent.ForWebsite, Name: parent.Name,
	}
	if err := c.insert(ctx, job, line); err != nil {
		return err
	}
	if err := c.holdFamily(ctx, parent); err != nil {
		return err
	}
	c.job.Landed = parent.Landed
	c.statements.Queue(`UPDATE jobs SET landings = (SELECT landings FROM jobs WHERE num = $2) WHERE num = $1`, c.job.Num, parent.Num)
	return nil
}
