package expression

import (
	"math/big"
	"reflect"
	"time"
	_ "time/tzdata" // a container may have no zone files
)

// methods are those of times and durations that do not depend on the machine.
var methods = []string{
	"Add", "AddDate", "After", "Before", "Compare", "Day", "Equal", "Format", "Hour", "Hours", "In", "IsZero", "Milliseconds", "Minute",
	"Minutes", "Month", "Round", "Second", "Seconds", "String", "Sub", "Truncate", "UTC", "Unix", "UnixMilli", "Weekday", "Year", "YearDay",
}

// zoneCost is for loading a time zone's rules.
const zoneCost = 1000 * stepCost

func (r *run) zone(user string, value any) *time.Location {
	name := as[string](user, value)
	r.spend(1, zoneCost+len(name))
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" || name == "localtime" {
		fail(`unknown time zone %s; name one like "Europe/Paris"`, quote(name))
	}
	return zone
}

// date always names a zone, since the library would otherwise read "CET" by the machine's own.
func date(r *run, name string, args []any) any {
	zone := time.UTC
	if len(args) == 3 {
		zone, args = r.zone(name, args[2]), args[:2]
	}
	given := []any{zone}
	for _, arg := range args {
		r.spend(len(as[string](name, arg))+stepCost, 16) // it may try several layouts
		given = append(given, arg)
	}
	return r.callLibrary(name, given)
}

// timeOf reads the text that a date or datetime field gives, and leaves any other value as it is.
// As in date(), a time with no offset is in UTC.
func (r *run) timeOf(value any) any {
	if text, ok := value.(string); ok && len(text) <= len(time.RFC3339Nano) {
		r.spend(4, stepCost)
		for _, layout := range [...]string{time.DateOnly, time.RFC3339, "2006-01-02T15:04:05"} {
			if t, err := time.ParseInLocation(layout, text, time.UTC); err == nil {
				return t
			}
		}
	}
	return value
}

// alignTimes reads text as a time where it meets a time or a duration.
func (r *run) alignTimes(a, b any) (left, right any) {
	for _, value := range [...]any{a, b} {
		switch value.(type) {
		case time.Time, time.Duration:
			return r.timeOf(a), r.timeOf(b)
		}
	}
	return a, b
}

func (r *run) method(name string, receiver any, args []any) any {
	receiver = r.timeOf(receiver)
	switch receiver.(type) {
	case time.Time, time.Duration:
	default:
		mismatch(name+"()", "a time from date(), or a duration", receiver)
	}
	method := reflect.ValueOf(receiver).MethodByName(name)
	if !method.IsValid() {
		fail("%s has no %s()", kind(receiver), name)
	} else if method.Type().NumIn() != len(args) {
		fail("%s() takes %d arguments, not %d", name, method.Type().NumIn(), len(args))
	}
	given := make([]reflect.Value, len(args))
	for i, arg := range args {
		want := method.Type().In(i)
		if want == reflect.TypeFor[time.Time]() {
			arg = r.timeOf(arg)
		}
		if want == reflect.TypeFor[int]() {
			arg = r.integer(name, arg)
		} else if reflect.TypeOf(arg) != want {
			mismatch(name+"()", kind(reflect.Zero(want).Interface()), arg)
		} else if layout, ok := arg.(string); ok {
			r.spend(len(layout), 8)
		}
		given[i] = reflect.ValueOf(arg)
	}
	r.spend(4, stepCost)
	return r.adopt(method.Call(given)[0].Interface())
}

func (r *run) timeArithmetic(operator string, a, b any) any {
	t, isTime := a.(time.Time)
	d, leftSpan := a.(time.Duration)
	u, rightTime := b.(time.Time)
	e, rightSpan := b.(time.Duration)
	sum := operator == "+" || operator == "-"
	switch {
	case isTime && rightTime && operator == "-":
		if !u.Add(t.Sub(u)).Equal(t) {
			fail(tooLong)
		}
		return t.Sub(u)
	case isTime && rightSpan && operator == "-":
		return t.Add(-e)
	case isTime && rightSpan && operator == "+":
		return t.Add(e)
	case leftSpan && rightTime && operator == "+":
		return u.Add(d)
	case leftSpan && rightSpan && sum:
		return duration(calculate(operator, nanoseconds(d), nanoseconds(e)))
	case leftSpan && rightSpan && operator == "/":
		return calculate(operator, nanoseconds(d), nanoseconds(e))
	case leftSpan && isNumber(b) && (operator == "*" || operator == "/"):
		return duration(calculate(operator, nanoseconds(d), r.number(operator, b)))
	case isNumber(a) && rightSpan && operator == "*":
		return r.timeArithmetic(operator, b, a)
	}
	fail("cannot use %s on %s and %s", operator, kind(a), kind(b))
	return nil
}

const tooLong = "a duration is longer than 292 years"

func nanoseconds(d time.Duration) *big.Rat { return big.NewRat(int64(d), 1) }

func duration(nanoseconds *big.Rat) time.Duration {
	n := truncate(nanoseconds).Num()
	if !n.IsInt64() {
		fail(tooLong)
	}
	return time.Duration(n.Int64())
}
