package date

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	// A shorter number is likelier a count, or a date such as 20240715, than a time near 1970.
	unixTime   = regexp.MustCompile(`^-?(?:(\d{9,10})(?:\.\d{1,9})?|\d{11,13})$`)
	dotNetTime = regexp.MustCompile(`^\\?/Date\((-?\d{1,14})([+-]\d{4})?\)\\?/$`)
)

// machineTime reads a count since 1970. The zone is nil unless the text has an offset.
func machineTime(text string) (instant time.Time, zone *time.Location, ok bool) {
	if m := dotNetTime.FindStringSubmatch(text); m != nil {
		if offset, err := time.Parse("-0700", m[2]); err == nil {
			_, seconds := offset.Zone()
			zone = time.FixedZone("", seconds)
		}
		millis, err := strconv.ParseInt(m[1], 10, 64)
		return time.UnixMilli(millis), zone, err == nil
	}
	m := unixTime.FindStringSubmatch(text)
	if m == nil {
		return instant, nil, false
	}
	if m[1] != "" {
		since, err := time.ParseDuration(text + "s")
		return time.Unix(0, 0).Add(since), nil, err == nil
	}
	// 202407151430 is a date, though as milliseconds it would be one in 1976.
	if _, err := time.Parse("200601021504", text); err == nil && (strings.HasPrefix(text, "19") || strings.HasPrefix(text, "20")) {
		return instant, nil, false
	}
	millis, err := strconv.ParseInt(text, 10, 64)
	return time.UnixMilli(millis), nil, err == nil
}

// spaced puts ISO's "T" into a date and time that are written as one number.
func spaced(text string) string {
	if (len(text) == 12 || len(text) == 14) && strings.Trim(text, "0123456789") == "" && (text[:2] == "19" || text[:2] == "20") {
		return text[:8] + "T" + text[8:]
	}
	return text
}
