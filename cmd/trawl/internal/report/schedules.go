package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/shared/apijson"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// Schedules returns a table with a row for each schedule.
func Schedules(schedules []*trawlv1.Schedule) []string {
	return table(schedules, func(s *trawlv1.Schedule) []string {
		return []string{
			shortID(s.GetId()), scheduleStatus(s), when(s), cmp.Or(localTime(s.GetNextRunAt()), "-"),
			terminal.Excerpt(strings.TrimSpace(s.GetWebsiteName()+" "+s.GetSeedUrl()), 80),
		}
	}, "SCHEDULE", "STATUS", "WHEN", "NEXT RUN", "RUNS")
}

// Schedule returns a schedule with its next runs, and what came of its last ticks.
func Schedule(s *trawlv1.Schedule) []string {
	lines := facts([][]string{
		{"Schedule", s.GetId()},
		{"Status", scheduleStatus(s)},
		{"Website", s.GetWebsiteName()},
		{"Seed", s.GetSeedUrl()},
		{"When", when(s)},
	})
	var next []string
	for _, run := range s.GetNextRuns() {
		next = append(next, localTime(run))
	}
	var ticks [][]string
	for _, tick := range s.GetRecentTicks() {
		result := "job " + shortID(tick.GetJobId())
		if tick.GetSkipReason() != "" {
			result = "skipped: " + cmp.Or(tick.GetDetail(), tick.GetSkipReason())
		}
		ticks = append(ticks, []string{localTime(tick.GetDueAt()), result})
	}
	return append(append(lines, section("Next runs, in local time:", next)...), section("Last ticks:", terminal.Table(ticks))...)
}

// ScheduleState says in a line whether a schedule will run.
func ScheduleState(s *trawlv1.Schedule) string {
	line := "Schedule " + s.GetId() + " is " + scheduleStatus(s)
	if s.GetNextRunAt() != nil {
		line += ", and next runs at " + localTime(s.GetNextRunAt())
	}
	return line + "."
}

// WebsiteRuns says whether and when a new website will run, given its schedules. target holds the
// flags, each after a space, by which another command reaches it.
func WebsiteRuns(w *trawlv1.Website, schedules []*trawlv1.Schedule, target string) []string {
	for _, s := range schedules {
		if ticks := s.GetRecentTicks(); s.GetNextRunAt() == nil && len(ticks) > 0 && ticks[0].GetJobId() != "" {
			return []string{"Its schedule is to run once, and has started the job " + shortID(ticks[0].GetJobId()) + "."}
		}
		if s.GetNextRunAt() != nil {
			return []string{"Its schedule is " + when(s) + ", and it first runs at " + localTime(s.GetNextRunAt()) + "."}
		}
	}
	return []string{"It has no schedule that will run. To run it now:", "  trawl websites trigger " + shortID(w.GetId()) + target}
}

func scheduleStatus(s *trawlv1.Schedule) string {
	if s.GetWebsitePaused() && s.GetStatus() == trawlv1.ScheduleStatus_SCHEDULE_STATUS_ACTIVE {
		return "paused with its website"
	}
	return apijson.Word(s.GetStatus())
}

func when(s *trawlv1.Schedule) string {
	const day = 24 * time.Hour
	switch every := time.Duration(s.GetEverySeconds() * float64(time.Second)); {
	case s.GetCron() != "":
		return s.GetCron() + " (" + cmp.Or(s.GetTimezone(), "UTC") + ")"
	case every == 0:
		return strings.TrimSpace("once " + localTime(s.GetAt()))
	case every%day == 0:
		return fmt.Sprintf("every %dd", every/day)
	default:
		return "every " + strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(every.String())
	}
}
