package fit

// This file makes up for having seen only one page, by allowing for the commonest ways in which the next one differs.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/config"
)

const (
	maxStandbyCost   = 2.0
	maxStandbyTrials = 8
)

// widened returns the best option's field, or one that gives the same here and is likelier to give something elsewhere.
func (t *trial) widened(best option, all []option) config.Field {
	wider := best
	switch first := best.field.Selector; {
	case first == "" || strings.Contains(first, ",") || best.extra > 0:
	case best.field.IsArray():
		// Whoever wrote paragraphs in an editor on this page may have made a list of them on the next.
		if outer, ok := strings.CutSuffix(first, " p"); ok && !strings.HasSuffix(outer, ">") {
			wider.field.Selector = fmt.Sprintf("%s li, %s:not(li p)", outer, first)
		}
	case best.field.As == "" && best.field.Regex == "":
		// A box that repeats the page's title or author is not on every page.
		if second := t.standby(best, all); second != "" {
			wider.field.Selector = fmt.Sprintf("%s, html:not(:has(%s)) %s", first, first, second)
		}
	}
	if wider.field.Selector == best.field.Selector || !t.passes(&wider) || wider.extra > 0 {
		return best.field
	}
	return wider.field
}

// standby returns a selector for a place that has the same text before the best one does, or "".
// Figures have none, since two of them may be equal by chance, as a price and a sale price are.
func (t *trial) standby(best option, all []option) string {
	if t.filled[0].Doc.IsXML || isFigure(firstText(t.filled[0].Want.Value)) {
		return ""
	}
	tried := 0
	for _, o := range all {
		same := fmt.Sprint(shaped(best.field, o.field)) == fmt.Sprint(best.field)
		if !o.standby || !same || o.field.Selector == "" || o.order >= best.order || o.place == best.place {
			continue
		} else if tried++; tried > maxStandbyTrials {
			break
		} else if t.passes(&o) && !slices.Contains(matches(t.filled[0], o.field), best.place) {
			return o.field.Selector
		}
	}
	return ""
}
