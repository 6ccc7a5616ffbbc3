package ledger

// A link of a doubtful shape is held: refused as barren, and so in no queue. When the job has nothing
// else to do, some are let in to try their shape, and all of them as soon as it gives a new page. So a
// refusal stands only once every page that could have cleared it has been read.

import (
	"context"
	"fmt"
	"slices"

	"github.com/trawl/trawl/frontier/internal/barren"
	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/insight"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// trapGuard keeps a spider from the shapes of URL that give it nothing new.
type trapGuard struct{ *jobRows }

// learnsTraps is false under include, since all that such a job admits has been asked for by name.
func (p *Plan) learnsTraps() bool {
	spider := p.Config.Spider
	return spider != nil && !spider.FollowTraps && len(spider.Include) == 0 && p.Config.Mode != config.ModeReextract
}

// learn takes in a task that has ended, and returns the lead of its links.
func (g trapGuard) learn(t *task, r *Result, exact, near bool) barren.Lead {
	if !g.plan.learnsTraps() || t.Kind != KindPage || r.Reason == outcome.ReadAsSitemap {
		return barren.Vouched
	}
	page := barren.Page{Final: r.FinalURL, ShortPrint: r.ShortPrint, Copy: exact, NearCopy: near, NotFound: t.Reason == outcome.Soft404}
	if t.State == outcome.Stored && len(r.Items) == 1 {
		item := &r.Items[0]
		canonical, noIndex := insight.Indexing(item.Insight)
		page.Canonical, _ = weburl.Parse(canonical) // most pages have none
		page.Title, page.Text, page.HasDocuments = item.Title, item.Content, item.Documents != ""
		// What is behind a sign-in is often noindex, and is what its user came for.
		page.NoIndex = noIndex && !g.plan.Config.HasCredentials()
		page.NoFollow = !slices.ContainsFunc(r.Found, func(link Link) bool { return !link.NoFollow })
	} else if !page.NotFound {
		return barren.FromNew
	}
	page.URL, _ = weburl.Parse(t.URL)          // it was admitted
	page.Parent, _ = weburl.Parse(t.ParentURL) // a seed has none
	if page.Final.IsZero() {
		page.Final = page.URL
	}
	return g.job.Traps.Learn(&page)
}

func (g trapGuard) shapeOf(t *task) *barren.Shape {
	if len(g.job.Traps.Shapes) == 0 {
		return nil
	}
	u, _ := weburl.Parse(t.URL) // it passed the scope
	return g.job.Traps.Find(barren.ShapeOf(u))
}

// hold refuses a task that is in no line, if its shape is in doubt.
func (g trapGuard) hold(t *task) bool {
	s := g.shapeOf(t)
	if g.job.Traps.Judge(s, t.Lead) == barren.Take {
		return false
	}
	if s.Held[t.Lead]++; s.Held[t.Lead] == 1 || t.ID < s.FirstHeld[t.Lead] {
		s.FirstHeld[t.Lead] = t.ID
	}
	g.tasks.setState(t, outcome.Refused, outcome.Barren, heldDetail(s)+s.Cause.Words())
	return true
}

// heldDetail starts the detail of each held task of a shape, by which they are found again.
func heldDetail(s *barren.Shape) string {
	return fmt.Sprintf("pages like %s gave nothing new, being ", s.Name)
}

func (t *task) held() bool { return t.State == outcome.Refused && t.Reason == outcome.Barren }

// forget is called before a task that may be held is given another state.
func (g trapGuard) forget(t *task) {
	if !t.held() {
		return
	}
	if s := g.shapeOf(t); s != nil && s.Held[t.Lead] > 0 {
		s.Held[t.Lead]--
	}
}

// screen holds those of the tasks about to be leased whose shape has come into doubt since they were queued.
func (g trapGuard) screen(ctx context.Context, ids []int64) (rest []int64, err error) {
	if !g.job.Traps.Doubts() {
		return ids, nil
	}
	tasks, err := g.tasks.get(ctx, ids)
	if err != nil {
		return nil, err
	}
	for _, t := range tasks {
		if untried := t.Attempts == 0 && t.Via == "" && t.Escalated == "" && t.Record == 0; untried && g.hold(t) {
			lane := g.lanes.laneOf(t)
			lane.leased, lane.spent = lane.leased-1, lane.spent-1
		} else {
			rest = append(rest, t.ID)
		}
	}
	return rest, nil
}

// releaseCleared lets in the links of the shapes that are no longer in doubt.
func (g trapGuard) releaseCleared(ctx context.Context) error { return g.release(ctx, barren.Take) }

// releaseLast also lets in enough links of each doubtful shape to decide it.
func (g trapGuard) releaseLast(ctx context.Context) error { return g.release(ctx, barren.TakeLast) }

func (g trapGuard) release(ctx context.Context, upTo barren.Verdict) error {
	for _, s := range g.job.Traps.Shapes {
		for _, lead := range []barren.Lead{barren.FromNew, barren.FromBarren} {
			if verdict := g.job.Traps.Judge(s, lead); s.Held[lead] > 0 && verdict <= upTo {
				if err := g.letIn(ctx, s, lead, verdict); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// letIn spreads a sample evenly over the held links, since those that were found together are alike.
func (g trapGuard) letIn(ctx context.Context, s *barren.Shape, lead barren.Lead, verdict barren.Verdict) error {
	if err := g.write(ctx); err != nil {
		return err
	}
	want, step := min(s.Held[lead], chunk), 1
	if verdict == barren.TakeLast {
		want = min(want, s.Trials(lead))
		step = s.Held[lead] / want
	}
	_, last := g.job.taskIDs()
	tasks, err := g.tasks.read(ctx, `(
		SELECT *, row_number() OVER (ORDER BY id DESC) - 1 AS n FROM tasks
		WHERE id BETWEEN $1 AND $2 AND state = 'refused' AND reason = 'barren' AND lead = $3 AND starts_with(detail, $4)) held
		WHERE n % $5 = 0 ORDER BY id LIMIT $6`, s.FirstHeld[lead], last, lead, pg.Clip(heldDetail(s)), step, want)
	if err != nil {
		return err
	}
	if s.Held[lead] -= len(tasks); len(tasks) == 0 {
		s.Held[lead] = 0
	}
	for _, t := range tasks {
		if verdict == barren.TakeLast {
			t.Lead = barren.Vouched
		}
		g.tasks.setState(t, outcome.Open, "", "")
		g.lanes.enqueue(t)
	}
	g.dirty = true
	return nil
}

// sumUp is for a job that is ending. One that had no room left to try a shape was stopped by its limit.
func (g trapGuard) sumUp() {
	j := &g.job
	if j.full() && j.StopReason == "" && j.Traps.Undecided() {
		j.StopReason = outcome.StopMaxPages
	}
	for _, s := range j.Traps.Refusing() {
		g.log.infof("%d links were not followed: %s%s", s.Refused(), heldDetail(s), s.Cause.Words())
	}
}
