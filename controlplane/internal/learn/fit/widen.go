package fit

// This file makes up for having seen only one page, by allowing for the commonest ways in which the next one differs.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/elem"
	"github.com/trawl/trawl/controlplane/internal/learn/locate"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/field"
)

const (
	maxStandbyCost   = 2.0
	maxStandbyTrials = 8
)

var groupWords = []string{"group", "part"}

// widened returns the best option's field, or one that gives the same here and is likelier to give something elsewhere.
func (t *trial) widened(best option, all []option) config.Field {
	wider := best
	switch first := best.field.Selector; {
	case first == "" || strings.Contains(first, ",") || best.extra > 0:
	case best.field.IsArray():
		wider.field.Selector = cmp.Or(t.withSubheadings(best), t.eitherMarkup(best), first)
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

// eitherMarkup returns a selector for both paragraphs and a list's entries, or "". Whoever typed the one in an
// editor on this page may have typed the other on the next.
func (t *trial) eitherMarkup(best option) string {
	first := best.field.Selector
	if box, ok := strings.CutSuffix(first, " p"); ok && !strings.HasSuffix(box, ">") {
		return fmt.Sprintf("%s li, %s:not(li p)", box, first)
	}
	// Beside a list, paragraphs are notes. They count only in a box that is the column's own, and has no list.
	box, ok := strings.CutSuffix(first, " li")
	if c := t.filled[0]; !ok || strings.HasSuffix(box, ">") || unnamed(c.Want.Name, locate.Candidate{Field: best.field}) > 0 ||
		slices.ContainsFunc(matches(c, config.Field{Selector: box}), func(n *html.Node) bool { return n.Data == "ul" || n.Data == "ol" }) {
		return ""
	}
	return fmt.Sprintf("%s, %s:not(:has(li)) p", first, box)
}

// withSubheadings returns a selector that also takes what heads each group of a list of sentences, or "".
// Sentences are a text, which needs its sub-headings, while the name of a group of things is not one of them.
// It is for a list that stands alone in what the site calls a group, so that the example cannot show the choice.
func (t *trial) withSubheadings(best option) string {
	wanted, _ := t.filled[0].Want.Value.([]any)
	list := elem.Closest(best.place, "ul", "ol")
	if list == nil || soleChild(list.Parent) != list || !areSentences(wanted) {
		return ""
	}
	classes, _ := field.Attribute(list.Parent, "class")
	for name := range strings.FieldsSeq(classes) {
		if words := locate.Words(name); len(words) > 1 && locate.Meaningful(name) && slices.Contains(groupWords, words[len(words)-1]) {
			return fmt.Sprintf("%s, .%s > :not(%s, :has(li))", best.field.Selector, locate.Identifier(name), list.Data)
		}
	}
	return ""
}

// areSentences reports whether most of some values end as a sentence does.
func areSentences(values []any) bool {
	count := 0
	for _, value := range values {
		if last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(fmt.Sprint(value))); unicode.Is(unicode.Sentence_Terminal, last) {
			count++
		}
	}
	return 2*count > len(values)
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
