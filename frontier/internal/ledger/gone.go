package ledger

// A page is gone if earlier runs had it, a whole run has not, and that run has seen evidence: the
// site's word for a spider or a list, and for a workflow a list that was read to its end.

import (
	"context"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// These are conditions on a task t.
const (
	saysGone = `t.reason IN ` + outcome.GoneReasons
	// unread is true if t says nothing of whether its page is there.
	unread = `t.state IN ('failed', 'skipped', 'refused', 'cancelled') AND NOT ` + saysGone
	// unlinked is Job.rechecks.
	unlinked = `(SELECT coalesce(t.id >= (coverage ->> 'first_recheck')::bigint, false) FROM jobs WHERE num = t.job)`
)

// missing selects, as m, the latest record of each page that the runs @runs had and the job @job has
// not. Those are their records, and what they knew of and could not read. With @sweep it adds what
// unreviewed runs left in the website's last records, which is no news.
const missing = `(
	SELECT DISTINCT ON (key) * FROM (
		SELECT job, key, id, original, url, response, parent_url, depth, true AS news
		FROM unnest(@runs::integer[]) AS run, LATERAL (SELECT * FROM records WHERE job = run OFFSET 0) r
		UNION ALL
		SELECT r.job, r.key, r.id, r.original, r.url, r.response, r.parent_url, r.depth, true
		FROM unnest(@runs::integer[]) AS run,
			LATERAL (SELECT key FROM tasks t WHERE id > run::bigint << 32 AND id < (run + 1)::bigint << 32
				AND (state IN ('failed', 'skipped') AND NOT ` + saysGone + ` OR detour) OFFSET 0) t,
			LATERAL (SELECT * FROM records WHERE key = t.key AND job < run AND (SELECT series FROM jobs WHERE num = job) = @series
				ORDER BY job DESC LIMIT 1) r
		WHERE NOT EXISTS (SELECT FROM last_records WHERE memory = @memory AND key = t.key AND gone_at > seen_at OFFSET 0)
		UNION ALL
		SELECT r.job, r.key, r.id, r.original, r.url, r.response, r.parent_url, r.depth, false
		FROM last_records l, LATERAL (SELECT * FROM records WHERE id = l.record LIMIT 1) r
		WHERE @sweep AND l.memory = @memory AND l.seen_at < @began AND l.gone_at IS NULL
			AND (SELECT first.series = @series AND first.coverage ? 'unreviewed' FROM jobs j JOIN jobs first ON first.id = j.family WHERE j.num = r.job)
	) known
	WHERE NOT EXISTS (SELECT FROM records WHERE key = known.key AND job = @job OFFSET 0)
	ORDER BY key, news DESC, job DESC) m`

// comparison is what a job's pages are held against.
type comparison struct {
	// crawl is the first job of its family.
	crawl   Job
	earlier runs
	// since holds the runs whose pages it should account for: those since the last that did so itself.
	since runs
}

func (c *change) comparison(ctx context.Context) (with comparison, err error) {
	job := c.job
	if with.crawl = job; job.ParentID != nil {
		if with.crawl, err = readJob(ctx, c.tx, `id = $1`, job.Family); err != nil {
			return with, err
		}
	}
	if job.Mode == config.ModeRetry {
		job = with.crawl
	}
	with.earlier, err = c.ledger.earlierRuns(ctx, c.tx, job)
	with.since = with.earlier.through(func(r run) bool { return r.sameScope && r.KnowsGone() }).where(c.plan.accountsFor)
	return with, err
}

// accountsFor reports whether the job would come to an earlier run's pages, as far as its scope has them.
func (p *Plan) accountsFor(r run) bool {
	if spider := p.Config.Spider; spider != nil && r.config.Spider != nil {
		return spider.Sitemaps || !r.config.Spider.Sitemaps
	}
	return r.sameScope
}

// args returns those of missing.
func (with comparison) args(job Job) pgx.NamedArgs {
	return pgx.NamedArgs{
		"job": job.Num, "runs": with.since.nums(),
		"series": with.crawl.Series, "memory": job.Memory, "began": with.crawl.CreatedAt,
		"sweep": job.WebsiteID != nil && slices.ContainsFunc(with.since, func(r run) bool { return r.Coverage.Unreviewed }),
	}
}

// recheck has a spider that is about to end whole ask for the pages that earlier runs had and no link
// has led to. A broken sitemap or a broken menu then costs it none, and none is called gone unseen.
func (c *change) recheck(ctx context.Context) error {
	j, unconfirmed := &c.job, c.job.Tally.For(outcome.Unconfirmed)
	if c.plan.Scope == nil || j.Coverage.Rechecked || j.Incomplete || j.Mode != "" && j.Mode != config.ModeRetry || c.stopReason() != outcome.StopExhausted {
		return nil
	}
	with, err := c.comparison(ctx)
	reached := with.crawl.LastRecord+j.LastRecord+unconfirmed > 0
	if err != nil || !reached || len(with.since) == 0 || j.Mode == config.ModeRetry && with.crawl.cutShort() {
		return err
	}
	if _, last := j.taskIDs(); unconfirmed == 0 { // or their links are yet to be seen
		j.Coverage.FirstRecheck = last + 1
	}
	j.Coverage.Rechecked, c.dirty = true, true
	_, err = c.tx.Exec(ctx, `
		DECLARE unmet NO SCROLL CURSOR FOR
		SELECT key, coalesce((SELECT final_url FROM responses WHERE id = response), url), coalesce(nullif(parent_url, ''), url), depth
		FROM `+missing+` WHERE NOT EXISTS (SELECT FROM tasks WHERE job = @job AND key = m.key OFFSET 0)`, with.args(*j))
	for more := true; more && err == nil; {
		more, err = c.recheckSome(ctx)
	}
	if j.OpenTasks > 0 {
		c.log(levelInfo, "Asking for %d pages that an earlier run stored and no link has led to", j.OpenTasks)
	}
	return err
}

func (c *change) recheckSome(ctx context.Context) (more bool, err error) {
	type page struct {
		Key            key
		URL, ParentURL string
		Depth          int
	}
	pages, err := collect(ctx, c.tx, pgx.RowToStructByPos[page], `FETCH 5000 FROM unmet`, pgx.QueryExecModeSimpleProtocol)
	if err != nil {
		return false, err
	}
	for _, p := range pages {
		u, err := weburl.Parse(p.URL)
		if link := (&Link{Kind: KindPage, URL: u}); err == nil && c.plan.refuse(link, p.Depth) == nil {
			c.judge(c.add(&task{Key: p.Key, Kind: KindPage, URL: p.URL, Host: u.Host(), ParentURL: p.ParentURL, Depth: p.Depth}), link)
		}
	}
	return len(pages) > 0, c.flush(ctx)
}

// settleGone lists what a whole job has found gone, and marks it so in its memory.
func (c *change) settleGone(with comparison) {
	j := &c.job
	c.statements.Queue(`DELETE FROM gone_records WHERE job = $1`, j.Num) // a retry may have brought some back
	j.Coverage.GoneKnown = !j.Incomplete && len(with.since) > 0
	byList := len(c.plan.Config.Steps) > 0
	noEvidence := !byList && c.plan.Scope == nil && !slices.ContainsFunc(with.crawl.Tally, func(line outcome.Count) bool { return line.Reason.Gone() })
	if !j.Coverage.GoneKnown || noEvidence {
		return
	}
	args := with.args(*j)
	// A re-extraction asks the site nothing, and goes by what its crawl was told.
	args["asked"], args["now"] = with.crawl.Num, c.now()
	args["recent"] = with.earlier[:min(len(with.earlier), runsToBelieve-1)].nums()
	// Sites make detours when they are in trouble. One shows a move only if nothing links to the
	// page any more, or it has led to a page of its own run after run.
	evidence := `EXISTS (SELECT FROM tasks t WHERE job = @asked AND key = m.key AND (` + saysGone + `
		OR state IN ('stored', 'duplicate') AND target NOT IN (0, id) AND (NOT detour OR ` + unlinked + ` OR state = 'stored'
			AND (SELECT count(*) FROM tasks WHERE job = ANY(@recent) AND key = t.key AND detour) = ` + strconv.Itoa(runsToBelieve-1) + `)) OFFSET 0)`
	listedElsewhere := `false`
	if byList {
		evidence = `NOT EXISTS (SELECT FROM tasks t WHERE job = @job AND key = m.key AND ` + unread + ` OFFSET 0)`
		listedElsewhere = `EXISTS (
			SELECT FROM records r, LATERAL (SELECT * FROM jobs WHERE num = r.job LIMIT 1) j
			WHERE r.key = l.key AND j.memory = @memory AND j.series <> @series AND NOT EXISTS (
				SELECT FROM jobs WHERE series = j.series AND num > j.num AND status = 'completed' AND NOT incomplete OFFSET 0) OFFSET 0)`
	}
	// A row that is locked is being written by a job that has just seen its page.
	c.statements.Queue(`
		WITH gone AS (SELECT job, key, coalesce(original, id) AS id, news FROM `+missing+` WHERE `+evidence+`),
		listed AS (INSERT INTO gone_records SELECT @job, row_number() OVER (ORDER BY job, id), id FROM gone WHERE news)
		UPDATE last_records SET gone_at = @now, band0 = NULL, band1 = NULL, band2 = NULL, band3 = NULL WHERE ctid = ANY(ARRAY(
			SELECT l.ctid FROM gone, LATERAL (
				SELECT ctid, key FROM last_records WHERE memory = @memory AND key = gone.key AND seen_at < @began AND NOT coalesce(gone_at > seen_at, false)
				FOR UPDATE SKIP LOCKED) l
			WHERE NOT `+listedElsewhere+`))`, args)
}
