// Package outage tells, from how a job's requests end, whether everything has failed at once, and how
// long the job should wait for that to pass. It is pure: the ledger stores a State with each job.
//
// Only requests that began after the job's last answer are evidence. So dead hosts among live ones
// are none, however many they are.
package outage

import (
	"slices"
	"time"
)

const (
	// MaxPatience is the longest that a job waits for one outage.
	MaxPatience = 10 * time.Minute
	// Witnesses is how many of the origins that answered last are remembered. One of them that
	// cannot be reached earns MaxPatience by itself.
	Witnesses = 8
	// Other failures may each have a cause of their own. From minMisses on, each earns perMiss.
	minMisses = 5
	perMiss   = 2 * time.Second
	// unprovenPatience is the most for a job that has never had an answer, whose hosts may all be dead.
	unprovenPatience = 30 * time.Second

	// Probes is how many URLs a waiting job tries in each round.
	Probes = 8
	// The first round comes minPause after the first failure, which gives other hosts time to answer.
	minPause = 2 * time.Second
	maxPause = 15 * time.Second
)

// Contact is what a worker's requests have shown since its last report.
type Contact struct {
	// AnsweredAt is when a site last answered well, and Origins are the last that did, oldest first.
	AnsweredAt time.Time
	Origins    []string
	Misses     []Miss
}

// Miss is a request that got no answer, or one for robots.txt that got no usable one.
type Miss struct {
	Origin, Cause string
	Began         time.Time
	// Unreached is set if the URL cannot have been the cause: no connection was made, or robots.txt failed too.
	Unreached bool
	// First is set on a URL's first attempt, so that no URL counts twice.
	First bool
}

// Answer notes that an origin has answered well.
func (c *Contact) Answer(origin string, at time.Time) {
	c.AnsweredAt, c.Origins = at, remember(c.Origins, origin)
}

func remember(origins []string, origin string) []string {
	origins = append(slices.DeleteFunc(origins, func(known string) bool { return known == origin }), origin)
	return origins[max(len(origins)-Witnesses, 0):]
}

// State is what a job knows of an outage.
type State struct {
	AnsweredAt time.Time `json:"answered_at,omitzero"`
	Origins    []string  `json:"origins,omitempty"`
	Silence
}

// Silence is the failures since a job's last answer, and what it has done about them.
type Silence struct {
	// Since and Cause are those of the first.
	Since time.Time `json:"since,omitzero"`
	Cause string    `json:"cause,omitempty"`
	// WitnessLost is set once one of Origins could not be reached. Misses counts the other failures.
	WitnessLost bool `json:"witness_lost,omitempty"`
	Misses      int  `json:"misses,omitempty"`

	// Waiting is set while the job starts only Probes more URLs before NextRound.
	Waiting   bool      `json:"waiting,omitempty"`
	Probes    int       `json:"probes,omitempty"`
	NextRound time.Time `json:"next_round,omitzero"`
	// Waited adds up the pauses between rounds. Unlike the clock, it stands still while the job is
	// paused or its machine sleeps.
	Waited time.Duration `json:"waited,omitempty"`
}

// Observe takes in a worker's report, whose times are ahead of the state's by skew. It reports whether
// that ends an outage for which the job has waited.
func (s *State) Observe(contact Contact, skew time.Duration) (recovered bool) {
	for _, origin := range contact.Origins {
		s.Origins = remember(s.Origins, origin)
	}
	if at := contact.AnsweredAt.Add(-skew); len(contact.Origins) > 0 && at.After(s.AnsweredAt) {
		if s.AnsweredAt = at; at.After(s.Since) {
			recovered, s.Silence = s.Waited > 0, Silence{}
		}
	}
	for _, miss := range contact.Misses {
		began, witness := miss.Began.Add(-skew), miss.Unreached && slices.Contains(s.Origins, miss.Origin)
		switch {
		case began.Before(s.AnsweredAt), !witness && !miss.First:
			continue
		case witness:
			s.WitnessLost = true
		default:
			s.Misses++
		}
		if s.Since.IsZero() {
			s.Since, s.Cause, s.NextRound = began, miss.Cause, began.Add(minPause)
		}
	}
	return recovered
}

func (s *State) patience() time.Duration {
	switch earned := time.Duration(s.Misses) * perMiss; {
	case s.WitnessLost:
		return MaxPatience
	case s.Misses < minMisses:
		return 0
	case s.AnsweredAt.IsZero():
		return min(earned, unprovenPatience)
	default:
		return min(earned, MaxPatience)
	}
}

// Suspected reports whether a URL that fails now may be the victim of an outage that the job waits out.
func (s *State) Suspected() bool {
	return s.Waiting || s.Waited < s.patience()
}

// Outlasted reports whether an outage has gone on for longer than the job would wait.
func (s *State) Outlasted() bool {
	return s.Waited > 0 && !s.Suspected()
}

// Advance starts the next round if that is due, or ends the wait if patience has run out. It reports
// whether it did either.
func (s *State) Advance(now time.Time) bool {
	if !s.Suspected() || now.Before(s.NextRound) {
		return false
	}
	if s.Waiting = s.Waited < s.patience(); s.Waiting {
		pause := min(max(s.Waited/2, minPause), maxPause)
		s.Probes, s.NextRound, s.Waited = Probes, now.Add(pause), s.Waited+pause
	}
	return true
}
