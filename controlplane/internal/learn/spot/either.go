package spot

import (
	"regexp"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/config"
)

// maxAlternatives is the most things that a regex may allow before a value, or after it.
const maxAlternatives = 4

// eitherOf returns a shape for texts that have different things around their values: it cuts off any of those.
func eitherOf(cases []Case, wants []want) (shape config.Field, ok bool) {
	var lefts, rights []string
	add := func(all *[]string, regex string) {
		if regex != "" && !slices.Contains(*all, regex) {
			*all = append(*all, regex)
		}
	}
	for i, c := range cases {
		text := sourcesOf(c.Node)[0].text
		if !wants[i].isText || wants[i].layout != "" || len(text) > len(wants[i].text)+maxText {
			return shape, false
		}
		cuts := textCuts(text, wants[i])
		if len(cuts) == 0 {
			return shape, false
		}
		before, after := text[:cuts[0].from], text[cuts[0].to:]
		if words := wordsOf(before); len(words) > 3 {
			add(&lefts, ".*"+literal(before[words[len(words)-1][0]:]))
		} else {
			add(&lefts, literal(before))
		}
		switch words := wordsOf(after); {
		case after == "":
		case len(words) == 0:
			add(&rights, anyOf(after)+"+$")
		case strings.Trim(after[:words[0][0]], " ,.") != "":
			add(&rights, regexp.QuoteMeta(after[:words[0][0]]))
		default:
			add(&rights, literal(after[:words[0][1]]))
		}
	}
	if shape.Regex = "^(.+)"; len(rights) > 0 {
		shape.Regex = "^(.+?)(?:" + strings.Join(rights, "|") + "|$)"
	}
	if len(lefts) > 0 {
		shape.Regex = "^(?:" + strings.Join(lefts, "|") + ")?" + shape.Regex[1:]
	}
	return shape, len(lefts) <= maxAlternatives && len(rights) <= maxAlternatives
}
