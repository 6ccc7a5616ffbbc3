package ledger

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/trawl/trawl/frontier/internal/barren"
	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/frontier/internal/rank"
	"github.com/trawl/trawl/frontier/internal/scope"
	"github.com/trawl/trawl/frontier/internal/seen"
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

// admission decides which of the URLs that a job finds become tasks, and at what depth.
type admission struct {
	*jobRows

	// kept holds the new tasks that ask to join the committing batch, and are not yet in any line.
	kept []*task
	// shortened holds the tasks whose lower depth has not yet reached the pages they link to.
	shortened []*task
	// seen holds the links to remember once the transaction has committed.
	seen map[seen.Key]bool
	// links were found, and admitted of them were new to the job.
	links, admitted int64
}

// admit takes in the links that a task found. Each URL gets a row the first time that it is
// found, admitted or refused, so that it is counted once and can be explained.
func (a *admission) admit(source *task, finds []find, lead barren.Lead) {
	if a.plan.Scope == nil {
		a.pass(source, finds)
		return
	}
	// A spider's own links are for the first step, which takes input from no other.
	chosen := func(f find) bool { return f.Step != 0 }
	if slices.ContainsFunc(finds, chosen) {
		a.pass(source, slices.DeleteFunc(slices.Clone(finds), func(f find) bool { return !chosen(f) }))
		finds = slices.DeleteFunc(finds, chosen)
	}
	if a.job.Mode == config.ModeReextract { // it was given every page to read
		return
	}
	if source.Target != 0 {
		source = a.tasks.byID[source.Target]
	}
	_, limited := a.plan.maxDepth()
	for _, f := range finds {
		if f.Kind == KindSitemap && a.tasks.byKey[f.key] == nil && !a.countSitemap() {
			continue
		}
		t := a.offer(f, source, lead)
		if !limited {
			if t.Lead != barren.FromBarren || t.State != outcome.Open && !t.held() { // or a better link to it is still news
				a.seen[f.seenKey()] = true
			}
		} else if source.Kind == KindPage && f.Kind == KindPage && !f.NoFollow {
			source.Links = append(source.Links, t.ID)
			a.tasks.touch(source)
		}
	}
}

func (j *Job) maxSitemaps() int64 {
	return max(minSitemaps, j.MaxPages/pagesPerSitemap)
}

// countSitemap reports whether the job may read one more sitemap.
func (a *admission) countSitemap() bool {
	limit := a.job.maxSitemaps()
	if a.job.Sitemaps++; a.job.Sitemaps == limit+1 {
		a.job.Incomplete = true
		a.log.warnf("Only %d sitemaps are read, so pages may be missing; a higher max_pages allows more", limit)
	}
	return a.job.Sitemaps <= limit
}

func (a *admission) offer(f find, source *task, lead barren.Lead) *task {
	depth := source.Depth + 1
	if source.Kind != f.Kind {
		depth = 1 // a sitemap's pages are one step from the seed, and a sitemap's depth is its nesting
	}
	t := a.tasks.byKey[f.key]
	switch {
	case t == nil && f.tooLong != "":
		t = a.tasks.add(&task{Key: f.key, Kind: KindPage, URL: pg.Clip(f.tooLong + "…"), ParentURL: source.URL, Depth: depth})
		a.tasks.setState(t, outcome.Refused, outcome.URLTooLong, weburl.ErrTooLong.Error())
		return t
	case t == nil:
		t = a.tasks.add(&task{Key: f.key, Kind: f.Kind, Host: f.URL.Host()})
	case f.NoFollow:
		return t
	case t.held() && lead < t.Lead:
		a.traps().forget(t)
		t.Lead = lead
		a.shorten(t, depth, source.URL)
		a.judge(t, f.Link)
		return t
	case t.State != outcome.Refused || t.Reason != outcome.NoFollow:
		if t.State == outcome.Open && lead < t.Lead {
			t.Lead = lead
			a.tasks.touch(t)
		}
		a.shorten(t, depth, source.URL)
		return t
	}
	t.URL, t.ParentURL, t.Depth, t.Lead = f.URL.String(), source.URL, depth, lead
	a.judge(t, f.Link)
	return t
}

// judge admits or refuses a task that is not yet admitted.
func (a *admission) judge(t *task, link *Link) {
	a.tasks.setStep(t, a.plan.stepOfLink(link))
	if refusal := a.plan.refuse(link, t.Depth); refusal != nil {
		a.tasks.setState(t, outcome.Refused, refusal.Reason, refusal.Detail)
		return
	}
	if t.Rank = a.plan.ranker.Sitemap(); t.Kind == KindPage {
		t.Rank = a.plan.ranker.Page(link.URL, link.Text, t.Depth)
		if cfg := &a.plan.Config; cfg.Mode == config.ModePreview && cfg.Matches() && !cfg.Onward(t.Step) {
			t.Rank = rank.Item
		}
		if a.traps().hold(t) {
			return
		}
	}
	a.tasks.setState(t, outcome.Open, "", "")
	a.lanes.enqueue(t)
}

