package ledger

import (
	"cmp"
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// Outcome is what has become of a URL in a job.
type Outcome struct {
	// Seq counts the job's URLs in the order that they were found.
	Seq  int64
	URL  string
	Step int
	// State is empty for a URL that the job has not met.
	State      outcome.State
	Reason     outcome.Reason
	Detail     string
	HTTPStatus int
	Attempts   int
	Depth      int
	ParentURL  string
	// Line is where a list has the URL, or 0.
	Line   int64
	PageID *uuid.UUID
}

// selectOutcomes takes the job as $1.
const selectOutcomes = `
	SELECT id & 4294967295, url, step, state, reason,
		coalesce((SELECT 'its host is left alone until ' || to_char(not_before AT TIME ZONE 'UTC', 'HH24:MI:SS "UTC": ') || cause
			FROM rest_of(tasks.job, tasks.host) WHERE state = 'open'), detail),
		http_status, attempts, depth, parent_url, line,
		` + records.IDOfTask + `
	FROM ` + seenTasks + ` `

// OutcomeFilter selects outcomes. An empty State selects every admitted URL.
type OutcomeFilter struct {
	State  outcome.State
	Reason outcome.Reason
	After  int64
	Limit  int
}

// Outcomes lists a job's page URLs in the order that they were found.
func (l Control) Outcomes(ctx context.Context, job Job, f OutcomeFilter) ([]Outcome, error) {
	if err := job.CheckTasks(); err != nil {
		return nil, err
	}
	first, last := job.taskIDs()
	return pg.Collect(ctx, l.db, pgx.RowToStructByPos[Outcome], selectOutcomes+`
		WHERE id BETWEEN $2 AND $3 AND kind = 'page' AND state <> 'alias' AND $5 IN ('', reason)
			AND (state = $4 OR ($4 = '' AND (state <> 'refused' OR $5 <> '')))
		ORDER BY tasks.id LIMIT $6`, job.Num, first+min(f.After, job.LastTask), last, f.State, f.Reason, f.Limit)
}

// BadRows returns the first rows that a job's list had rejected, until its URLs expire.
func (l Control) BadRows(ctx context.Context, job Job) ([]Outcome, error) {
	if job.Rows.Rejected == 0 {
		return nil, nil
	}
	return pg.Collect(ctx, l.db, pgx.RowToStructByPos[Outcome],
		selectOutcomes+`WHERE id = ANY(ARRAY(SELECT unnest(bad_rows) FROM jobs WHERE num = $1)) ORDER BY tasks.id`, job.Num)
}

// Explain tells what happened to a URL. For one that the job has not met, it names the rule that
// would keep it out, if there is one. Where a URL has several tasks, as the pages of a
// click-through do, one that failed speaks for it, or else one that is still open. For a URL that
// a retry has not requested, the job that it retries speaks.
func (l Control) Explain(ctx context.Context, job Job, u weburl.URL) (Outcome, error) {
	if err := job.CheckTasks(); err != nil {
		return Outcome{}, err
	}
	found, err := l.explainFirst(ctx, job, u)
	if err == nil && job.Mode == config.ModeRetry && (found.State == "" || found.Detail == leftToParent) {
		if job, err = l.Job(ctx, job.TenantID, *job.ParentID); err != nil {
			return Outcome{}, err
		}
		return l.Explain(ctx, job, u)
	}
	if err != nil || found.State != outcome.Stored {
		return found, err
	}
	plan, err := l.plan(ctx, l.db, planKey{job.Num, job.Landed})
	if err != nil || len(plan.Config.Steps) == 0 {
		return found, err
	}
	first, last := job.taskIDs()
	unfinished, err := pg.Collect(ctx, l.db, pgx.RowToStructByPos[Outcome], selectOutcomes+`
		WHERE id BETWEEN $2 AND $3 AND url = $4 AND state IN ('failed', 'open') ORDER BY state = 'open', id LIMIT 1`,
		job.Num, first, last, found.URL)
	return append(unfinished, found)[0], err
}

func (l *core) explainFirst(ctx context.Context, job Job, u weburl.URL) (Outcome, error) {
	links := []Link{{Kind: KindSitemap, URL: u}}
	for step := range job.Steps {
		links = append(links, Link{Kind: KindPage, URL: u, Step: step})
	}
	for _, link := range slices.Backward(links) {
		found, err := database.One[Outcome](ctx, l.db, nil, selectOutcomes+`WHERE job = $1 AND key = $2`, job.Num, link.key())
		if found.State == outcome.Alias {
			found.State = outcome.Stored
		}
		if err != nil || found.Seq != 0 {
			return found, err
		}
	}
	plan, err := l.plan(ctx, l.db, planKey{job.Num, job.Landed})
	if err != nil {
		return Outcome{}, err
	}
	if d, err := (Work{l}).Document(ctx, plan, u.String()); err != nil {
		return Outcome{}, err
	} else if d != nil {
		return Outcome{URL: d.URL, State: d.state(), Reason: cmp.Or(d.Reason, outcome.Fetched), Detail: cmp.Or(d.Detail, "it is a document of a page")}, nil
	}
	if len(plan.Config.Steps) > 0 { // a request with a body or a cursor is not known by its URL alone
		first, last := job.taskIDs()
		found, err := pg.Collect(ctx, l.db, pgx.RowToStructByPos[Outcome],
			selectOutcomes+`WHERE id BETWEEN $2 AND $3 AND url = $4 ORDER BY id LIMIT 1`, job.Num, first, last, u.String())
		if err != nil || len(found) > 0 || plan.Config.IsWorkflow() {
			return append(found, Outcome{URL: u.String(), Detail: "no step of the job led to it"})[0], err
		}
	}
	unseen := Outcome{URL: u.String(), Detail: "it is not in the job's list"}
	if plan.Scope != nil {
		unseen.Detail = "no page or sitemap that the job has read links to it"
		if refusal := cmp.Or(plan.Scope.Check(u), plan.Scope.CheckAction(u)); refusal != nil {
			unseen.Reason = refusal.Reason
			unseen.Detail += ", and a link would be refused because " + refusal.Detail
		}
	}
	return unseen, nil
}
