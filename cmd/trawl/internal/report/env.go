package report

import (
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// Env returns a table with a row for each ENV name.
func Env(variables []*trawlv1.EnvVariable) []string {
	rows := [][]string{{"NAME", "SET"}}
	for _, v := range variables {
		rows = append(rows, []string{v.GetName(), localTime(v.GetUpdatedAt())})
	}
	return terminal.Table(rows)
}
