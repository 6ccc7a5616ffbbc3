package fit

// This file judges an option by what it gives where the value is not known.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/few"
	"github.com/trawl/trawl/shared/config"
)

const (
	maxOthers = 24
	// These are the costs if it is so in all of the others. A value that some items lack is common, and a wrong one is worse.
	costAbsent   = 3.0
	costUnlike   = 4.0
	costConstant = 1.5
	// costDecorated is the cost if even one of maxSearched items has a decoration.
	costDecorated = 2.0
	maxSearched   = 100
)

// strangeness is the cost of values that are absent, unlike the wanted ones, or all just the same as them.
func strangeness(filled []Case, values []any) (cost float64) {
	if len(values) == 0 {
		return 0
	}
	known := few.Spread(filled, maxOthers)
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

// takesDecoration reports whether a field reads a wrapper whose one child has all of the value in the examples,
// and which in another item has an element of another kind after that child, such as a badge.
func (t *trial) takesDecoration(f config.Field) bool {
	if c := t.filled[0]; c.Scope == c.Doc.Root || f.Attribute != "" || f.Regex != "" || f.IsArray() {
		return false
	}
	var child *html.Node
	for _, c := range few.Spread(t.filled, maxOthers) {
		found := matches(c, f)
		if len(found) == 0 {
			return false
		} else if child = soleChild(found[0]); child == nil {
			return false
		}
	}
	return slices.ContainsFunc(few.Spread(t.everyOther, maxSearched), func(s Scope) bool {
		found := matches(Case{Doc: s.Doc, Scope: cmp.Or(s.Node, s.Doc.Root)}, f)
		return len(found) > 0 && isDecorated(found[0], child.Data)
	})
}

// isDecorated reports whether a wrapper's text is in one element with a tag, and then in others with other tags.
func isDecorated(wrapper *html.Node, tag string) bool {
	parts := 0
	for n := range wrapper.ChildNodes() {
		if !hasText(n) {
			continue
		} else if parts++; n.Type != html.ElementNode || (n.Data == tag) != (parts == 1) {
			return false
		}
	}
	return parts > 1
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
