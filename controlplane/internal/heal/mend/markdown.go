package mend

// This file stands in for the conversion to Markdown, which only a function can do.

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/jsonvalue"
	"github.com/trawl/trawl/shared/weburl"
)

// unseen matches the letters in Markdown that are no text of the page: images, links' targets, code's language, tags and entities.
var unseen = regexp.MustCompile(`!\[[^\]]*\]\((\([^)]*\)|[^)])*\)|\]\((\([^)]*\)|[^)])*\)|` + "```" + `\S+|</?\w+>|&#?\w+;`)

// markdowns has the remembered values of the Markdown fields, by their letters.
type markdowns map[string]string

func rememberMarkdown(job *config.Job, rows []Row) markdowns {
	m := markdowns{}
	for i := range job.Steps {
		for name, f := range fieldsOf(&job.Steps[i]) {
			if !hasMarkdown(f) {
				continue
			}
			for _, row := range rows {
				jsonvalue.MapLeaves(row.Values[name], func(leaf any) any {
					if text, ok := leaf.(string); ok {
						m[strings.Join(seenWords(text), "")] = text
					}
					return leaf
				})
			}
		}
	}
	delete(m, "")
	return m
}

func hasMarkdown(f config.Field) bool {
	for _, inner := range f.Fields {
		if hasMarkdown(inner) {
			return true
		}
	}
	return f.As == config.AsMarkdown
}

// convert returns the remembered Markdown that has the letters of a piece of HTML, or else the piece's text.
func (m markdowns) convert(fragment string, _ weburl.URL) string {
	var text strings.Builder
	tokens, hidden := html.NewTokenizer(strings.NewReader(fragment)), false
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind == html.TextToken && !hidden {
			text.Write(tokens.Text())
			continue
		}
		tag, _ := tokens.TagName()
		hidden = kind == html.StartTagToken && (string(tag) == "script" || string(tag) == "style")
		text.WriteByte(' ')
	}
	if known, ok := m[strings.Join(seenWords(text.String()), "")]; ok {
		return known
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

func seenWords(markdown string) []string {
	return strings.FieldsFunc(unseen.ReplaceAllString(markdown, " "), func(r rune) bool { return !unicode.IsLetter(r) })
}

// isRetold reports whether two values have most of their words in common, as Markdown and its text do.
func isRetold(a, b any) bool {
	var words [2]map[string]bool
	for i, value := range []any{a, b} {
		words[i] = map[string]bool{}
		jsonvalue.MapLeaves(value, func(leaf any) any {
			text, _ := leaf.(string)
			for _, word := range seenWords(text) {
				words[i][word] = true
			}
			return leaf
		})
	}
	common := 0
	for word := range words[0] {
		if words[1][word] {
			common++
		}
	}
	return 2*common >= max(len(words[0]), len(words[1]))
}
