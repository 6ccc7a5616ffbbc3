package report

import (
	"encoding/json"
	"fmt"

	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

const (
	matchedNothing = "matched nothing"
	// valueWidth is enough of a value to recognise it by.
	valueWidth = 100
)

// Preview returns each page that a config was tried on, with its fields, and then what went wrong.
func Preview(preview *trawlv1.PreviewResponse) []string {
	var lines []string
	for _, page := range preview.GetPages() {
		lines = append(lines, "Step "+page.GetStep()+": "+page.GetUrl())
		lines = append(append(lines, indent(previewPage(page))...), "")
	}
	for _, failure := range preview.GetFailures() {
		lines = append(lines, Why(failure)[0])
		if advice := remedy(failure.GetReason()); advice != "" {
			lines = append(lines, "  "+advice)
		}
	}
	for _, warning := range preview.GetWarnings() {
		lines = append(lines, "Warning: "+warning)
	}
	if last := len(lines) - 1; last >= 0 && lines[last] == "" {
		return lines[:last]
	}
	return lines
}

// PreviewFailure says why a config did not pass its preview, or nothing if it did.
func PreviewFailure(preview *trawlv1.PreviewResponse) string {
	if len(preview.GetPages()) == 0 {
		return "no page could be read"
	}
	items := map[string]int{}
	for _, page := range preview.GetPages() {
		items[page.GetStep()] += max(len(page.GetItems()), int(page.GetItemCount()))
	}
	for _, page := range preview.GetPages() {
		if items[page.GetStep()] == 0 {
			return fmt.Sprintf("the step %q found no items", page.GetStep())
		}
	}
	var failed int64
	for _, failure := range preview.GetFailures() {
		if failure.GetState() == trawlv1.UrlState_URL_STATE_FAILED {
			failed++
		}
	}
	if failed > 0 {
		return plural(failed, "URL") + " failed"
	}
	return ""
}

func previewPage(page *trawlv1.PreviewPage) []string {
	var lines []string
	switch items := page.GetItems(); {
	case len(items) == 0 && page.GetItemCount() > 0:
		lines = []string{"no items: where keeps none of them"}
	case len(items) == 0:
		lines = []string{"no items: their selector or path " + matchedNothing}
	case page.GetItemCount() <= 1:
		lines = previewFields(items[0])
	default:
		for i, item := range items {
			lines = append(lines, fmt.Sprintf("Item %d of %s", i+1, number(page.GetItemCount())))
			lines = append(lines, indent(previewFields(item))...)
		}
	}
	if page.GetNextUrl() != "" {
		lines = append(lines, "Next page: "+page.GetNextUrl())
	} else if page.GetNextClick() {
		lines = append(lines, "Next page: by a click")
	}
	return lines
}

// previewFields leaves strings in quotes, so that no value can be taken for the lack of one.
func previewFields(item *trawlv1.PreviewItem) []string {
	var rows [][]string
	for _, field := range item.GetFields() {
		shown := matchedNothing
		if field.GetMatched() {
			shown = value(field.GetValue())
		} else if u := field.GetUnconverted(); u != nil {
			shown = "no value; " + notConverted(u)
		}
		rows = append(rows, []string{field.GetName(), shown})
	}
	return terminal.Table(rows)
}

// value shortens a JSON value to part of a line.
func value(text string) string {
	if s, ok := jsonString(text); ok {
		return `"` + terminal.Excerpt(s, valueWidth) + `"`
	}
	return terminal.Excerpt(text, valueWidth)
}

func jsonString(text string) (s string, ok bool) {
	ok = text != "null" && json.Unmarshal([]byte(text), &s) == nil
	return s, ok
}
