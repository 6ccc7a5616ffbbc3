package office

import (
	"strconv"
	"strings"
)

const (
	listLevels = 10
	maxLabel   = 100
)

// listLevel says how the items at one depth of a list are labelled.
type listLevel struct {
	// pattern is like "%1.%2)", where %1 is the count at the first depth. It is "" for a bullet.
	pattern string
	// digits is "1", "01", "a", "A", "i" or "I".
	digits string
	start  int
}

type listStyle [listLevels]listLevel

// listStyleSize is what a style or a counter is taken to hold.
const listStyleSize = listLevels * (2*overhead + maxLabel)

// counter numbers a list's items, since "see clause 4.2" needs labels that the file does not spell out.
type counter struct {
	counts [listLevels]int
	begun  [listLevels]bool
}

func (c *counter) restart(depth, at int) { c.counts[depth], c.begun[depth] = at-1, true }

func (c *counter) next(style *listStyle, depth int) string {
	if style == nil {
		return ""
	}
	for i := range depth + 1 {
		if !c.begun[i] {
			c.counts[i], c.begun[i] = style[i].start, true
		} else if i == depth {
			c.counts[i]++
		}
	}
	clear(c.begun[depth+1:])
	label := style[depth].pattern
	if len(label) > maxLabel {
		return ""
	}
	for i := depth; i >= 0; i-- {
		label = strings.ReplaceAll(label, "%"+strconv.Itoa(i+1), spell(c.counts[i], style[i].digits))
	}
	return label
}

func spell(n int, digits string) string {
	var spelled string
	switch lower := strings.ToLower(digits); {
	case lower == "a" && n > 0 && n <= 260:
		spelled = strings.Repeat(string(rune('a'+(n-1)%26)), (n-1)/26+1)
	case lower == "i" && n > 0 && n < 4000:
		signs := strings.Fields("m cm d cd c xc l xl x ix v iv i")
		for i, value := range []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
			spelled, n = spelled+strings.Repeat(signs[i], n/value), n%value
		}
	case digits == "01" && n < 10:
		return "0" + strconv.Itoa(n)
	default:
		return strconv.Itoa(n)
	}
	if digits == "A" || digits == "I" {
		return strings.ToUpper(spelled)
	}
	return spelled
}

func listDepth(n int) int { return min(max(n, 0), listLevels-1) }
