package cadence

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// set holds the values of a field, one to a bit.
type set uint64

func (s set) has(n int) bool { return s>>n&1 == 1 }

// field describes one of an expression's five.
type field struct {
	into      *set
	name      string
	low, high int
	// words name the values from low up.
	words string
}

// parse reads a list of values, ranges and stars, each with an optional step.
func (f field) parse(text string) error {
	for part := range strings.SplitSeq(text, ",") {
		span, stepText, stepped := strings.Cut(part, "/")
		first, last, err := f.span(span, stepped)
		if err != nil {
			return err
		}
		step := 1
		if stepped {
			if step, err = strconv.Atoi(stepText); err != nil || step < 1 || step > f.high+1 {
				return fmt.Errorf(`the %s's step must be from 1 to %d, not %.20q; for a longer interval use "every"`, f.name, f.high+1, stepText)
			}
		}
		for n := first; n <= last; n += step {
			*f.into |= 1 << n
		}
	}
	return nil
}

func (f field) span(text string, stepped bool) (first, last int, err error) {
	if text == "*" {
		return f.low, f.high, nil
	}
	from, to, ranged := strings.Cut(text, "-")
	first, err = f.value(from)
	switch {
	case err != nil || !ranged && !stepped:
		return first, first, err
	case !ranged:
		return first, f.high, nil
	}
	if last, err = f.value(to); err == nil && last < first {
		err = fmt.Errorf("the %s's range %q runs backwards; write it as two, with a comma", f.name, text)
	}
	return first, last, err
}

func (f field) value(text string) (int, error) {
	if i := slices.Index(strings.Fields(f.words), strings.ToLower(text)); i >= 0 {
		return f.low + i, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < f.low || n > f.high {
		return 0, fmt.Errorf("the %s must be from %d to %d, not %.20q", f.name, f.low, f.high, text)
	}
	return n, nil
}
