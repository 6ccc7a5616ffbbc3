package outage_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/frontier/internal/outage"
)

var start = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)

func second(n int) time.Time { return start.Add(time.Duration(n) * time.Second) }

func answer(origin string, at int) (contact outage.Contact) {
	contact.Answer(origin, second(at))
	return contact
}

// strangers is the first failures of n origins that have never answered.
func strangers(n, began int) (contact outage.Contact) {
	for i := range n {
		contact.Misses = append(contact.Misses, outage.Miss{Origin: fmt.Sprint("http://dead", i), Began: second(began), Unreached: true, First: true})
	}
	return contact
}

func miss(m outage.Miss) outage.Contact { return outage.Contact{Misses: []outage.Miss{m}} }

// waitOut returns how long a job waits if nothing more is heard.
func waitOut(s *outage.State) time.Duration {
	for s.Suspected() {
		s.Advance(s.NextRound)
	}
	return s.Waited
}

func TestAJobWaitsInProportionToTheEvidence(t *testing.T) {
	const live = "http://live"
	for name, c := range map[string]struct {
		contacts []outage.Contact
		want     time.Duration
	}{
		"a dead host":                     {[]outage.Contact{strangers(1, 0)}, 0},
		"only dead hosts":                 {[]outage.Contact{strangers(2000, 0)}, 30 * time.Second},
		"a few dead hosts at the end":     {[]outage.Contact{answer(live, 1), strangers(4, 2)}, 0},
		"many dead hosts among live ones": {[]outage.Contact{answer(live, 5), strangers(500, 2)}, 0},
		"ten hosts at once":               {[]outage.Contact{answer(live, 1), strangers(10, 2)}, 20 * time.Second},
		"every host at once":              {[]outage.Contact{answer(live, 1), strangers(2000, 2)}, outage.MaxPatience},
		"the site that just answered":     {[]outage.Contact{answer(live, 1), miss(outage.Miss{Origin: live, Began: second(2), Unreached: true})}, outage.MaxPatience},
		"one page that hangs up":          {[]outage.Contact{answer(live, 1), miss(outage.Miss{Origin: live, Began: second(2), First: true})}, 0},
		"the site's other scheme":         {[]outage.Contact{answer(live, 1), miss(outage.Miss{Origin: "https://live", Began: second(2), Unreached: true, First: true})}, 0},
		"an answer that is reported late": {[]outage.Contact{answer(live, 0), strangers(10, 2), answer(live, 1)}, 20 * time.Second},
	} {
		var s outage.State
		for _, contact := range c.contacts {
			s.Observe(contact, 0)
		}
		waited := waitOut(&s)
		assert.GreaterOrEqual(t, waited, c.want, name)
		assert.LessOrEqual(t, waited, c.want+min(c.want/2, 15*time.Second), name)
	}
}

func TestAnyWaitIsBoundedAndEndsWithAnAnswer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var s outage.State
		now := 0
		for range rapid.IntRange(1, 300).Draw(t, "steps") {
			now += rapid.IntRange(1, 100).Draw(t, "seconds")
			origin := fmt.Sprint("http://site", rapid.IntRange(0, 12).Draw(t, "site"))
			switch event := rapid.IntRange(0, 50).Draw(t, "event"); {
			case event == 50:
				waited := s.Waited > 0
				require.Equal(t, waited, s.Observe(answer(origin, now), 0))
				require.False(t, s.Suspected())
			case event < 20:
				s.Observe(miss(outage.Miss{Origin: origin, Began: second(now), Unreached: event%2 == 0, First: event%3 == 0}), 0)
			default:
				s.Advance(second(now))
			}
			require.LessOrEqual(t, s.Waited, outage.MaxPatience+15*time.Second)
			require.LessOrEqual(t, len(s.Origins), outage.Witnesses)
		}
	})
}
