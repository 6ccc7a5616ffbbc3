package cadence

import (
	"fmt"
	"strings"
	"time"

	robfig "github.com/robfig/cron/v3"
)

const day = 24 * time.Hour

// cron is a parsed expression. It deals in what a clock shows, and knows of no time zone.
type cron struct {
	minutes, hours, days, months, weekdays set
	// eitherDay is cron's rule that, when neither day field starts with *, one match is enough.
	eitherDay bool
}

func parseCron(expression string) (*cron, error) {
	texts := strings.Fields(expression)
	if len(texts) != 5 {
		return nil, fmt.Errorf(`%.60q is no cron expression; give five fields (minute hour day month weekday), like "0 2 * * 1"`, expression)
	}
	c := &cron{eitherDay: texts[2][0] != '*' && texts[4][0] != '*'}
	for i, f := range []field{
		{&c.minutes, "minute", 0, 59, robfig.Minute},
		{&c.hours, "hour", 0, 23, robfig.Hour},
		{&c.days, "day", 1, 31, robfig.Dom},
		{&c.months, "month", 1, 12, robfig.Month},
		{&c.weekdays, "weekday", 0, 7, robfig.Hour},
	} {
		if err := f.parse(texts[i]); err != nil {
			return nil, fmt.Errorf("%.60q is no cron expression: %w", expression, err)
		}
	}
	c.weekdays |= c.weekdays >> 7 // Sunday is both 0 and 7
	if c.daysApart() == 0 {
		return nil, fmt.Errorf("%.60q would never fire, since none of its months has such a day", expression)
	}
	return c, nil
}

func (c *cron) hourly() bool { return c.hours == 1<<24-1 }

func (c *cron) firesOn(t time.Time) bool {
	date, weekday := c.days.has(t.Day()), c.weekdays.has(int(t.Weekday()))
	return c.months.has(int(t.Month())) && (date && weekday || c.eitherDay && (date || weekday))
}

// next is not robfig's, which gives up after five years: leap days can be eight apart.
func (c *cron) next(after time.Time) time.Time {
	for t := after.Truncate(time.Minute).Add(time.Minute); ; {
		switch {
		case !c.firesOn(t):
			t = t.Truncate(day).Add(day)
		case !c.hours.has(t.Hour()):
			t = t.Truncate(time.Hour).Add(time.Hour)
		case !c.minutes.has(t.Minute()):
			t = t.Add(time.Minute)
		default:
			return t
		}
	}
}

// daysApart returns the least time between two days on which c fires, or 0 if there are none.
func (c *cron) daysApart() (least time.Duration) {
	var last time.Time
	// Dates and weekdays repeat every 28 years, so two such cycles hold every pair.
	for t := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC); t.Year() < 2056 && least != day; t = t.Add(day) {
		if !c.firesOn(t) {
			continue
		}
		if gap := t.Sub(last); !last.IsZero() && (least == 0 || gap < least) {
			least = gap
		}
		last = t
	}
	return least
}

func (c *cron) shortestGap() time.Duration {
	var times []time.Duration
	for minute := range 24 * 60 {
		if c.hours.has(minute/60) && c.minutes.has(minute%60) {
			times = append(times, time.Duration(minute)*time.Minute)
		}
	}
	gap := c.daysApart() + times[0] - times[len(times)-1]
	for i := 1; i < len(times); i++ {
		gap = min(gap, times[i]-times[i-1])
	}
	return gap
}
