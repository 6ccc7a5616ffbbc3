package fit

// This file judges an option by what it gives where the value is not known.

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const (
	maxOthers = 24
	// These are the costs if it is so in all of the others. A value that some items lack is common, and a wrong one is worse.
	costAbsent   = 3.0
	costUnlike   = 4.0
	costConstant = 1.5
)

// strangeness is the cost of values that are absent, unlike the wanted ones, or all just the same as them.
func strangeness(filled []Case, values []any) (cost float64) {
	if len(values) == 0 {
		return 0
	}
	known := sample(filled, maxOthers)
	constant := true
	for _, value := range values {
		if isEmpty(value) {
			cost += costAbsent
			continue
		} else if !slices.ContainsFunc(known, func(c Case) bool { return alike(c.Want.Value, value) }) {
			cost += costUnlike
		}
		extra, same := gives(known[0].Want, value)
		constant = constant && same && extra == 0
	}
	if cost /= float64(len(values)); constant {
		cost += costConstant
	}
	return cost
}

// alike reports whether two values could be of one column: both figures or both words, and of about one length.
func alike(a, b any) bool {
	x, y := firstText(a), firstText(b)
	const ratio, slack = 6, 24
	return isFigure(x) == isFigure(y) && len(x) <= ratio*len(y)+slack && len(y) <= ratio*len(x)+slack
}

func firstText(value any) string {
	if list, ok := value.([]any); ok {
		value = withoutBlanks(list)[0]
	}
	if _, ok := value.(bool); ok {
		return "true"
	}
	return fmt.Sprint(value)
}

func isFigure(text string) bool {
	digits, letters := 0, 0
	for _, c := range text {
		if unicode.IsDigit(c) {
			digits++
		} else if unicode.IsLetter(c) {
			letters++
		}
	}
	return digits > 0 && digits >= letters
}

// disagree reports whether two options give different values in some scope where both give one.
func disagree(a, b []any) bool {
	for i := range a {
		if !isEmpty(a[i]) && !isEmpty(b[i]) && !strings.EqualFold(fmt.Sprint(a[i]), fmt.Sprint(b[i])) {
			return true
		}
	}
	return false
}
