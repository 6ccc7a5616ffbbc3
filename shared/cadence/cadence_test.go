package cadence_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/robfig/cron/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/cadence"
)

func TestRuns(t *testing.T) {
	t.Parallel()
	// Each case is a starting time, and then the runs that follow it.
	for name, c := range map[string]struct{ cron, zone, times string }{
		"a step starts afresh each month":         {"0 0 */14 * *", "Asia/Jakarta", "2026-01-02T00:00+07 2026-01-15T00:00+07 2026-01-29T00:00+07 2026-02-01T00:00+07"},
		"Sunday is also 7":                        {"0 2 * * 7", "", "2026-01-01T00:00+00 2026-01-04T02:00+00"},
		"a range may end on Sunday":               {"0 2 * * FRI-7/2", "", "2026-01-01T00:00+00 2026-01-02T02:00+00 2026-01-04T02:00+00 2026-01-09T02:00+00"},
		"names":                                   {"0 2 * FEB mon", "", "2026-01-01T00:00+00 2026-02-02T02:00+00"},
		"a day or a weekday":                      {"0 0 1 * 1", "", "2026-01-25T00:00+00 2026-01-26T00:00+00 2026-02-01T00:00+00"},
		"both if one has a star":                  {"0 0 */2 * 1", "", "2026-01-01T00:00+00 2026-01-05T00:00+00 2026-01-19T00:00+00"},
		"leap days":                               {"0 0 29 2 *", "Europe/Paris", "2096-01-01T00:00+01 2096-02-29T00:00+01 2104-02-29T00:00+01"},
		"a leap year's last day":                  {"0 12 * * *", "America/New_York", "2040-12-30T12:00-05 2040-12-31T12:00-05 2041-01-01T12:00-05"},
		"a skipped time runs as the clocks jump":  {"30 2 * * *", "America/New_York", "2026-03-07T02:30-05 2026-03-08T03:00-04 2026-03-09T02:30-04"},
		"a skipped time merges with the next":     {"0 2,3 * * *", "America/New_York", "2026-03-08T00:00-05 2026-03-08T03:00-04 2026-03-09T02:00-04"},
		"a skipped midnight":                      {"0 0 * * *", "America/Santiago", "2026-09-05T00:00-04 2026-09-06T01:00-03 2026-09-07T00:00-03"},
		"a repeated time runs once":               {"30 1 * * *", "America/New_York", "2026-10-31T01:30-04 2026-11-01T01:30-04 2026-11-02T01:30-05"},
		"and not from within the repeated hour":   {"30 1 * * *", "America/New_York", "2026-11-01T01:10-05 2026-11-02T01:30-05"},
		"every hour keeps its pace going back":    {"*/30 * * * *", "America/New_York", "2026-11-01T01:00-04 2026-11-01T01:30-04 2026-11-01T01:00-05 2026-11-01T01:30-05"},
		"every hour keeps its pace going forward": {"15 * * * *", "America/New_York", "2026-03-08T01:15-05 2026-03-08T03:15-04"},
	} {
		rule, err := cadence.New(c.cron, c.zone, 0)
		require.NoError(t, err, name)
		var before time.Time
		for i, text := range strings.Fields(c.times) {
			want, err := time.Parse("2006-01-02T15:04-07", text)
			require.NoError(t, err)
			if i > 0 {
				assert.Equal(t, want.UTC(), rule.Next(before), name)
			}
			before = want
		}
	}
}

func TestWhatCannotRunIsRefused(t *testing.T) {
	t.Parallel()
	for expression, want := range map[string]string{
		"": "either", "@daily": "five fields", "0 0 0 * * *": "five fields", "60 * * * *": "minute must be from 0 to 59",
		"0 0 0 * *": "day must be", "*/0 * * * *": "step", "*/90 * * * *": `use "every"`, "0 22-2 * * *": "backwards",
		"0, * * * *": "minute must be", "0 0 30 2 *": "never fire", "0 0 31 4,6 *": "never fire",
		"0 0 * * 5-8": "weekday must be from 0 to 7", "0 0 ? * *": "day must be", "TZ=UTC * * * *": "minute must be",
		"0 0 * * sunmon": "weekday must be", "0 0 * * 0mon": "weekday must be",
	} {
		_, err := cadence.New(expression, "", 0)
		assert.ErrorContains(t, err, want, expression)
	}
	for _, zone := range []string{"Mars/Olympus", "Local"} {
		_, err := cadence.New("* * * * *", zone, 0)
		assert.ErrorContains(t, err, "no time zone")
	}
	_, err := cadence.New("", "", -time.Hour)
	assert.ErrorContains(t, err, "a second or more")
}

func TestShortestGap(t *testing.T) {
	t.Parallel()
	for expression, want := range map[string]time.Duration{
		"*/30 * * * *": 30 * time.Minute, "*/14 * * * *": 4 * time.Minute, "0 1,23 * * *": 2 * time.Hour,
		"0 2 * * 1": 7 * 24 * time.Hour, "0 0 1 * *": 28 * 24 * time.Hour, "0 0 */14 * *": 24 * time.Hour,
	} {
		rule, err := cadence.New(expression, "Europe/Berlin", 0)
		require.NoError(t, err)
		assert.Equal(t, want, rule.ShortestGap(), expression)
	}
}

func TestADailyRunComesOnceEachDayInAnyZone(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		zone := rapid.SampledFrom([]string{"America/New_York", "Europe/London", "Australia/Lord_Howe", "America/Santiago", "Africa/Casablanca"}).Draw(t, "zone")
		rule, err := cadence.New(fmt.Sprintf("%d %d * * *", rapid.IntRange(0, 59).Draw(t, "minute"), rapid.IntRange(0, 23).Draw(t, "hour")), zone, 0)
		require.NoError(t, err)
		run := rule.Next(time.Date(rapid.IntRange(2026, 2060).Draw(t, "year"), 1, 1, 0, 0, 0, 0, time.UTC))
		for range 370 {
			next := rule.Next(run)
			require.InDelta(t, 24, next.Sub(run).Hours(), 1, "after %v", run)
			run = next
		}
	})
}

func TestInUTCItAgreesWithAnotherCron(t *testing.T) {
	t.Parallel()
	field := func(t *rapid.T, low, high int) string {
		a := rapid.IntRange(low, high).Draw(t, "a")
		b, step := rapid.IntRange(a, high).Draw(t, "b"), rapid.IntRange(1, 5).Draw(t, "step")
		return rapid.SampledFrom([]string{"*", fmt.Sprint(a), fmt.Sprintf("%d,%d", a, b), fmt.Sprintf("%d-%d/%d", a, b, step)}).Draw(t, "field")
	}
	rapid.Check(t, func(t *rapid.T) {
		expression := strings.Join([]string{field(t, 0, 59), field(t, 0, 23), field(t, 1, 28), field(t, 1, 12), field(t, 0, 6)}, " ")
		ours, err := cadence.New(expression, "", 0)
		require.NoError(t, err)
		theirs, err := cron.ParseStandard(expression)
		require.NoError(t, err)
		after := time.Unix(rapid.Int64Range(1.7e9, 2.5e9).Draw(t, "after"), 0).UTC()
		next := ours.Next(after)
		require.Equal(t, theirs.Next(after), next)
		require.GreaterOrEqual(t, ours.Next(next).Sub(next), ours.ShortestGap())
	})
}
