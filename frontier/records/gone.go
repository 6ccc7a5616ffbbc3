package records

// A page is gone if earlier runs had it, a whole run has not, and that run has seen evidence: the
// site's word for a spider or a list, and for a workflow a list that was read to its end.

import (
	"context"
	"strconv"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/outcome"
)

// These are conditions on a task t.
const (
	saysGone = `t.reason IN ` + outcome.GoneReasons
	// unread is true if t says nothing of whether its page is there.
	unread = `t.state IN ('failed', 'skipped', 'refused', 'cancelled') AND NOT ` + saysGone
	// unlinked is true if only an earlier run led to its page.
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

// Comparison holds a job's pages against those of earlier runs of its series.
type Comparison struct {
	Job     int32
	Runs    []int32
	Series  *uuid.UUID
	History uuid.UUID
	// Began is when the job's crawl was made.
	Began time.Time
	// Unreviewed is set if some of a website's runs never looked for what was gone.
	Unreviewed bool
}

// args returns those of missing.
func (c Comparison) args() pgx.NamedArgs {
	return pgx.NamedArgs{"job": c.Job, "runs": c.Runs, "series": c.Series, "memory": c.History, "began": c.Began, "sweep": c.Unreviewed}
}

// UnlinkedPage is one that an earlier run had, and for which the job has no task.
type UnlinkedPage struct {
	Key            Key
	URL, ParentURL string
	Depth          int
}

// EachUnlinked goes through such pages, some thousands at a time. each may use tx.
func (c Comparison) EachUnlinked(ctx context.Context, tx pgx.Tx, each func([]UnlinkedPage) error) error {
	_, err := tx.Exec(ctx, `
		DECLARE unmet NO SCROLL CURSOR FOR
		SELECT key, coalesce((SELECT final_url FROM responses WHERE id = response), url), coalesce(nullif(parent_url, ''), url), depth
		FROM `+missing+` WHERE NOT EXISTS (SELECT FROM tasks WHERE job = @job AND key = m.key OFFSET 0)`, c.args())
	for more := true; more && err == nil; {
		var pages []UnlinkedPage
		if pages, err = pg.Collect(ctx, tx, pgx.RowToStructByPos[UnlinkedPage], `FETCH 5000 FROM unmet`, pgx.QueryExecModeSimpleProtocol); err == nil {
			more, err = len(pages) > 0, each(pages)
		}
	}
	return err
}

// EmptiedList returns the URL of a list's page that had items which are now missing, and has none, or else "".
func (c Comparison) EmptiedList(ctx context.Context, tx pgx.Tx) (string, error) {
	list, err := pg.First[struct{ URL string }](ctx, tx, nil, `
		WITH empty AS (SELECT url, step, reason FROM tasks WHERE job = @job AND (abrupt OR reason = 'no_items')),
		lost AS MATERIALIZED (SELECT DISTINCT unnest(ARRAY[url, parent_url]) AS page FROM `+missing+`),
		followed AS MATERIALIZED (
			SELECT parent_url, step FROM tasks WHERE job = ANY(@runs) AND parent_url <> url AND url IN (TABLE lost))
		SELECT url FROM empty WHERE url IN (TABLE lost) AND (reason = 'no_items' OR (url, step) IN (TABLE followed))
		ORDER BY url LIMIT 1`, c.args())
	return list.URL, err
}

// Evidence says what shows that a missing page is gone.
type Evidence struct {
	// Asked is the job whose tasks have the site's answers.
	Asked int32
	// A temporary redirect counts as a move once Detours of the Recent runs have met it too.
	Recent  []int32
	Detours int
	// ByList is for a workflow, where it is enough that no list has the page.
	ByList bool
}

// ClearGone empties a job's list of what it found gone.
func ClearGone(batch *pgx.Batch, job int32) {
	batch.Queue(`DELETE FROM gone_records WHERE job = $1`, job)
}

// MarkGone lists the pages that a whole job has found gone, and marks them so in its history.
func (c Comparison) MarkGone(batch *pgx.Batch, now time.Time, e Evidence) {
	args := c.args()
	args["asked"], args["recent"], args["now"] = e.Asked, e.Recent, now
	// Sites make detours when they are in trouble. One shows a move only if nothing links to the
	// page any more, or it has led to a page of its own run after run.
	evidence := `EXISTS (SELECT FROM tasks t WHERE job = @asked AND key = m.key AND (` + saysGone + `
		OR state IN ('stored', 'duplicate') AND target NOT IN (0, id) AND (NOT detour OR ` + unlinked + ` OR state = 'stored'
			AND (SELECT count(*) FROM tasks WHERE job = ANY(@recent) AND key = t.key AND detour) = ` + strconv.Itoa(e.Detours) + `)) OFFSET 0)`
	evidence += ` OR EXISTS (SELECT FROM tasks WHERE job = @job AND key = m.key AND reason IN ('not_matched', 'filtered') OFFSET 0)`
	listedElsewhere := `false`
	if e.ByList {
		evidence = `NOT EXISTS (SELECT FROM tasks t WHERE job = @job AND key = m.key AND ` + unread + ` OFFSET 0)`
		listedElsewhere = `EXISTS (
			SELECT FROM records r, LATERAL (SELECT * FROM jobs WHERE num = r.job LIMIT 1) j
			WHERE r.key = l.key AND j.memory = @memory AND j.series <> @series AND NOT EXISTS (
				SELECT FROM jobs WHERE series = j.series AND num > j.num AND status = 'completed' AND NOT incomplete OFFSET 0) OFFSET 0)`
	}
	// A row that is locked is being written by a job that has just seen its page.
	batch.Queue(`
		WITH gone AS (SELECT job, key, coalesce(original, id) AS id, news FROM `+missing+` WHERE `+evidence+`),
		listed AS (INSERT INTO gone_records SELECT @job, row_number() OVER (ORDER BY job, id), id FROM gone WHERE news)
		UPDATE last_records SET gone_at = @now, band0 = NULL, band1 = NULL, band2 = NULL, band3 = NULL WHERE ctid = ANY(ARRAY(
			SELECT l.ctid FROM gone, LATERAL (
				SELECT ctid, key FROM last_records WHERE memory = @memory AND key = gone.key AND seen_at < @began AND NOT coalesce(gone_at > seen_at, false)
				FOR UPDATE SKIP LOCKED) l
			WHERE NOT `+listedElsewhere+`))`, args)
}

// FirstLostPage finds, among the tasks with ids in a range, one that was kept from a page which one of the runs
// read. url is empty if there is none.
func FirstLostPage(ctx context.Context, tx pgx.Tx, from, to int64, runs []int32, spider bool) (url, detail string, err error) {
	lost := `t.state = 'failed' AND t.reason = 'bad_content'`
	if spider {
		lost = `(t.state = 'failed' OR t.kind = 'sitemap' AND t.reason <> 'read_as_sitemap') AND NOT ` + saysGone + ` OR t.reason = 'robots_disallowed'
			OR t.detour AND NOT ` + unlinked
	}
	page, err := pg.First[struct{ URL, Detail string }](ctx, tx, nil, `
		SELECT url, detail FROM tasks t WHERE id BETWEEN $1 AND $2 AND (`+lost+`) AND (
			EXISTS (SELECT FROM records WHERE key = t.key AND job = ANY($3) OFFSET 0)
			OR EXISTS (SELECT FROM tasks WHERE job = ANY($3) AND key = t.key AND reason IN ('read_as_sitemap', 'not_matched') OFFSET 0))
		LIMIT 1`, from, to, runs)
	return page.URL, page.Detail, err
}
