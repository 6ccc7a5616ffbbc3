package pool_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/fleet/internal/pool"
	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/outcome"
)

func TestCookiesAndStorageStayWithinAJobsStep(t *testing.T) {
	w := newWorld(t)
	p := w.pool(pool.Config{MaxBrowsers: 2, ContextsPerBrowser: 2, Limits: pool.Limits{TabPages: 3}})
	job := newJob()
	nextStep := job
	nextStep.Step++

	w.visit(p, job, 1)
	w.visit(p, nextStep, 1)
	w.visit(p, job, 2)
	w.visit(p, job, 3)
	w.visit(p, job, 1) // The tab was worn.
	w.visit(p, newJob(), 1)
	assert.Len(t, w.started(), 1, "an idle tab makes room before another browser does")
}

func TestAHostThatOneJobNamedStaysGuardedForAnother(t *testing.T) {
	w := newWorld(t)
	p := w.pool(pool.Config{MaxBrowsers: 1, ContextsPerBrowser: 2})
	w.visit(p, newJob(), 1)
	other := newJob()
	other.Named = nil
	assert.Equal(t, outcome.AddressBlocked, w.failure(w.load(t.Context(), w.open(p, other), "/")).Reason)
}

func TestWaitersAreServedByPriorityAndThenInOrder(t *testing.T) {
	w := newWorld(t)
	p := w.pool(pool.Config{MaxBrowsers: 1, ContextsPerBrowser: 1, Limits: pool.Limits{Starved: silence}})
	job := newJob()
	urgent := job
	urgent.Priority++

	held := w.open(p, job)
	warnings := len(w.logged("no tab could be had"))
	first := w.ask(p, job)
	w.until("the wait is reported", func() bool { return len(w.logged("no tab could be had")) > warnings })
	second := w.ask(p, job)
	w.stillWaits(second)
	third := w.ask(p, urgent)
	w.stillWaits(third)
	brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := p.Open(brief, urgent)
	require.ErrorIs(t, err, context.DeadlineExceeded)

	held.Close()
	w.receive(third).Close()
	w.receive(first).Close()
	w.receive(second).Close()
}

func TestACancelledTasksContextIsClosed(t *testing.T) {
	w := newWorld(t)
	p := w.pool(pool.Config{MaxBrowsers: 1, ContextsPerBrowser: 1})
	tab := w.open(p, newJob())
	ctx, cancel := context.WithCancel(t.Context())
	loading := w.hang(ctx, tab)
	w.untilInUse(1, 1)

	cancel()
	require.ErrorIs(t, <-loading, context.Canceled)
	tab.Close()
	w.untilInUse(1, 0)
	w.until("the request is dropped", func() bool { return w.hanging.Load() == 0 })
}

func TestAnIdlePoolLetsGoOfEverything(t *testing.T) {
	w := newWorld(t)
	const moment = 300 * time.Millisecond
	p := w.pool(pool.Config{MaxBrowsers: 1, ContextsPerBrowser: 1, Limits: pool.Limits{TabIdle: moment, BrowserIdle: moment, SeatIdle: moment}})
	job := newJob()
	w.visit(p, job, 1)

	w.untilGone(w.started()[0])
	w.until("the seat is free", func() bool {
		var rows int
		return w.db.QueryRow(t.Context(), `SELECT count(*) FROM browsers`).Scan(&rows) == nil && rows == 0
	})
	queries := w.db.Stat().AcquireCount()
	assert.Never(t, func() bool { return w.db.Stat().AcquireCount() > queries }, 3*silence, silence/2, "Postgres is left alone")
	w.visit(p, job, 1)
}

func TestShortMemoryCostsTheLowestPriorityItsTabButNotAllWork(t *testing.T) {
	w := newWorld(t)
	p := w.pool(pool.Config{MaxBrowsers: 1, ContextsPerBrowser: 3})
	urgent := newJob()
	urgent.Priority++
	low, high := w.open(p, newJob()), w.open(p, urgent)
	w.visit(p, newJob(), 1)
	loading := w.hang(t.Context(), low)

	w.percentMemory.Store(97)
	assert.Equal(t, render.Evicted, w.failure(<-loading).Loss)
	low.Close()
	w.untilInUse(1, 1)
	require.ErrorContains(t, p.Admit(t.Context()), "memory")
	next := w.ask(p, urgent)
	w.stillWaits(next)
	w.seen(high, 1)
	high.Close()
	last := w.receive(next)

	w.percentMemory.Store(60)
	w.visit(p, newJob(), 1)
	require.NoError(t, p.Admit(t.Context()))
	last.Close()
}
