package report

import (
	"fmt"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// Sink says in a line how a website's table stands, or nothing for nil.
func Sink(s *trawlv1.Sink) string {
	switch table := "The table " + s.GetTable(); {
	case s == nil:
		return ""
	case s.GetError() != "":
		return fmt.Sprintf("%s is behind since %s: %s", table, localTime(s.GetFailingSince()), s.GetError())
	case s.GetBehind():
		return table + " waits to be fed."
	case s.GetUnfitRows() > 0:
		return fmt.Sprintf("%s is up to date, with %s; values that no column can hold are in _unfit, in %s.",
			table, plural(s.GetRows(), "row"), plural(s.GetUnfitRows(), "row"))
	default:
		return fmt.Sprintf("%s is up to date, with %s.", table, plural(s.GetRows(), "row"))
	}
}
