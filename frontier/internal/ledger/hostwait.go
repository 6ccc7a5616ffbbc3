package ledger

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
)

const (
	// noticeable is the shortest wait for a host that a job tells of.
	noticeable = 3 * time.Second
	// rivalCheck is how often a job that another's rate holds back looks whether that one is still at work.
	rivalCheck = 3 * time.Second
	// lanesChecked bounds the lanes that one visit looks at.
	lanesChecked = 32
)

// nextRequest is when one of a job's lanes is due or, if it has a URL, when that one's next attempt is.
type nextRequest struct {
	laneKey
	URL        string
	At         time.Time
	CrawlDelay time.Duration
	// Rest is the cause of the host's rest, if it has one.
	Rest string
}

// explainIdleness says what a job with nothing leased is waiting for. A lane that was put off for
// a cause which has since gone is brought forward, which is safe because workers take permits anyway.
// It returns when to look again, or zero.
func (f *forecaster) explainIdleness(ctx context.Context) (again time.Time, err error) {
	j := &f.job
	if j.LeasedTasks > 0 || j.OpenTasks == 0 || f.quota.room() <= 0 || j.Outage.Suspected() {
		return time.Time{}, nil
	}
	next, err := pg.Collect(ctx, f.tx, pgx.RowToStructByPos[nextRequest], `
		SELECT host, browser, url, due_at, crawl_delay, coalesce((SELECT cause FROM rest_of($1, host)), '') FROM (
			SELECT l.* FROM unnest('{f,t}'::boolean[]) AS fleet, LATERAL (
				SELECT host, browser, '' AS url, due_at, crawl_delay FROM lanes
				WHERE job = $1 AND browser = fleet AND due_at IS NOT NULL ORDER BY due_at LIMIT $2) l
			UNION ALL
			SELECT t.host, false, t.url, d.due_at, '0' FROM (SELECT * FROM delays WHERE job = $1 AND due_at < $3 ORDER BY due_at LIMIT 1) d,
				LATERAL (SELECT host, url FROM tasks WHERE id = d.task LIMIT 1) t) due`, j.Num, lanesChecked, whenPaid)
	soon := f.now().Add(noticeable)
	if err != nil || !slices.ContainsFunc(next, func(t nextRequest) bool { return t.At.After(soon) }) {
		return time.Time{}, err
	}
	rivals, err := readRivals(ctx, f.tx, f.plan, pg.Column(next, func(t nextRequest) string { return t.Host }))
	if err != nil {
		return time.Time{}, err
	}
	for i, t := range next {
		if t.URL != "" || t.Rest != "" || !t.At.After(soon) {
			continue
		}
		if len(rivals[t.Host]) > 0 {
			again = f.now().Add(rivalCheck)
		}
		pace := f.plan.standing(rivals[t.Host], t.CrawlDelay).Pace()
		if t.At.After(soon.Add(pace)) {
			next[i].At = f.now().Add(max(pace, time.Second))
			f.statements.Queue(`UPDATE lanes SET ready_at = $4, pace = $5 WHERE host = $2 AND job = $1 AND browser = $3`,
				j.Num, t.Host, t.Browser, next[i].At, pace)
		}
	}
	if first := slices.MinFunc(next, func(a, b nextRequest) int { return a.At.Compare(b.At) }); first.At.After(soon) {
		f.showWait(first.explain(f.plan.limits().Interval, rivals[first.Host]))
	}
	return again, nil
}

// explain names the wait for a request, in a job whose own requests are interval apart.
func (t nextRequest) explain(interval time.Duration, rivals rivals) (Wait, string) {
	host := fmt.Sprintf("%s until %s: ", t.Host, clock(t.At))
	switch {
	case t.Rest != "":
		return aRest, host + t.Rest
	case t.URL != "":
		return aRetry, fmt.Sprintf("the next attempt at %s, at %s", t.URL, clock(t.At))
	case slices.ContainsFunc(rivals, func(r rival) bool { return r.limits.Interval > max(interval, t.CrawlDelay) }):
		return itsRate, host + "another job at work there has a lower rate"
	case t.CrawlDelay > interval:
		return itsRate, host + fmt.Sprintf("its robots.txt has a Crawl-delay of %s", t.CrawlDelay)
	}
	return itsRate, host + fmt.Sprintf("the job's rate is one request in %s", interval.Round(time.Millisecond))
}