// rejudge gives a refused page another hearing, after its depth or the job's scope has changed.
func (a *admission) rejudge(t *task) {
	if u, err := weburl.Parse(t.URL); err == nil {
		a.judge(t, &Link{Kind: KindPage, URL: u})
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
		return &scope.Refusal{Reason: outcome.SignOut, Detail: "it is a sign-out link by its text, and following it could end the session"}
	}
	if link.NoFollow { // so that every refusal below is of a link that may be followed
		return &scope.Refusal{Reason: outcome.NoFollow, Detail: "every link to it is marked nofollow, or is on a page that is"}
	}
	if refusal := p.Scope.Check(link.URL); refusal != nil {
		return refusal
	}
	if refusal := p.Scope.CheckAction(link.URL); refusal != nil {
		return refusal
	}
	if limit, ok := p.maxDepth(); ok && depth > limit {
		return &scope.Refusal{Reason: outcome.MaxDepth, Detail: fmt.Sprintf("it is more than %d links from a seed", limit)}
	}
	return nil
}

// land widens a spider's scope to where its seeds redirected, and admits the links to there that
// other seeds' pages have already had refused.
func (a *admission) land(ctx context.Context, results []*Result) error {
	landings, widened := map[string]string{}, false
	for _, r := range results {
		t := a.tasks.byID[r.Task]
		arrived := r.State == outcome.Stored || r.State == outcome.Duplicate || r.Reason == outcome.ReadAsSitemap || r.Response != nil
		if a.plan.Scope != nil && t.submitted() && arrived && !r.FinalURL.IsZero() {
			landings[t.URL] = r.FinalURL.String()
			widened = widened || a.plan.Scope.Check(r.FinalURL) != nil
		}
	}
	if len(landings) == 0 {
		return nil
	}
	a.plan = a.plan.withLandings(landings)
	a.job.Landed += len(landings)
	a.statements.Queue(`UPDATE jobs SET landings = landings || $2 WHERE num = $1`, a.job.Num, landings)
	if !widened || a.job.Tally.For(outcome.OffSite)+a.job.Tally.For(outcome.OutsideSubtree) == 0 {
		return nil
	}
	first, last := a.job.taskIDs()
	refused, err := a.tasks.read(ctx, `tasks WHERE id BETWEEN $1 AND $2 AND state = 'refused' AND reason IN ('off_site', 'outside_subtree')`, first, last)
	for _, t := range refused {
		if u, err := weburl.Parse(t.URL); err == nil && a.plan.Scope.Check(u) == nil {
			a.rejudge(t)
		}
	}
	return err
}

// admitFound is admit for a result's links, of which finds are those that may be new.
func (a *admission) admitFound(t *task, r *Result, finds []find, lead barren.Lead) {
	last := a.job.LastTask
	a.admit(t, finds, lead)
	if a.job.Mode != config.ModeReextract {
		a.links += int64(len(r.Found) + len(r.TooLong))
		a.admitted += a.job.LastTask - last
	}
}

// reopen adds a fresh copy of another job's task.
func (a *admission) reopen(old *task) {
	u, _ := weburl.Parse(old.URL) // it was admitted once
	t := &task{Key: old.Key, ParentURL: old.ParentURL, Depth: old.Depth, Rank: old.Rank, Line: old.Line, Metadata: old.Metadata}
	link := &Link{Kind: old.Kind, URL: u, Step: old.Step, Input: old.Input}
	if a.job.Mode == config.ModeRetry {
		t.Escalated = old.Escalated
	} else if !a.plan.Config.IsWorkflow() { // its steps may be others than old's
		link.Step, link.Input = a.plan.stepOfLink(link), nil
	}
	a.open(link, t)
}

// start admits a workflow's first requests.
func (a *admission) start(links []Link) {
	for _, link := range links {
		if link.Kind, link.Keep = KindPage, false; a.tasks.byKey[link.key()] == nil {
			a.open(&link, &task{Key: link.key(), Rank: rank.Seed})
		}
	}
}

// pass admits what a workflow's task leads to. No scope applies: the config chose these links.
func (a *admission) pass(source *task, finds []find) {
	for _, f := range finds {
		a.seen[f.seenKey()] = true
		if known := a.tasks.byKey[f.key]; known != nil {
			if f.Next {
				a.log.taskf(source, levelInfo, "Pagination ended at %s: a loop, since its next page, %s, has already been requested", source.URL, known.URL)
			}
			continue
		}
		t := &task{Key: f.key, ParentURL: source.URL, Depth: source.Depth + 1, Rank: rank.Item, Metadata: source.Metadata}
		if a.plan.Scope != nil { // or max_pages could end the spider with none of them read
			t.Rank = rank.Seed
		}
		if f.Next {
			t.Depth, t.Rank = source.Depth, rank.NextPage
		}
		if f.Keep && a.plan.fetcher(f.Step) == config.MethodAuto { // only a browser can click
			t.Escalated = cmp.Or(source.Escalated, outcome.Rendered)
		}
		a.open(f.Link, t)
	}
}

// open adds t as the task for a link, and queues it unless it may join the batch that found it.
func (a *admission) open(link *Link, t *task) {
	t.Kind, t.URL, t.Host, t.Step, t.Input = link.Kind, link.URL.String(), link.URL.Host(), link.Step, link.Input
	a.tasks.setState(a.tasks.add(t), outcome.Open, "", "")
	if link.Keep {
		a.kept = append(a.kept, t)
	} else {
		a.lanes.enqueue(t)
	}
}
