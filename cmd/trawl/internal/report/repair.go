package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// repairCell is how much of a value a repair's rows show.
const repairCell = 40

// Repair returns the difference that a repair makes to the config and to the rows.
func Repair(r *trawlv1.Repair) []string {
	lines := []string{"Changes to the config:"}
	for _, change := range r.GetChanges() {
		lines = append(lines, "  "+change.GetPath())
		if change.GetBefore() != "" {
			lines = append(lines, "    - "+change.GetBefore())
		}
		if change.GetAfter() != "" {
			lines = append(lines, "    + "+change.GetAfter())
		}
	}
	lines = slices.Concat(lines, section("Rows before:", rowTable(r.GetRowsBefore())), section("Rows after:", rowTable(r.GetRowsAfter())))
	lines = append(lines, fmt.Sprintf("Checked against %s of the last good run (job %s): %s came out the same.",
		plural(int64(r.GetRemembered()), "row"), shortID(r.GetGoodJobId()), number(int64(r.GetReproduced()))))
	if dropped := r.GetDroppedFields(); len(dropped) > 0 {
		lines = append(lines, "These fields were not found, and will be empty: "+strings.Join(dropped, ", "))
	}
	return append(lines, r.GetWarnings()...)
}

// rowTable lays out a JSON list of objects.
func rowTable(list string) []string {
	rows := gjson.Parse(list).Array()
	if len(rows) == 0 {
		return []string{"(none)"}
	}
	var names []string
	for _, row := range rows {
		for _, name := range row.Get("@keys").Array() {
			if !slices.Contains(names, name.Str) {
				names = append(names, name.Str)
			}
		}
	}
	table := [][]string{names}
	for _, row := range rows {
		values := row.Map()
		cells := make([]string, len(names))
		for i, name := range names {
			cells[i] = terminal.Excerpt(asWritten(values[name]), repairCell)
		}
		table = append(table, cells)
	}
	return terminal.Table(table)
}
