package frontier_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier"
)

func TestProcessesThatAskAtOnceGetNoMoreSeatsThanTheCap(t *testing.T) {
	s := newStack(t)
	var seats atomic.Int64
	var asking sync.WaitGroup
	for _, process := range []*frontier.Frontier{s.worker, s.server, s.open(frontier.Worker), s.open(frontier.Worker)} {
		asking.Go(func() {
			grant, err := process.SettleSeats(t.Context(), frontier.SeatDemand{Limit: 3, Want: 2})
			assert.NoError(t, err)
			seats.Add(int64(grant.Seats))
		})
	}
	asking.Wait()
	assert.EqualValues(t, 3, seats.Load())
}

func TestSeatsEndWithTheirProcess(t *testing.T) {
	s := newStack(t)
	doomed := s.open(frontier.Worker)
	_, err := doomed.SettleSeats(t.Context(), frontier.SeatDemand{Limit: 2, Want: 2, Running: 2, Contexts: 17})
	require.NoError(t, err)
	grant, err := s.worker.SettleSeats(t.Context(), frontier.SeatDemand{Limit: 2, Want: 2})
	require.NoError(t, err)
	require.Zero(t, grant.Seats)
	use, err := s.server.BrowserUse(t.Context())
	require.NoError(t, err)
	require.Equal(t, frontier.BrowserUse{Browsers: 2, Contexts: 17}, use)

	require.NoError(t, doomed.Close())
	require.Eventually(t, func() bool {
		use, err := s.server.BrowserUse(t.Context())
		return err == nil && use == frontier.BrowserUse{}
	}, patience, 10*time.Millisecond)
	grant, err = s.worker.SettleSeats(t.Context(), frontier.SeatDemand{Limit: 2, Want: 2})
	require.NoError(t, err)
	assert.Equal(t, 2, grant.Seats)
}
