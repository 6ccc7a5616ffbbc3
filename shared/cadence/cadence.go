// Package cadence says when something recurs: by a cron expression in a time zone, or at a fixed
// interval.
//
// When the clocks change, a run at a time of day is neither missed nor doubled: one whose time is
// skipped comes as the clocks go forward, and one whose time is repeated comes the first time only.
// An expression that covers every hour keeps its pace through both.
package cadence

import (
	"errors"
	"fmt"
	"time"
	_ "time/tzdata" // a container may have no zone files
)

// Cadence is a rule for when to run. The zero value never runs.
type Cadence struct {
	every time.Duration
	cron  *cron
	zone  *time.Location
}

// New returns the cadence of a five-field cron expression read in timezone (UTC if empty), or else
// that of an interval. It refuses an expression that would never fire.
func New(expression, timezone string, every time.Duration) (Cadence, error) {
	zone, err := time.LoadLocation(timezone)
	if err != nil || zone == time.Local { // which differs from one server to the next
		return Cadence{}, fmt.Errorf("%.60q is no time zone; give a name like Asia/Jakarta or UTC", timezone)
	}
	switch {
	case (expression == "") == (every == 0):
		return Cadence{}, errors.New("give either cron or every")
	case expression != "":
		parsed, err := parseCron(expression)
		return Cadence{cron: parsed, zone: zone}, err
	case every < time.Second:
		return Cadence{}, fmt.Errorf("must be a second or more, not %v", every)
	}
	return Cadence{every: every}, nil
}

// Next returns the first run that is later than after, in UTC. An interval counts from after.
// The zero Cadence returns the zero time.
func (c Cadence) Next(after time.Time) time.Time {
	switch {
	case c.cron != nil:
		return c.nextByCron(after.In(c.zone))
	case c.every > 0:
		return after.Add(c.every).UTC()
	}
	return time.Time{}
}

// Latest returns the last run that is not later than now, counting on from a run that is not either.
func (c Cadence) Latest(run, now time.Time) time.Time {
	if c.every > 0 {
		return run.Add(now.Sub(run).Truncate(c.every))
	}
	for next := c.Next(run); !next.IsZero() && !next.After(now); next = c.Next(next) {
		run = next
	}
	return run
}

// ShortestGap returns the least time between two runs, changes of the clocks apart.
func (c Cadence) ShortestGap() time.Duration {
	if c.cron != nil {
		return c.cron.shortestGap()
	}
	return c.every
}

// nextByCron walks through the zone's periods, in each of which the offset is constant.
func (c Cadence) nextByCron(t time.Time) time.Time {
	passed := wallClock(t)
	if start, _ := t.ZoneBounds(); !c.cron.hourly() && !start.IsZero() {
		if before := wallClock(start.Add(-1)); before.After(passed) {
			passed = before // the clocks have gone back, and have not yet caught up
		}
	}
	for {
		run := t.Add(max(c.cron.next(passed).Sub(wallClock(t)), 0))
		_, end := t.ZoneBounds()
		if !end.IsZero() && !end.After(t) {
			end = t.Add(day) // ZoneBounds ends a leap year a day early
		}
		if end.IsZero() || run.Before(end) {
			return run.UTC()
		}
		if t = end; c.cron.hourly() {
			passed = wallClock(t).Add(-1)
		}
	}
}

// wallClock returns what a clock in t's zone shows, as if that were UTC.
func wallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}
