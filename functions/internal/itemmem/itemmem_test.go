package itemmem

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// reading reads a page whose need turns out larger than it first seemed, and closes done.
func reading(t *testing.T, l *Limiter, seems, needs int64) (h *Hold, done chan struct{}) {
	h, done = l.Hold(), make(chan struct{})
	go func() {
		defer close(done)
		var denied error
		assert.NoError(t, h.Read(t.Context(), seems, func() { denied = h.Grow(needs) }))
		assert.NoError(t, denied)
	}()
	synctest.Wait()
	return h, done
}

func isClosed(c chan struct{}) bool {
	synctest.Wait()
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func TestHugePagesTakeTurnsAndHoldUpNoOrdinaryOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := New()
		first, done := reading(t, l, free, heavyPool)
		require.True(t, isClosed(done))
		second, waiting := reading(t, l, free, heavyPool)
		require.False(t, isClosed(waiting))
		ordinary, done := reading(t, l, free+1, light)
		require.True(t, isClosed(done))
		largestOrdinary, done := reading(t, l, light, light)
		require.True(t, isClosed(done))
		largestOrdinary.Release()

		first.Keep(heavyPool / 2)
		require.False(t, isClosed(waiting), "the first one's items are not committed")
		first.Release()
		require.True(t, isClosed(waiting))

		second.Release()
		ordinary.Keep(free)
		assert.True(t, l.heavy.TryAcquire(heavyPool) && l.light.TryAcquire(lightPool), "all was given back")
	})
}

func TestAPageThatWaitsForSomethingElseLetsOthersIn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := New()
		reading(t, l, heavyPool, heavyPool)
		brief, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		require.ErrorIs(t, l.Hold().Read(brief, heavyPool, func() {}), context.DeadlineExceeded)
		next := l.Hold()
		require.NoError(t, next.Read(t.Context(), heavyPool, func() {}))
		next.Release()
	})
}

func TestAPageThatCanNeverFitIsRefusedAtOnce(t *testing.T) {
	l, reads := New(), 0
	h := l.Hold()
	require.NoError(t, h.Read(t.Context(), 0, func() {
		reads++
		assert.ErrorContains(t, h.Grow(l.page+1), "MiB of memory")
	}))
	assert.Equal(t, 1, reads)
}
