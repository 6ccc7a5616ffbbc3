package seat

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestSeatsAreSharedOut(t *testing.T) {
	t.Parallel()
	early, late := new(time.Unix(1, 0)), new(time.Unix(2, 0))
	for name, c := range map[string]struct {
		self   process
		others []process
		demand Demand
		want   Grant
	}{
		"no more than the cap":             {process{}, []process{{Seats: 2}}, Demand{Limit: 3, Want: 2}, Grant{1, 1}},
		"what is not wanted is freed":      {process{Seats: 3}, nil, Demand{Limit: 3, Want: 1}, Grant{1, 1}},
		"the first in line is served":      {process{InLineAt: early}, []process{{InLineAt: late, Blocked: true}}, Demand{Limit: 1, Want: 1}, Grant{1, 1}},
		"the second in line is not":        {process{InLineAt: late}, []process{{InLineAt: early}}, Demand{Limit: 1, Want: 1}, Grant{}},
		"a first seat before a second":     {process{Seats: 1}, []process{{InLineAt: early}}, Demand{Limit: 2, Want: 2}, Grant{1, 1}},
		"whoever has most gives one up":    {process{Seats: 2}, []process{{Seats: 1}, {InLineAt: early}}, Demand{Limit: 3, Want: 2}, Grant{2, 1}},
		"and nobody else":                  {process{Seats: 2}, []process{{Seats: 3}, {InLineAt: early}}, Demand{Limit: 5, Want: 2}, Grant{2, 2}},
		"a last seat is kept":              {process{Seats: 1}, []process{{InLineAt: early}}, Demand{Limit: 1, Want: 1}, Grant{1, 1}},
		"unless another is blocked":        {process{Seats: 1}, []process{{InLineAt: early, Blocked: true}}, Demand{Limit: 1, Want: 1}, Grant{1, 0}},
		"browsers over the cap are to end": {process{}, []process{{Seats: 1}}, Demand{Limit: 2, Want: 2, Running: 2}, Grant{2, 1}},
	} {
		assert.Equal(t, c.want, share(c.self, c.others, c.demand), name)
	}
}

func TestTheCapHoldsAndNoProcessStarves(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.IntRange(1, 5).Draw(t, "limit")
		all := make([]process, rapid.IntRange(1, 6).Draw(t, "processes"))
		var clock int64
		settle := func(i, want int) Grant {
			self := all[i]
			self.Holder = int64(i)
			grant := share(self, slices.Delete(slices.Clone(all), i, i+1), Demand{Limit: limit, Want: want, Blocked: true})
			if clock++; grant.Seats > 0 || want == 0 {
				self.InLineAt = nil
			} else if self.InLineAt == nil {
				self.InLineAt = new(time.Unix(clock, 0))
			}
			self.Seats, self.Blocked = grant.Seats, true
			all[i] = self
			taken := 0
			for _, p := range all {
				taken += p.Seats
			}
			require.LessOrEqual(t, taken, limit)
			return grant
		}
		for range rapid.IntRange(0, 30).Draw(t, "steps") {
			settle(rapid.IntRange(0, len(all)-1).Draw(t, "process"), rapid.IntRange(0, 6).Draw(t, "want"))
		}

		served := make([]bool, len(all))
		for range 4 * len(all) {
			for i := range all {
				grant := settle(i, limit)
				served[i] = served[i] || grant.Seats > 0
				if grant.Keep < grant.Seats {
					settle(i, grant.Keep)
				}
			}
		}
		require.NotContains(t, served, false)
	})
}
