package ledger

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pace"
)

// lane is a row of the lanes table, which describes each column.
type lane struct {
	Host       string
	Waiting    int
	Leased     int
	LowWater   int
	ReadyAt    time.Time
	Pace       time.Duration
	Latency    time.Duration
	CrawlDelay time.Duration
}

const laneColumns = `host, waiting, leased, low_water, ready_at, pace, latency, crawl_delay`

// newLane assumes a slow host, so that little is leased until it has shown otherwise.
func newLane(host string, now time.Time) *lane {
	return &lane{Host: host, LowWater: 1, ReadyAt: now, Latency: time.Second}
}

// laneChange is what a transaction does to a lane.
type laneChange struct {
	waiting, leased int
	// turn is set when the lane has just been leased from.
	turn *pace.Turn
	// spent is the requests to charge to the lane's allowance. A task is charged one when it is
	// leased; its commit makes up the difference.
	spent      int
	notBefore  time.Time
	latency    time.Duration
	crawlDelay time.Duration
	// left is set if a task has moved to another host. A job's lanes are found through its tasks
	// when it ends, so one that is left empty is deleted at once.
	left bool
}

func (c *change) lane(host string) *laneChange {
	if c.lanes[host] == nil {
		c.lanes[host] = &laneChange{}
	}
	return c.lanes[host]
}

func (l *lane) apply(change *laneChange, now time.Time, burst int) {
	l.Waiting += change.waiting
	l.Leased += change.leased
	l.CrawlDelay = max(l.CrawlDelay, change.crawlDelay)
	if change.latency > 0 {
		l.Latency = (l.Latency + 3*change.latency) / 4
	}
	if turn := change.turn; turn != nil {
		l.LowWater, l.Pace = turn.LowWater, turn.Pace
		// Allowance that went unused is lost, apart from the burst.
		l.ReadyAt = later(l.ReadyAt, now.Add(-time.Duration(burst-1)*l.Pace))
	}
	l.ReadyAt = later(l.ReadyAt.Add(time.Duration(change.spent)*l.Pace), change.notBefore)
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func (c *change) stageLanes(ctx context.Context) error {
	if len(c.lanes) == 0 {
		return nil
	}
	lanes, err := collect(ctx, c.tx, pgx.RowToAddrOfStructByPos[lane], `
		SELECT `+laneColumns+` FROM unnest($2::text[]) AS wanted,
			LATERAL (SELECT * FROM lanes WHERE host = wanted AND job = $1 LIMIT 1) l`,
		c.job.Num, slices.Collect(maps.Keys(c.lanes)))
	if err != nil {
		return err
	}
	var empty []string
	burst := c.plan.limits().Burst
	for _, l := range lanes {
		l.apply(c.lanes[l.Host], c.now(), burst)
		if c.lanes[l.Host].left && l.Waiting+l.Leased == 0 {
			empty = append(empty, l.Host)
		}
		delete(c.lanes, l.Host)
	}
	for host, change := range c.lanes {
		// A redirect brings news of hosts on which the job has no task, and so needs no lane.
		if change.waiting > 0 {
			l := newLane(host, c.now())
			l.apply(change, c.now(), burst)
			lanes = append(lanes, l)
		}
	}
	clear(c.lanes)
	c.statements.Queue(`
		INSERT INTO lanes (job, `+laneColumns+`)
		SELECT $1, * FROM unnest($2::text[], $3::integer[], $4::integer[], $5::integer[],
			$6::timestamptz[], $7::interval[], $8::interval[], $9::interval[])
		ON CONFLICT (host, job) DO UPDATE SET
			waiting = excluded.waiting, leased = excluded.leased, low_water = excluded.low_water, ready_at = excluded.ready_at,
			pace = excluded.pace, latency = excluded.latency, crawl_delay = excluded.crawl_delay`,
		c.job.Num,
		column(lanes, func(l *lane) string { return l.Host }),
		column(lanes, func(l *lane) int { return l.Waiting }),
		column(lanes, func(l *lane) int { return l.Leased }),
		column(lanes, func(l *lane) int { return l.LowWater }),
		column(lanes, func(l *lane) time.Time { return l.ReadyAt }),
		column(lanes, func(l *lane) time.Duration { return l.Pace }),
		column(lanes, func(l *lane) time.Duration { return l.Latency }),
		column(lanes, func(l *lane) time.Duration { return l.CrawlDelay }))
	if len(empty) > 0 {
		c.statements.Queue(`DELETE FROM lanes WHERE host = ANY($2) AND job = $1`, c.job.Num, empty)
	}
	return nil
}
