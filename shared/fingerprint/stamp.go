package fingerprint

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	// A stamp may lag behind its fetch, as a cached page's does, or lead it, as a fast clock's does.
	// More of either would miss a time that was moved by a few minutes.
	maxLag, maxLabelledLag, maxLead = 5 * time.Minute, 20 * time.Minute, 3 * time.Minute

	weekday = `(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|mo|di|mi|do|fr|sa|so|` +
		`(?:maan|dins|woens|donder|vrij|zater|zon)dag|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|lunes|martes|miércoles|jueves|viernes|sábado|domingo|` +
		`(?:segunda|terça|quarta|quinta|sexta)(?:-feira)?|(?:lune|marte|mercole|giove|vener)dì|sabato|domenica|senin|selasa|rabu|kamis|jumat|sabtu|minggu)\.?,? +`
	clockPattern = `(?P<hour>\d\d?)[:h時时](?P<minute>\d\d)(?:[:分](?P<second>\d\d)(?:[.,]\d+)?秒?(?: ?[+-]\d\d:?00)?|分)?` +
		`(?:\p{Zs}?(?P<half>[ap])(?:m\b|\.m\.))?(?: (?-i:[A-Z]{1,3}T)\b)?`
	dateToClock = `(?:T|,?\p{Zs}*(?:(?:at|um|à|a las|às|alle|om|pukul|в|г\.,?|[-–|@])\p{Zs}+)?)`
)

var (
	stampPattern = sync.OnceValue(func() *regexp.Regexp {
		month := `(?P<month>` + monthPattern() + `)\.?`
		date := `(?:\b` + weekday + `)?(?P<date>\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)|\d{4}[年년] ?\d\d?[月월] ?\d\d?[日일]|` +
			`\d\d?(?:st|nd|rd|th|er|\.)?[ -](?:de |of )?` + month + `(?:,?[ -](?:de )?\d{4})?|` + month + ` +\d\d?(?:st|nd|rd|th)?(?:,? \d{4})?)`
		return longest(date + `(?:` + dateToClock + clockPattern + `)?|` + clockPattern + `(?:,? (?:on )?` + date + `)?|(?P<epoch>\d{10})(?:\d{3}|\.\d+)?`)
	})
	// servedLabel and plannedLabel match the words before a time that say what it is the time of.
	servedLabel = regexp.MustCompile(`(?i)g[eé]n[eé]r|render|serve|cached|print|updat|refresh|retriev|fetch|\bas.of\b|\bnow\b|current|stamp|today(?: is|.s)|` +
		`\bstand\b|erstellt|a[ck]?tuali[sz]|à jour|gerad[oa]|aggiorn|bijgewerkt|diperbarui|обновл|сейчас|更新|生成|現在|当前`)
	plannedLabel = regexp.MustCompile(`(?i)(?:^|[^\pL])(?:clos|open|start|begin|end(?:s|ing|e|et|_|\b)|due\b|until|till\b|deadline|expir|depart|arriv|next\b|` +
		`schlie|frist|bis\b|clôture|ferm|jusqu|limite|cierr|hasta|plazo|prazo|até|encerr|scaden|chiu|entro\b|sluit|batas|до\s)|締切|期限|開始|終了|截止|开始|结束`)
	// labelStart matches what comes before a label: the end of another sentence, line, field or number.
	labelStart = regexp.MustCompile(`(?s)^.*(?:[.!?] |[\n|·{]|",|\\n|\d)`)
	numbers    = regexp.MustCompile(`\d+`)
)

// stamp is a time of day, a date or both, in an unknown zone.
type stamp struct {
	// clock is the time since midnight, or negative if there is none.
	clock time.Duration
	// date holds the numbers of a date as written, and months those that its month's name may mean.
	date   []int
	months []time.Month
	// epoch is set instead for a count of seconds since 1970.
	epoch time.Time
	// served and planned tell what its label says, if anything.
	served, planned bool
	fetchedAt       time.Time
}

