package date

import (
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // a container may have no zone files
)

// zoneMeaning is an offset that an abbreviation stands for, and the countries in which it does.
type zoneMeaning struct {
	minutes   int
	countries string
}

const northAmerica = "US CA MX"

// zones has countries only where they settle an abbreviation, its own or another.
var zones = map[string][]zoneMeaning{
	"z": {{}}, "ut": {{}}, "utc": {{}}, "gmt": {{}},
	"wet": {{}}, "west": {{60, ""}}, "cet": {{60, ""}}, "cest": {{120, ""}}, "mez": {{60, ""}}, "mesz": {{120, ""}},
	"eet": {{120, ""}}, "eest": {{180, ""}}, "msk": {{180, ""}}, "мск": {{180, ""}}, "trt": {{180, ""}},
	"wat": {{60, ""}}, "cat": {{120, ""}}, "sast": {{120, ""}}, "eat": {{180, ""}},
	"pkt": {{300, ""}}, "npt": {{345, ""}}, "ict": {{420, ""}}, "wib": {{420, ""}}, "wita": {{480, ""}}, "wit": {{540, ""}},
	"sgt": {{480, ""}}, "hkt": {{480, ""}}, "myt": {{480, ""}}, "pht": {{480, ""}}, "jst": {{540, ""}}, "kst": {{540, ""}}, "idt": {{180, "IL"}},
	"awst": {{480, ""}}, "acst": {{570, ""}}, "acdt": {{630, ""}}, "aest": {{600, ""}}, "aedt": {{660, ""}}, "nzst": {{720, ""}}, "nzdt": {{780, ""}},
	"brt": {{-180, ""}}, "art": {{-180, ""}}, "nst": {{-210, "CA"}}, "ndt": {{-150, "CA"}}, "adt": {{-180, "CA"}},
	"est": {{-300, "US"}}, "edt": {{-240, "US"}}, "cdt": {{-300, "US"}}, "mst": {{-420, "US"}}, "mdt": {{-360, "US"}},
	"pst": {{-480, "US"}}, "pdt": {{-420, "US"}}, "akst": {{-540, "US"}}, "akdt": {{-480, "US"}}, "hst": {{-600, "US"}},

	"cst": {{-360, northAmerica}, {480, "CN TW"}, {-300, "CU"}},
	"ist": {{330, "IN"}, {60, "IE"}, {120, "IL"}},
	"bst": {{60, "GB IE"}, {360, "BD"}},
	"ast": {{-240, "CA US PR"}, {180, "SA QA KW BH IQ"}},
	"gst": {{240, "AE OM"}, {-120, "GS"}},
}

// seasonalZones are the abbreviations that stand for both a zone's winter and its summer.
var seasonalZones = map[string]func() (*time.Location, error){
	"et": lazyZone("America/New_York"), "ct": lazyZone("America/Chicago"), "mt": lazyZone("America/Denver"),
	"pt": lazyZone("America/Los_Angeles"), "aet": lazyZone("Australia/Sydney"),
}

func lazyZone(name string) func() (*time.Location, error) {
	return sync.OnceValues(func() (*time.Location, error) { return time.LoadLocation(name) })
}

// writtenZone is an offset, an abbreviation or a name.
type writtenZone struct {
	name      string
	offset    int
	hasOffset bool
	// isSpelled is set for a name, whose place is nil if it is not known.
	isSpelled bool
	place     *time.Location
}

func (z writtenZone) isGiven() bool { return z.hasOffset || z.name != "" }

// sure returns the zone if it needs nothing to settle it.
func (z writtenZone) sure() *time.Location {
	if z.isSpelled {
		return z.place
	}
	if z.hasOffset {
		return time.FixedZone("", z.offset)
	}
	if meanings := zones[z.name]; len(meanings) == 1 {
		return meanings[0].location()
	}
	if load := seasonalZones[z.name]; load != nil {
		if zone, err := load(); err == nil {
			return zone
		}
	}
	return nil
}

func (m zoneMeaning) location() *time.Location { return time.FixedZone("", m.minutes*60) }

// zoneAt reads the zone after a time, and returns the token after that.
func (t tokens) zoneAt(i int, exact bool) (z writtenZone, to int) {
	if t.isZoneName(i) {
		z.name = t[i].word
		if i++; z.name != "gmt" && z.name != "utc" && z.name != "ut" {
			return z, i
		}
	} else if z, to = t.spelledZoneAt(i); z.isGiven() {
		return z, to
	}
	first := t.at(i)
	sign := strings.TrimLeft(first.gap, " .(")
	hour, minute, to := first.number, 0, i+1
	if first.digits == 4 {
		hour, minute = hour/100, hour%100
	} else if t.at(to).gap == ":" && t.at(to).digits == 2 {
		minute, to = t[to].number, to+1
	}
	// Without seconds or a zone's name, "10:00-11:00" is a span of time. So is "10:00:00-11:00:00".
	isOffset := sign == "+" || sign == "-" && (exact || z.name != "" || first.digits == 4 && first.gap != sign) && t.at(to).gap != ":"
	if !isOffset || !first.isSmall() && first.digits != 4 || hour > 14 || minute > 59 {
		return z, i
	}
	if z = (writtenZone{offset: hour*3600 + minute*60, hasOffset: true}); sign == "-" {
		z.offset = -z.offset
	}
	return z, to
}

// isZoneName also holds for an abbreviation that is not known, so that its time is not taken for a local one.
func (t tokens) isZoneName(i int) bool {
	name := t.at(i)
	switch name.word {
	case "", "sat", "out", "not", "next", "last", "post", "sept", "oct", "lot", "get", "vat":
		return false
	case "est", "cet", "ist", "west", "wet", "cat", "eat", "art", "wit", "wat", "z", "ut": // also everyday words
		return name.capitals || i == len(t)-1
	}
	return zones[name.word] != nil || name.capitals && (seasonalZones[name.word] != nil ||
		isASCII(name.word) && len(name.word) >= 3 && len(name.word) <= 4 && strings.HasSuffix(name.word, "t") && name.months() == nil)
}

// instantsAt returns the instants at which a zone's clocks show wall, which is in UTC, the earlier first.
// A change of the clocks makes them none or two.
func instantsAt(wall time.Time, zone *time.Location) (instants []time.Time) {
	for _, near := range [...]time.Duration{-24 * time.Hour, 0, 24 * time.Hour} {
		_, offset := wall.Add(near).In(zone).Zone()
		instant := wall.Add(-time.Duration(offset) * time.Second).In(zone)
		if _, then := instant.Zone(); then == offset && (instants == nil || !instant.Equal(instants[len(instants)-1])) {
			instants = append(instants, instant)
		}
	}
	return instants
}

// startOfDay is the day's first instant, which is not midnight if the clocks skip that.
func startOfDay(d day, zone *time.Location) time.Time {
	if instants := instantsAt(d.midnight(), zone); instants != nil {
		return instants[0]
	}
	_, offset := d.midnight().Add(-24 * time.Hour).In(zone).Zone()
	return d.midnight().Add(-time.Duration(offset) * time.Second).In(zone)
}
