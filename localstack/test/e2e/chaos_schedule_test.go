package e2e

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

const (
	// seedsToADeck is how many seeds in a row are dealt every kind of fault between them.
	seedsToADeck = 3
	// leaseLasts is how long a claimed lease lasts without renewal.
	leaseLasts = 15 * time.Second
)

// blow is one fault in a schedule. It comes later than at if its target has another fault or no work,
// and lasts longer if it has yet to hit anything.
type blow struct {
	faultKind
	at, lasts time.Duration

	began, ended time.Time
	hits         int
}

// schedule returns a seed's faults: one freeze, and its share of the other kinds, which may overlap.
func schedule(seed int) []*blow {
	deal, hand := (seed-1)/seedsToADeck, (seed-1)%seedsToADeck
	deck := slices.Clone(briefKinds)
	rand.New(rand.NewPCG(uint64(deal), 0)).Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })

	random := rand.New(rand.NewPCG(uint64(seed), 1))
	upTo := func(most time.Duration) time.Duration {
		return time.Duration(random.Int64N(int64(most))).Round(10 * time.Millisecond)
	}
	faults := []*blow{{faultKind: freezeKinds[hand%len(freezeKinds)], at: upTo(3 * time.Second), lasts: leaseLasts + upTo(2*time.Second)}}
	for i := hand; i < len(deck); i += seedsToADeck {
		faults = append(faults, &blow{faultKind: deck[i], at: upTo(14 * time.Second), lasts: 500*time.Millisecond + upTo(3*time.Second)})
	}
	slices.SortStableFunc(faults, func(a, b *blow) int { return cmp.Compare(a.at, b.at) })
	return faults
}

func (f *blow) String() string {
	const clock = "15:04:05.000"
	plan := fmt.Sprintf("at %5.2f s, for %5.2f s: %-26s", f.at.Seconds(), f.lasts.Seconds(), f.name)
	if f.began.IsZero() {
		return plan + " never began"
	}
	return fmt.Sprintf("%s %s to %s, %d %s", plan, f.began.Format(clock), f.ended.Format(clock), f.hits, f.unit)
}

func TestASeedFixesItsFaultsAndTheDefaultSeedsHaveEveryKind(t *testing.T) {
	var dealt []string
	for i := range seedsToADeck {
		faults := schedule(i + 1)
		assert.Equal(t, each(faults, (*blow).String), each(schedule(i+1), (*blow).String))
		dealt = append(dealt, each(faults, func(f *blow) string { return f.name })...)
	}
	assert.Subset(t, dealt, each(allKinds(), func(k faultKind) string { return k.name }))
}