// bothStamps reports whether two times were each the time of their own fetch, in one zone.
func bothStamps(before, after phrase) bool {
	a, b := readStamp(before), readStamp(after)
	// Times are planned for the quarter hours, and so are crawls. A date alone may as well be a plan.
	vague := a.isVague() && b.isVague()
	if a.planned || vague && !a.served {
		return false
	}
	shifts := []time.Duration{0}
	if a.fetchedAt.Sub(b.fetchedAt).Abs() > time.Hour && (a.clock%(15*time.Minute) > 0 || b.clock%(15*time.Minute) > 0) {
		shifts = append(shifts, time.Hour, -time.Hour) // summer time may have begun or ended
	}
	return slices.ContainsFunc(zones, func(zone time.Duration) bool {
		return a.isFetchTime(zone) && slices.ContainsFunc(shifts, func(shift time.Duration) bool { return b.isFetchTime(zone + shift) })
	})
}

// zones holds the offsets from UTC that are in use.
var zones = func() (offsets []time.Duration) {
	for hour := -12; hour <= 14; hour++ {
		offsets = append(offsets, time.Duration(hour)*time.Hour)
	}
	for _, hours := range []float64{-9.5, -3.5, -2.5, 3.5, 4.5, 5.5, 5.75, 6.5, 8.75, 9.5, 10.5, 12.75, 13.75} {
		offsets = append(offsets, time.Duration(hours*float64(time.Hour)))
	}
	return offsets
}()

func readStamp(p phrase) stamp {
	parts := map[string]string{}
	for i, part := range stampPattern().FindStringSubmatch(p.String()) {
		if part != "" {
			parts[stampPattern().SubexpNames()[i]] = strings.ToLower(part)
		}
	}
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits) // a part that is absent is 0
		return n
	}
	label := labelOf(p)
	s := stamp{clock: -1, months: monthsByName()[parts["month"]], served: servedLabel.MatchString(label), planned: plannedLabel.MatchString(label), fetchedAt: p.FetchedAt}
	for _, digits := range numbers.FindAllString(parts["date"], -1) {
		s.date = append(s.date, number(digits))
	}
	if parts["epoch"] != "" {
		s.epoch = time.Unix(int64(number(parts["epoch"])), 0)
	}
	if parts["hour"] != "" {
		hour := number(parts["hour"])
		switch parts["half"] {
		case "a":
			hour %= 12
		case "p":
			hour = hour%12 + 12
		}
		s.clock = time.Duration(hour*3600+number(parts["minute"])*60+number(parts["second"])) * time.Second
	}
	return s
}

// labelOf returns the last words before a phrase, which may be on the line above or be a field's name.
func labelOf(p phrase) string {
	const words = 4
	before := strings.TrimSpace(p.Text[max(0, p.start-reach):p.start])
	label := strings.Fields(labelStart.ReplaceAllString(before, ""))
	return strings.Join(label[max(0, len(label)-words):], " ") + " "
}

func (s stamp) isVague() bool {
	return s.epoch.IsZero() && (s.clock < 0 || s.date == nil && s.clock%(15*time.Minute) == 0)
}

// isFetchTime reports whether the stamp tells the time of its fetch in a zone.
func (s stamp) isFetchTime(zone time.Duration) bool {
	const day = 24 * time.Hour
	lag := maxLag
	if s.served {
		lag = maxLabelledLag
	}
	if !s.epoch.IsZero() {
		return !s.epoch.Before(s.fetchedAt.Add(-lag)) && !s.epoch.After(s.fetchedAt.Add(maxLead))
	}
	local := s.fetchedAt.UTC().Add(zone)
	earliest := local.Add(-lag)
	if s.clock < 0 {
		return s.isOn(local) || s.isOn(earliest)
	}
	told := earliest.Truncate(day).Add(s.clock)
	if told.Before(earliest) {
		told = told.Add(day)
	}
	return !told.After(local.Add(maxLead)) && (s.date == nil || s.isOn(told))
}

// isOn reports whether the date can be read as that of t.
func (s stamp) isOn(t time.Time) bool {
	y, m, d := t.Year(), int(t.Month()), t.Day()
	readings := [][]int{{y, m, d}, {d, m, y}, {m, d, y}, {d, m, y % 100}, {m, d, y % 100}}
	if slices.Contains(s.months, t.Month()) {
		readings = [][]int{{d}, {d, y}}
	}
	return slices.ContainsFunc(readings, func(reading []int) bool { return slices.Equal(reading, s.date) })
}
