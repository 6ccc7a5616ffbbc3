package terminal

import (
	"strings"
	"text/tabwriter"
)

// Table returns a line for each row, with its cells escaped and aligned in columns.
func Table(rows [][]string) []string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = Escape(cell)
		}
		_, _ = w.Write([]byte(strings.Join(cells, "\t") + "\n")) // A Builder cannot fail.
	}
	_ = w.Flush()
	var lines []string
	for line := range strings.Lines(text.String()) {
		lines = append(lines, strings.TrimRight(line, " \n"))
	}
	return lines
}
