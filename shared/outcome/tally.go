package outcome

import (
	"cmp"
	"slices"
)

// Tally counts a job's page URLs by step, state and reason. It holds no zero counts, and is
// sorted, so equal tallies are equal slices.
type Tally []Count

// Count is one line of a Tally.
type Count struct {
	Step   int    `json:"step"`
	State  State  `json:"state"`
	Reason Reason `json:"reason"`
	N      int64  `json:"n"`
}

// Add adds c.N, which may be negative, to the matching line.
func (t *Tally) Add(c Count) {
	i, found := slices.BinarySearchFunc(*t, c, func(a, b Count) int {
		return cmp.Or(cmp.Compare(a.Step, b.Step), cmp.Compare(a.State, b.State), cmp.Compare(a.Reason, b.Reason))
	})
	if found {
		(*t)[i].N += c.N
	} else {
		*t = slices.Insert(*t, i, c)
	}
	if (*t)[i].N == 0 {
		*t = slices.Delete(*t, i, i+1)
	}
}

// In returns how many URLs are in any of the given states.
func (t Tally) In(states ...State) (n int64) {
	for _, c := range t {
		if slices.Contains(states, c.State) {
			n += c.N
		}
	}
	return n
}

// For returns how many URLs have the given reason.
func (t Tally) For(reason Reason) (n int64) {
	for _, c := range t {
		if c.Reason == reason {
			n += c.N
		}
	}
	return n
}
