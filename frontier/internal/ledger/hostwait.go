package ledger

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	// noticeable is the shortest wait for a host that a job tells of.
	noticeable = 3 * time.Second
	// rivalCheck is how often a job that another's rate holds back looks whether that one is still at work.
	rivalCheck = 3 * time.Second
	// turnsChecked bounds the lanes that one visit looks at.
	turnsChecked = 32
)

// nextTurn is when one of a job's lanes is due or, if it has a URL, when that one's next attempt is.
type nextTurn struct {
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
func (c *change) explainIdleness(ctx context.Context) (again time.Time, err error) {
	j := &c.job
	if j.LeasedTasks > 0 || j.OpenTasks == 0 || c.room() <= 0 || j.Outage.Suspected() {
		return time.Time{}, nil
	}
	turns, err := collect(ctx, c.tx, pgx.RowToStructByPos[nextTurn], `
		SELECT host, browser, url, due_at, crawl_delay, coalesce((SELECT cause FROM rest_of($1, host)), '') FROM (
			SELECT l.* FROM unnest('{f,t}'::boolean[]) AS fleet, LATERAL (
				SELECT host, browser, '' AS url, due_at, crawl_delay FROM lanes
				WHERE job = $1 AND browser = fleet AND due_at IS NOT NULL ORDER BY due_at LIMIT $2) l
			UNION ALL
			SELECT t.host, false, t.url, d.due_at, '0' FROM (SELECT * FROM delays WHERE job = $1 AND due_at < $3 ORDER BY due_at LIMIT 1) d,
				LATERAL (SELECT host, url FROM tasks WHERE id = d.task LIMIT 1) t) turns`, j.Num, turnsChecked, whenPaid)
	soon := c.now().Add(noticeable)
	if err != nil || !slices.ContainsFunc(turns, func(t nextTurn) bool { return t.At.After(soon) }) {
		return time.Time{}, err
	}
	rivals, err := readRivals(ctx, c.tx, c.plan, column(turns, func(t nextTurn) string { return t.Host }))
	if err != nil {
		return time.Time{}, err
	}
	for i, t := range turns {
		if t.URL != "" || t.Rest != "" || !t.At.After(soon) {
			continue
		}
		if len(rivals[t.Host]) > 0 {
			again = c.now().Add(rivalCheck)
		}
		pace := c.plan.standing(rivals[t.Host], t.CrawlDelay).Pace()
		if t.At.After(soon.Add(pace)) {
			turns[i].At = c.now().Add(max(pace, time.Second))
			c.statements.Queue(`UPDATE lanes SET ready_at = $4, pace = $5 WHERE host = $2 AND job = $1 AND browser = $3`,
				j.Num, t.Host, t.Browser, turns[i].At, pace)
		}
	}
	if first := slices.MinFunc(turns, func(a, b nextTurn) int { return a.At.Compare(b.At) }); first.At.After(soon) {
		c.showWait(first.explain(c.plan.limits().Interval, rivals[first.Host]))
	}
	return again, nil
}

// explain names the wait for a turn, in a job whose own requests are interval apart.
func (t nextTurn) explain(interval time.Duration, rivals rivals) (Wait, string) {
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
