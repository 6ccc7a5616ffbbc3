package cadence

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	robfig "github.com/robfig/cron/v3"
)

// set holds the values of a field, one to a bit.
type set uint64

func (s set) has(n int) bool { return s>>n&1 == 1 }

// field describes one of an expression's five. Each is parsed alone, so that an error can name it.
type field struct {
	into      *set
	name      string
	low, high int
	as        robfig.ParseOption
}

var word = regexp.MustCompile(`\w+`)

// weekdayNumber lets a weekday be parsed as an hour: robfig's weekdays lack 7, which is Sunday again.
func weekdayNumber(name string) string {
	if n := slices.Index([]string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}, name); n >= 0 {
		return strconv.Itoa(n)
	}
	return name
}

// parse reads a list of values, ranges and stars, each with an optional step.
func (f field) parse(text string) error {
	for part := range strings.SplitSeq(text, ",") {
		span, step, stepped := strings.Cut(part, "/")
		if named := f.values(span); named == 0 || span != "*" && named>>(f.high+1) != 0 {
			if from, to, _ := strings.Cut(span, "-"); f.values(to) != 0 && f.values(from) > f.values(to) {
				return fmt.Errorf("the %s's range %.20q runs backwards; write it as two, with a comma", f.name, span)
			}
			return fmt.Errorf("the %s must be from %d to %d, not %.20q", f.name, f.low, f.high, span)
		}
		if n, _ := strconv.Atoi(step); stepped && (n < 1 || n > f.high+1) {
			return fmt.Errorf(`the %s's step must be from 1 to %d, not %.20q; for a longer interval use "every"`, f.name, f.high+1, step)
		}
		*f.into |= f.values(part) & (1<<(f.high+1) - 1)
	}
	return nil
}

// values returns what text stands for, which is nothing if it cannot be read.
func (f field) values(text string) set {
	if text = strings.ToLower(text); f.name == "weekday" { // in lower case, robfig cannot take it for its TZ= prefix
		text = word.ReplaceAllStringFunc(text, weekdayNumber)
	}
	schedule, _ := robfig.NewParser(f.as).Parse(text)
	spec, ok := schedule.(*robfig.SpecSchedule)
	if !ok {
		return 0
	}
	return set(map[robfig.ParseOption]uint64{robfig.Minute: spec.Minute, robfig.Hour: spec.Hour, robfig.Dom: spec.Dom, robfig.Month: spec.Month}[f.as])
}
