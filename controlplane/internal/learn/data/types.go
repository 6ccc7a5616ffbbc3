package data

// This file gives a type to the columns that were found with no example.

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/trawl/trawl/controlplane/internal/learn/naming"
	"github.com/trawl/trawl/controlplane/internal/learn/typing"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/lazyregexp"
	"github.com/trawl/trawl/shared/workflow"
)

var (
	timeWord = oneOf(`at on time timestamp date datetime ts utc epoch created updated modified published posted expires? expiry start end`)
	linkWord = oneOf(`urls? links? href uri permalink self images? img thumbnail src avatar photo logo path`)
	// epoch matches Unix seconds and milliseconds from 1995 to 2065.
	epoch = regexp.MustCompile(`^(?:[89]\d{8}|[12]\d{9})(?:\d{3}|\.\d+)?$`)
	link  = regexp.MustCompile(`^(?:https?://|\.{0,2}/)\S+$`)
	tag   = regexp.MustCompile(`</[a-zA-Z]\w*>|<br\s*/?>`)
)

func isLink(value any) bool { return value == "" || link.MatchString(textOf(value)) }

func allAre(values []any, holds func(any) bool) bool {
	return !slices.ContainsFunc(values, func(value any) bool { return !holds(value) })
}

// typed returns a field with the type that its name and values call for, if all of those convert.
func typed(doc *workflow.Document, name string, f config.Field, values []any, items []field.Match) config.Field {
	values = slices.DeleteFunc(slices.Clone(values), func(value any) bool { return strings.TrimSpace(textOf(value)) == "" })
	if len(values) == 0 {
		return f
	}
	shaped := f
	if shaped.As, shaped.Attribute = typeOf(doc, name, values); shaped.As+shaped.Attribute == "" {
		return f
	}
	converted := doc.Values(shaped, items...)
	for i, value := range doc.Values(f, items...) {
		if converted[i] == nil && strings.Trim(textOf(value), " -–—") != "" {
			return f
		}
	}
	return shaped
}

func typeOf(doc *workflow.Document, name string, values []any) (as, attribute string) {
	words, texts := naming.Words(name), make([]string, len(values))
	for i, value := range values {
		texts[i] = textOf(value)
	}
	called := func(word *lazyregexp.Regexp) bool { return slices.ContainsFunc(words, word.MatchString) }
	isNumber := func(value any) bool { _, ok := value.(json.Number); return ok }
	switch {
	case called(timeWord) && !typing.IsCode(name) && allAre(values, func(value any) bool { return epoch.MatchString(textOf(value)) }):
		return config.AsDateTime, ""
	case allAre(values, isNumber) && slices.Contains([]string{"price", "cost"}, words[len(words)-1]):
		return config.AsPrice, ""
	case !allAre(values, func(value any) bool { _, ok := value.(string); return ok }):
		return "", ""
	case called(linkWord) && allAre(values, isLink):
		return config.AsURL, ""
	case slices.ContainsFunc(texts, tag.MatchString):
		return config.AsMarkdown, ""
	case !doc.IsXML && slices.ContainsFunc(texts, markup.MatchString):
		return "", "text"
	}
	// Items that were not seen may have a fraction.
	if as = typing.Guess(name, doc.Language(), texts); as == config.AsInteger && len(values) >= sampleSize/2 {
		as = config.AsNumber
	}
	return as, ""
}
