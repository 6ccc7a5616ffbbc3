package schedule

import (
	"time"

	"github.com/trawl/trawl/shared/cadence"
	"github.com/trawl/trawl/shared/config"
)

// Timing says when a schedule runs: by Cron, by Every, or else once.
type Timing struct {
	Cron, Timezone string
	Every          time.Duration
	// At is the time of a single run. Without it the run is as soon as can be.
	At *time.Time
}

// timingOf keeps only what counts, since a config that says "once" may still hold a cron.
// Times are cut to what Postgres stores.
func timingOf(c *config.Schedule) (Timing, error) {
	switch {
	case c.Recurring() && c.Cron != "":
		return Timing{Cron: c.Cron, Timezone: c.Timezone}, nil
	case c.Recurring():
		return Timing{Every: c.Cadence().ShortestGap().Truncate(time.Microsecond)}, nil
	case c.At == "":
		return Timing{}, nil
	}
	at, err := time.Parse(time.RFC3339, c.At)
	return Timing{At: new(at.Truncate(time.Microsecond))}, err
}

// Recurring reports whether there is more than one run.
func (t Timing) Recurring() bool { return t.Cron != "" || t.Every > 0 }

// timeless reports whether the one run has no time, and so cannot be late.
func (t Timing) timeless() bool { return !t.Recurring() && t.At == nil }

func (t Timing) equal(o Timing) bool {
	sameAt := t.At == o.At || t.At != nil && o.At != nil && t.At.Equal(*o.At)
	return sameAt && t.Cron == o.Cron && t.Timezone == o.Timezone && t.Every == o.Every
}

// cadence is zero for a single run.
func (t Timing) cadence() (cadence.Cadence, error) {
	if !t.Recurring() {
		return cadence.Cadence{}, nil
	}
	return cadence.New(t.Cron, t.Timezone, t.Every)
}

// first returns the first run of a schedule that starts now.
func (t Timing) first(now time.Time) (time.Time, error) {
	switch {
	case t.At != nil:
		return *t.At, nil
	case t.timeless():
		return now, nil
	}
	rule, err := t.cadence()
	return rule.Next(now), err
}
