package report

import (
	"slices"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// Rests returns a table with a row for each rest.
func Rests(rests []*trawlv1.HostRest) []string {
	return table(rests, func(rest *trawlv1.HostRest) []string {
		return []string{rest.GetHost(), localTime(rest.GetUntil()), rest.GetBinds(), rest.GetCause()}
	}, "HOST", "UNTIL", "BINDS", "CAUSE")
}

// LiftedRests says which rests have ended, and which have not.
func LiftedRests(response *trawlv1.LiftHostRestsResponse) []string {
	lines := section("Lifted:", Rests(response.GetLifted()))
	if remaining := response.GetRemaining(); len(remaining) > 0 {
		return slices.Concat(lines, section("Still in force, until the operator lifts it:", Rests(remaining)))
	}
	return lines
}
