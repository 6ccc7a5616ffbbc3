package report

import trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"

// Env returns a table with a row for each ENV name.
func Env(variables []*trawlv1.EnvVariable) []string {
	return table(variables, func(v *trawlv1.EnvVariable) []string {
		return []string{v.GetName(), localTime(v.GetUpdatedAt())}
	}, "NAME", "SET")
}
