package config

import (
	"slices"
	"time"

	"github.com/trawl/trawl/shared/cadence"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/jsonvalue"
)

// Schedule says when a website or a seed job runs.
type Schedule struct {
	// Type is ScheduleOnce or ScheduleRecurring; the default is the second if Cron or Every is set.
	Type string `json:"type,omitempty" oneof:"once recurring"`
	// A recurring schedule has Cron, read in Timezone, or Every.
	Cron     string `json:"cron,omitempty"`
	Timezone string `json:"timezone,omitempty"`
	Every    Span   `json:"every,omitempty" range:"1 315360000"`
	// At is the RFC 3339 time of a schedule that runs once.
	At      string `json:"at,omitempty"`
	Enabled *bool  `json:"enabled,omitempty"`

	// unitless is set if Every was written as a bare number, below leastBareSeconds.
	unitless bool
}

// The types of Schedule.
const (
	ScheduleOnce      = "once"
	ScheduleRecurring = "recurring"
)

// Span is a length of time in seconds. A config may also write it like "90m", "12h" or "14d".
type Span Seconds

// leastBareSeconds is the least interval that needs no unit. Whoever writes 24 or 90 means hours or minutes.
const leastBareSeconds = 300

// expand changes nothing, and notes how "every" was written.
func (s *Schedule) expand(value any, _ string, _ *fault.List) any {
	object, _ := value.(map[string]any)
	seconds, err := jsonvalue.Float(object["every"])
	s.unitless = err == nil && seconds >= 1 && seconds < leastBareSeconds
	return value
}

// MissingUnit returns the fault of an interval whose unit cannot be guessed. Parsing lets it pass as
// seconds, so that a config which is already stored goes on running.
func (s *Schedule) MissingUnit() (faults fault.List) {
	if s != nil && s.unitless {
		faults.Add("every", "%[1]v has no unit, and would be seconds; write %[1]vh for hours, %[1]vm for minutes, %[1]vd for days or %[1]vs for seconds", float64(s.Every))
	}
	return faults
}

// MissingUnits is MissingUnit for each of w's schedules, but for those that stored, if any, has too.
func (w *Workflow) MissingUnits(stored *Workflow) (faults fault.List) {
	faults = w.missingUnits()
	if stored == nil {
		return faults
	}
	old := stored.missingUnits()
	return slices.DeleteFunc(faults, func(f fault.Fault) bool { return slices.Contains(old, f) })
}

func (w *Workflow) missingUnits() (faults fault.List) {
	faults.Nest("schedule", w.Schedule.MissingUnit())
	if w.Discovery != nil {
		faults.Nest("discovery.site_schedule", w.Discovery.SiteSchedule.MissingUnit())
	}
	return faults
}

// Recurring reports whether s runs more than once. A nil schedule does not.
func (s *Schedule) Recurring() bool {
	return s != nil && (s.Type == ScheduleRecurring || s.Type == "" && (s.Cron != "" || s.Every != 0))
}

// IsEnabled reports whether there is a schedule, and it is not switched off.
func (s *Schedule) IsEnabled() bool {
	return s != nil && (s.Enabled == nil || *s.Enabled)
}

// Cadence returns the times of a valid, recurring schedule, and otherwise the zero Cadence.
func (s *Schedule) Cadence() cadence.Cadence {
	if !s.Recurring() {
		return cadence.Cadence{}
	}
	c, _ := cadence.New(s.Cron, s.Timezone, Seconds(s.Every).Duration()) // validate has reported any error
	return c
}

func (s *Schedule) validate(faults *fault.List) {
	checkTags(s, faults)
	s.validateKeys(faults)
}

func (s *Schedule) validateKeys(faults *fault.List) {
	// Each key is tried alone, so that its fault has its own path. A schedule that runs once may
	// keep a cron and a time zone, as a form with both kinds on it would send them.
	if s.Cron != "" {
		_, err := cadence.New(s.Cron, "", 0)
		report(faults, "cron", err)
	}
	if s.Timezone != "" {
		_, err := cadence.New("0 12 * * *", s.Timezone, 0)
		report(faults, "timezone", err)
	}
	if _, err := time.Parse(time.RFC3339, s.At); s.At != "" && err != nil {
		faults.Add("at", "must be a time with its offset, like 2026-01-31T09:00:00+07:00, not %.40q", s.At)
	}
	switch {
	case !s.Recurring():
		if s.Type == ScheduleOnce && s.Every != 0 {
			faults.Add("every", "is for the type %q; this schedule runs once", ScheduleRecurring)
		}
	case s.At != "":
		faults.Add("at", "is for the type %q; a recurring schedule has cron or every", ScheduleOnce)
	case s.Cron == "" && s.Every == 0:
		faults.Add("cron", `a recurring schedule needs cron, like "0 2 * * 1", or every, like "14d"`)
	case s.Cron != "" && s.Every != 0:
		faults.Add("every", "a schedule has cron or every, not both")
	case s.Every != 0 && s.Timezone != "":
		faults.Add("timezone", "is for cron; every counts the same in any time zone")
	}
}
