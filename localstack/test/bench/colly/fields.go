package main

import (
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"
)

// fields are those of ../fields.yaml.
type fields struct {
	Heading     string   `json:"heading"`
	Description string   `json:"description"`
	Summary     string   `json:"summary"`
	Sections    []string `json:"sections"`
	Example     string   `json:"example"`
}

// The selectors are compiled once, as Trawl's are.
var (
	heading     = cascadia.MustCompile("h1")
	description = cascadia.MustCompile("meta[name=description]")
	summary     = cascadia.MustCompile("main .block, div p:not(noscript p)")
	sections    = cascadia.MustCompile("h2")
	example     = cascadia.MustCompile("pre")
)

func selectFields(page *goquery.Selection) *fields {
	return &fields{
		Heading:     firstText(page, heading),
		Description: page.FindMatcher(goquery.SingleMatcher(description)).AttrOr("content", ""),
		Summary:     firstText(page, summary),
		Sections:    page.FindMatcher(sections).Map(func(_ int, s *goquery.Selection) string { return textOf(s) }),
		Example:     firstText(page, example),
	}
}

// firstText returns the text of the first match that has one. Like Trawl, it looks past the first only if it must.
func firstText(page *goquery.Selection, selector goquery.Matcher) string {
	first := page.FindMatcher(goquery.SingleMatcher(selector))
	if text := textOf(first); text != "" || first.Length() == 0 {
		return text
	}
	for _, match := range page.FindMatcher(selector).EachIter() {
		if text := textOf(match); text != "" {
			return text
		}
	}
	return ""
}

func textOf(s *goquery.Selection) string { return strings.Join(strings.Fields(s.Text()), " ") }
