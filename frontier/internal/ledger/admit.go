package ledger

import (
	"context"
	"fmt"

	"github.com/trawl/trawl/frontier/internal/scope"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// Sitemap indexes can lead to each other without end, and sitemaps are outside max_pages. A job
// reads minSitemaps, or one for each pagesPerSitemap that it may store if that is more.
const (
	maxSitemapDepth = 5
	minSitemaps     = 100
	pagesPerSitemap = 10
)

// admit takes in the links that a task found. Each URL gets a row the first time that it is
// found, admitted or refused, so that it is counted once and can be explained.
func (c *change) admit(source *task, finds []find) {
	if c.plan.Scope == nil {
		c.pass(source, finds)
		return
	} else if c.job.Mode == config.ModeReextract { // it was given every page to read
		return
	}
	if source.Target != 0 {
		source = c.byID[source.Target]
	}
	_, limited := c.plan.maxDepth()
	for _, f := range finds {
		if f.Kind == KindSitemap && c.byKey[f.key] == nil && !c.countSitemap() {
			continue
		}
		t := c.offer(f, source)
		if !limited {
			c.seen[f.seenKey()] = true
		} else if source.Kind == KindPage && f.Kind == KindPage && !f.NoFollow {
			source.Links = append(source.Links, t.ID)
			c.touch(source)
		}
	}
}

func (j *Job) maxSitemaps() int64 {
	return max(minSitemaps, j.MaxPages/pagesPerSitemap)
}

// countSitemap reports whether the job may read one more sitemap.
func (c *change) countSitemap() bool {
	limit := c.job.maxSitemaps()
	if c.job.Sitemaps++; c.job.Sitemaps == limit+1 {
		c.job.Incomplete = true
		c.log(levelWarning, "Only %d sitemaps are read, so pages may be missing; a higher max_pages allows more", limit)
	}
	return c.job.Sitemaps <= limit
}

func (c *change) offer(f find, source *task) *task {
	depth := source.Depth + 1
	if source.Kind != f.Kind {
		depth = 1 // a sitemap's pages are one step from the seed, and a sitemap's depth is its nesting
	}
	t := c.byKey[f.key]
	switch {
	case t == nil && f.tooLong != "":
		t = c.add(&task{Key: f.key, Kind: KindPage, URL: clip(f.tooLong + "…"), ParentURL: source.URL, Depth: depth})
		c.setState(t, outcome.Refused, outcome.URLTooLong, weburl.ErrTooLong.Error())
		return t
	case t == nil:
		t = c.add(&task{Key: f.key, Kind: f.Kind, Host: f.URL.Host()})
	case f.NoFollow:
		return t
	case t.State != outcome.Refused || t.Reason != outcome.NoFollow:
		c.shorten(t, depth, source.URL)
		return t
	}
	t.URL, t.ParentURL, t.Depth = f.URL.String(), source.URL, depth
	c.judge(t, f.Link)
	return t
}

// judge admits or refuses a task that is not yet admitted.
func (c *change) judge(t *task, link *Link) {
	if refusal := c.plan.refuse(link, t.Depth); refusal != nil {
		c.setState(t, outcome.Refused, refusal.Reason, refusal.Detail)
		return
	}
	if t.Rank = c.plan.ranker.Sitemap(); t.Kind == KindPage {
		t.Rank = c.plan.ranker.Page(link.URL, link.Text, t.Depth)
	}
	c.setState(t, outcome.Open, "", "")
	c.enqueue(t)
}

// rejudge gives a refused page another hearing, after its depth or the job's scope has changed.
func (c *change) rejudge(t *task) {
	if u, err := weburl.Parse(t.URL); err == nil {
		c.judge(t, &Link{Kind: KindPage, URL: u})
	}
}

// refuse returns the first rule that keeps a link out of a spider, or nil.
func (p *Plan) refuse(link *Link, depth int) *scope.Refusal {
	if link.Kind == KindSitemap { // which may be kept anywhere, such as on a CDN
		if depth > maxSitemapDepth {
			return &scope.Refusal{Reason: outcome.Trap, Detail: fmt.Sprintf("sitemap indexes nest more than %d deep", maxSitemapDepth)}
		}
		return nil
	}
	if link.SignOut { // it is never judged again, when its text would be forgotten
		return scope.SignOutLabel()
	}
	if link.NoFollow { // so that every refusal below is of a link that may be followed
		return &scope.Refusal{Reason: outcome.NoFollow, Detail: "every link to it is marked nofollow, or is on a page that is"}
	}
	if refusal := p.Scope.Check(link.URL); refusal != nil {
		return refusal
	}
	if limit, ok := p.maxDepth(); ok && depth > limit {
		return &scope.Refusal{Reason: outcome.MaxDepth, Detail: fmt.Sprintf("it is more than %d links from a seed", limit)}
	}
	return nil
}

// land widens a spider's scope to where its seeds redirected, and admits the links to there that
// other seeds' pages have already had refused.
func (c *change) land(ctx context.Context, results []*Result) error {
	landings, widened := map[string]string{}, false
	for _, r := range results {
		t := c.byID[r.Task]
		arrived := r.State == outcome.Stored || r.State == outcome.Duplicate || r.Reason == outcome.ReadAsSitemap
		if c.plan.Scope != nil && t.submitted() && arrived && !r.FinalURL.IsZero() {
			landings[t.URL] = r.FinalURL.String()
			widened = widened || c.plan.Scope.Check(r.FinalURL) != nil
		}
	}
	if len(landings) == 0 {
		return nil
	}
	c.plan = c.plan.withLandings(landings)
	c.job.Landed += len(landings)
	c.statements.Queue(`UPDATE jobs SET landings = landings || $2 WHERE num = $1`, c.job.Num, landings)
	if !widened || c.job.Tally.For(outcome.OffSite)+c.job.Tally.For(outcome.OutsideSubtree) == 0 {
		return nil
	}
	first, last := c.job.taskIDs()
	refused, err := c.read(ctx, `tasks WHERE id BETWEEN $1 AND $2 AND state = 'refused' AND reason IN ('off_site', 'outside_subtree')`, first, last)
	for _, t := range refused {
		if u, err := weburl.Parse(t.URL); err == nil && c.plan.Scope.Check(u) == nil {
			c.rejudge(t)
		}
	}
	return err
}
