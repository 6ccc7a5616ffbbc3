package mend

// This file stands in for the conversion to Markdown, which only a function can do.

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/jsonvalue"
	"github.com/trawl/trawl/shared/weburl"
)

// unseen matches the letters in Markdown that are no text of the page: images, links' targets, code's language, tags and entities.
var unseen = regexp.MustCompile(`!\[[^\]]*\]\((\([^)]*\)|[^)])*\)|\]\((\([^)]*\)|[^)])*\)|` + "```" + `\S+|</?\w+>|&#?\w+;`)

// itemNumber matches the number of a list's item, which is in Markdown and not in the page's text.
var itemNumber = regexp.MustCompile(`(?m)^[ \t>*+-]*(\d+[.)]\s+)+`)

// markdowns has the remembered values of the Markdown fields, by their gist.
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
						m[gist(itemNumber.ReplaceAllString(text, " "))] = text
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

// convert returns the remembered Markdown that has the gist of a piece of HTML, or else the piece's text.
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
		if string(tag) != "span" { // it leaves no mark, even within a number
			text.WriteByte(' ')
		}
	}
	if known, ok := m[gist(text.String())]; ok {
		return known
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

// gist is a text's letters and then its numbers, which are the same in Markdown as on the page.
func gist(text string) string {
	return strings.Join(visible(text, unicode.IsLetter), "") + strings.Join(visible(text, unicode.IsNumber), " ")
}

// visible returns the runs of one kind of character that a reader sees.
func visible(markdown string, is func(rune) bool) []string {
	return strings.FieldsFunc(unseen.ReplaceAllString(markdown, " "), func(r rune) bool { return !is(r) })
}

// isRetold reports whether two values have the same numbers and most of their words in common, as Markdown and its text do.
func isRetold(a, b any) bool {
	words, numbers := [2]map[string]bool{{}, {}}, [2][]string{}
	for i, value := range []any{a, b} {
		jsonvalue.MapLeaves(value, func(leaf any) any {
			text, _ := leaf.(string)
			for _, word := range visible(text, unicode.IsLetter) {
				words[i][word] = true
			}
			numbers[i] = append(numbers[i], visible(itemNumber.ReplaceAllString(text, " "), unicode.IsNumber)...)
			return leaf
		})
		slices.Sort(numbers[i])
	}
	common := 0
	for word := range words[0] {
		if words[1][word] {
			common++
		}
	}
	return slices.Equal(numbers[0], numbers[1]) && 2*common >= max(len(words[0]), len(words[1]))
}
