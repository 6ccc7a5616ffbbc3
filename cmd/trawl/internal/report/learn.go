package report

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

const (
	learnedRows = 10
	learnedCell = 36
)

// Learned returns a table of the first rows that a learned config gave, and what is unsure about it.
func Learned(learned *trawlv1.LearnResponse) (lines []string) {
	if rows := gjson.Parse(learned.GetRows()).Array(); len(rows) > 0 {
		table := [][]string{nil}
		for _, column := range learned.GetColumns() {
			table[0] = append(table[0], terminal.Excerpt(column.GetName(), learnedCell))
		}
		for _, row := range rows[:min(len(rows), learnedRows)] {
			values, cells := row.Map(), []string{}
			for _, column := range learned.GetColumns() {
				cells = append(cells, learnedValue(asWritten(values[column.GetName()])))
			}
			table = append(table, cells)
		}
		lines = append(terminal.Table(table), "", fmt.Sprintf("Items on the page: %d. Rows shown: %d.", learned.GetItemCount(), len(table)-1))
	}
	if next := learned.GetNextUrl(); next != "" {
		lines = append(lines, "Next page: "+next)
	}
	for _, doubt := range learned.GetDoubts() {
		lines = append(lines, "Check: "+doubt)
	}
	for _, column := range learned.GetColumns() {
		if column.GetDoubt() != "" {
			lines = append(lines, "Check "+column.GetName()+": "+column.GetDoubt())
		}
	}
	return lines
}

// learnedValue shortens a link at its start, which is what links have in common.
func learnedValue(text string) string {
	if runes := []rune(text); len(runes) > learnedCell && (strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")) {
		return "…" + string(runes[len(runes)-learnedCell+1:])
	}
	return terminal.Excerpt(text, learnedCell)
}

// asWritten returns a value's text. A number keeps its digits, which gjson would round.
func asWritten(value gjson.Result) string {
	if value.Type == gjson.Number {
		return value.Raw
	}
	return value.String()
}
