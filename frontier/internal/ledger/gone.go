package ledger

import (
	"context"
	"slices"

	"github.com/trawl/trawl/frontier/internal/barren"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// recheck has a spider that is about to end whole ask for the pages that earlier runs had and no link
// has led to. A broken sitemap or a broken menu then costs it none, and none is called gone unseen.
func (rv *review) recheck(ctx context.Context) error {
	j, unconfirmed := &rv.job, rv.job.Tally.For(outcome.Unconfirmed)
	if rv.plan.Scope == nil || j.Coverage.Rechecked || j.Incomplete || j.Mode != "" && j.Mode != config.ModeRetry || rv.stopReason() != outcome.StopExhausted {
		return nil
	}
	with, err := rv.comparison(ctx)
	reached := with.crawl.LastRecord+j.LastRecord+unconfirmed > 0
	if err != nil || !reached || len(with.since) == 0 || j.Mode == config.ModeRetry && with.crawl.cutShort() {
		return err
	}
	if _, last := j.taskIDs(); unconfirmed == 0 { // or their links are yet to be seen
		j.Coverage.FirstRecheck = last + 1
	}
	j.Coverage.Rechecked, rv.dirty = true, true
	err = rv.pages(with).EachUnlinked(ctx, rv.tx, func(pages []records.UnlinkedPage) error {
		for _, p := range pages {
			u, err := weburl.Parse(p.URL)
			link := &Link{Kind: KindPage, URL: u}
			if err == nil && rv.plan.refuse(link, p.Depth) == nil {
				// Nothing speaks for it, or each run would ask again for all that the last ones tried of a trap.
				t := &task{Key: p.Key, Kind: KindPage, URL: p.URL, Host: u.Host(), ParentURL: p.ParentURL, Depth: p.Depth, Lead: barren.FromBarren}
				rv.admission.judge(rv.tasks.add(t), link)
			}
		}
		return rv.flush(ctx)
	})
	if j.OpenTasks > 0 {
		rv.log.infof("Asking for %s that an earlier run stored and no link has led to", plural(j.OpenTasks, "page"))
	}
	return err
}

// hasListedRecords reports whether any of the job's records come from lists, and are not simply the pages of a spider or a list.
func (p *Plan) hasListedRecords() bool {
	for step := range p.Config.Steps {
		if p.Config.Leads(step) {
			return true
		}
	}
	return p.Config.IsWorkflow()
}

// settleGone lists what a whole job has found gone, and marks it so in its history.
func (rv *review) settleGone(with comparison) {
	j := &rv.job
	records.ClearGone(&rv.statements, j.Num) // a retry may have brought some back
	j.Coverage.GoneKnown = !j.Incomplete && len(with.since) > 0
	pages := rv.pages(with)
	noEvidence := !rv.plan.hasListedRecords() && rv.plan.Scope == nil && !pages.Drops && !slices.ContainsFunc(with.crawl.Tally, func(line outcome.Count) bool { return line.Reason.Gone() })
	if j.Coverage.GoneKnown && !noEvidence {
		pages.MarkGone(&rv.statements, rv.now(), records.Patience{Recent: with.earlier[:min(len(with.earlier), runsToBelieve-1)].nums(), Detours: runsToBelieve - 1})
	}
	if !j.Incomplete && pages.Drops { // which takes no earlier run to compare with
		pages.Withdraw(&rv.statements)
	}
}

// listing says which records of the job, and of the given runs, come from lists.
func (p *Plan) listing(since runs) records.Listing {
	l := records.Listing{All: p.Config.IsWorkflow(), Spider: p.Scope != nil}
	add := func(job int32, cfg *config.Job) {
		for step := range cfg.Steps {
			id := records.StepID(job, step)
			if cfg.Crawled(step) && cfg.Leads(step) {
				l.Lists = append(l.Lists, id)
			}
			if !cfg.Crawled(step) || cfg.Steps[step].Pages() {
				l.Fed = append(l.Fed, id)
			}
		}
	}
	add(p.Num, &p.Config)
	for _, r := range since {
		add(r.Num, r.config)
	}
	return l
}

// checkLostPages marks a job incomplete if it was kept from a page that one of the last runs read.
// A spider may have lost the pages behind that one, too.
func (rv *review) checkLostPages(ctx context.Context, last runs) error {
	spider := rv.plan.Scope != nil
	if !spider && rv.job.Tally.For(outcome.BadContent) == 0 || rv.job.Incomplete || len(last) == 0 {
		return nil
	}
	from, to := rv.job.taskIDs()
	url, detail, err := records.FirstLostPage(ctx, rv.tx, from, to, last.nums(), spider)
	if url == "" {
		return err
	}
	const cause = "an earlier run read %s and this one could not: %s"
	rv.job.noteFault(cause, url, detail)
	rv.log.warnf(pagesMayBeMissing+cause, url, detail)
	return nil
}
