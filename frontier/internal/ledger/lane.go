package ledger

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pace"
)

// laneKey tells a job's lanes apart.
type laneKey struct {
	Host    string
	Browser bool
}

// lane is a row of the lanes table, which describes each column.
type lane struct {
	laneKey
	Waiting    int
	Leased     int
	LowWater   int
	ReadyAt    time.Time
	Pace       time.Duration
	Latency    time.Duration
	CrawlDelay time.Duration
}

const laneColumns = `host, browser, waiting, leased, low_water, ready_at, pace, latency, crawl_delay`

// newLane assumes a slow host, so that little is leased until it has shown otherwise.
func newLane(key laneKey, now time.Time) *lane {
	return &lane{laneKey: key, LowWater: 1, ReadyAt: now, Latency: time.Second}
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
	// left is set if a task has moved to another lane. A job's lanes are found through its tasks
	// when it ends, so one that is left empty is deleted at once.
	left bool
}

func (c *change) lane(key laneKey) *laneChange {
	if c.lanes[key] == nil {
		c.lanes[key] = &laneChange{}
	}
	return c.lanes[key]
}

func (c *change) laneOf(t *task) *laneChange {
	return c.lane(laneKey{t.laneHost(), c.plan.forFleet(t)})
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

// stageArrivals adds to the lanes that have only gained waiting tasks, which needs no reading of them.
// It goes by the order of their index, since a list's chunk may touch thousands.
func (c *change) stageArrivals() {
	var keys []laneKey
	for key, change := range c.lanes {
		if change.waiting > 0 && *change == (laneChange{waiting: change.waiting}) {
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		return
	}
	slices.SortFunc(keys, func(a, b laneKey) int { return strings.Compare(a.Host, b.Host) })
	fresh := newLane(laneKey{}, c.now())
	c.statements.Queue(`
		INSERT INTO lanes (job, `+laneColumns+`)
		SELECT $1, unnest($2::text[]), unnest($3::boolean[]), unnest($4::integer[]), 0, $5, $6, '0', $7, '0'
		ON CONFLICT (host, job, browser) DO UPDATE SET waiting = lanes.waiting + excluded.waiting`,
		c.job.Num,
		column(keys, func(k laneKey) string { return k.Host }),
		column(keys, func(k laneKey) bool { return k.Browser }),
		column(keys, func(k laneKey) int { return c.lanes[k].waiting }),
		fresh.LowWater, fresh.ReadyAt, fresh.Latency)
	for _, key := range keys {
		delete(c.lanes, key)
	}
}

func (c *change) stageLanes(ctx context.Context) error {
	if c.stageArrivals(); len(c.lanes) == 0 {
		return nil
	}
	keys := slices.Collect(maps.Keys(c.lanes))
	lanes, err := collect(ctx, c.tx, pgx.RowToAddrOfStructByPos[lane], `
		SELECT `+laneColumns+` FROM unnest($2::text[], $3::boolean[]) AS wanted (name, fleet),
			LATERAL (SELECT * FROM lanes WHERE host = name AND job = $1 AND browser = fleet LIMIT 1) l`,
		c.job.Num, column(keys, func(k laneKey) string { return k.Host }), column(keys, func(k laneKey) bool { return k.Browser }))
	if err != nil {
		return err
	}
	var empty []laneKey
	burst := c.plan.limits().Burst
	for _, l := range lanes {
		l.apply(c.lanes[l.laneKey], c.now(), burst)
		if c.lanes[l.laneKey].left && l.Waiting+l.Leased == 0 {
			empty = append(empty, l.laneKey)
		}
		delete(c.lanes, l.laneKey)
	}
	for key, change := range c.lanes {
		// News of a host is also for lanes in which the job has no task, and which it does not need.
		if change.waiting > 0 || change.leased > 0 {
			l := newLane(key, c.now())
			l.apply(change, c.now(), burst)
			lanes = append(lanes, l)
		}
	}
	clear(c.lanes)
	c.statements.Queue(`
		INSERT INTO lanes (job, `+laneColumns+`)
		SELECT $1, * FROM unnest($2::text[], $3::boolean[], $4::integer[], $5::integer[], $6::integer[],
			$7::timestamptz[], $8::interval[], $9::interval[], $10::interval[])
		ON CONFLICT (host, job, browser) DO UPDATE SET
			waiting = excluded.waiting, leased = excluded.leased, low_water = excluded.low_water, ready_at = excluded.ready_at,
			pace = excluded.pace, latency = excluded.latency, crawl_delay = excluded.crawl_delay`,
		c.job.Num,
		column(lanes, func(l *lane) string { return l.Host }),
		column(lanes, func(l *lane) bool { return l.Browser }),
		column(lanes, func(l *lane) int { return l.Waiting }),
		column(lanes, func(l *lane) int { return l.Leased }),
		column(lanes, func(l *lane) int { return l.LowWater }),
		column(lanes, func(l *lane) time.Time { return l.ReadyAt }),
		column(lanes, func(l *lane) time.Duration { return l.Pace }),
		column(lanes, func(l *lane) time.Duration { return l.Latency }),
		column(lanes, func(l *lane) time.Duration { return l.CrawlDelay }))
	for _, key := range empty {
		c.statements.Queue(`DELETE FROM lanes WHERE host = $2 AND job = $1 AND browser = $3`, c.job.Num, key.Host, key.Browser)
	}
	return nil
}
