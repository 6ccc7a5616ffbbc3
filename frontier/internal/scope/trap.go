package scope

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// Lower limits would refuse real pages, such as /node/node/tree/node; higher ones let a site
// with several nesting links multiply further before it is caught.
const (
	maxRepeats  = 3
	maxSegments = 24
	maxParams   = 100
)

// checkTrap refuses the URLs that a site makes without end: a relative link that nests, or a
// query that gains a parameter on every page.
func checkTrap(u weburl.URL) *Refusal {
	if refusal := checkParts(u.Path()[1:], "/", "path segment", maxSegments); refusal != nil {
		return refusal
	}
	if refusal := checkParts(u.Route(), "/", "route segment", maxSegments); refusal != nil {
		return refusal
	}
	return checkParts(u.Query(), "&", "query parameter", maxParams)
}

func checkParts(s, separator, what string, limit int) *Refusal {
	count := strings.Count(s, separator) + 1
	if count > limit {
		return &Refusal{outcome.Trap, fmt.Sprintf("it has more than %d %ss", limit, what)}
	}
	if count <= maxRepeats {
		return nil
	}
	seen := make(map[string]int, count)
	for part := range strings.SplitSeq(s, separator) {
		// Numbers repeat honestly, as in /1/1/1/1 for a clause of a law.
		if seen[part]++; seen[part] > maxRepeats && strings.ContainsFunc(part, unicode.IsLetter) {
			return &Refusal{outcome.Trap, fmt.Sprintf("the %s %.40q occurs more than %d times", what, part, maxRepeats)}
		}
	}
	return nil
}
