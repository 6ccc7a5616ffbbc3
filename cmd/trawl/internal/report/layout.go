package report

import (
	"slices"

	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
)

// facts returns a table of the labelled values that are not empty.
func facts(rows [][]string) []string {
	return terminal.Table(slices.DeleteFunc(rows, func(row []string) bool { return row[1] == "" }))
}

// section returns lines under a title, or nothing if there are none.
func section(title string, lines []string) []string {
	if len(lines) == 0 {
		return nil
	}
	return append([]string{title}, indent(lines)...)
}

func indent(lines []string) []string {
	for i := range lines {
		lines[i] = "  " + lines[i]
	}
	return lines
}

// table returns a row for each item, under head.
func table[T any](items []T, row func(T) []string, head ...string) []string {
	rows := [][]string{head}
	for _, item := range items {
		rows = append(rows, row(item))
	}
	return terminal.Table(rows)
}
