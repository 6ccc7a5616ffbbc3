package pool_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/fleet/internal/pool"
	"github.com/trawl/trawl/functions/render"
)

// mostAtOnce returns the most browsers that the log shows to have run together.
func (w *world) mostAtOnce() (most int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	running := 0
	for _, l := range w.lines {
		running += map[string]int{"browser started": 1, "browser stopped": -1, "browser crashed": -1}[l.Msg]
		most = max(most, running)
	}
	return most
}

func TestTwoPoolsShareTheCap(t *testing.T) {
	w := newWorld(t)
	config := pool.Config{MaxBrowsers: 2, ContextsPerBrowser: 1}
	first, second, job := w.pool(config), w.pool(config), newJob()
	older, newer := w.open(first, job), w.open(first, job)
	w.untilInUse(2, 2)
	require.ErrorContains(t, second.Admit(t.Context()), "MAX_BROWSERS")
	theirs, third := w.ask(second, job), w.ask(first, job)
	w.stillWaits(theirs)

	// However busy the first pool stays, the second gets a browser.
	newer.Close()
	var tab render.Tab
	for tab == nil {
		select {
		case tab = <-theirs:
		case again := <-third:
			third = w.ask(first, job)
			w.stillWaits(third)
			again.Close()
		case <-time.After(patience):
			require.Fail(t, "no tab was given")
		}
	}
	require.NoError(t, second.Admit(t.Context()))
	w.seen(older, 1)
	assert.Equal(t, 2, w.mostAtOnce())
}

func TestTheOnlySeatPassesToAPoolWhoseTasksWait(t *testing.T) {
	w := newWorld(t)
	config := pool.Config{MaxBrowsers: 1, ContextsPerBrowser: 2, Limits: pool.Limits{BrowserIdle: time.Hour}}
	first, second, job := w.pool(config), w.pool(config), newJob()
	require.NoError(t, first.Admit(t.Context()))
	require.Error(t, second.Admit(t.Context()), "the seat is kept for the batch")
	assert.Empty(t, w.started())
	held := w.open(first, job)

	theirs := w.ask(second, job)
	w.until("the first pool takes no more batches", func() bool { return first.Admit(t.Context()) != nil })
	w.visit(first, job, 1)
	held.Close()
	w.seen(w.receive(theirs), 1)
	assert.Equal(t, 1, w.mostAtOnce())
}
