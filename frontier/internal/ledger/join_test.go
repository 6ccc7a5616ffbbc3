package ledger_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier/internal/ledger"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
)

// clickThrough is a workflow of one step, whose lists each turn their pages with no new URL.
func clickThrough(method string, refs ...string) ledger.NewJob {
	spec := by(method, list())
	spec.Config.Steps = []config.Step{{Name: "list", Type: config.StepCrawl}}
	for _, ref := range refs {
		spec.Start = append(spec.Start, ledger.Link{Kind: ledger.KindPage, URL: at(ref)})
	}
	return spec
}

// clicked is a page of a list of the given length. A task's input has a byte for each click.
func clicked(task ledger.Task, length int) ledger.Result {
	r := stored()
	r.Items[0].Key = task.URL.String() + string(task.Input)
	if clicks := strings.Repeat("+", len(task.Input)+1); len(clicks) < length {
		r.Found = []ledger.Link{{Kind: ledger.KindPage, URL: task.URL, Identity: clicks, Input: []byte(clicks), Next: true, Keep: true}}
	}
	return of(task, r)
}

// turn commits a page of a list of three, and returns the tasks that join its batch.
func (j *job) turn(batch *ledger.Batch, task ledger.Task) []ledger.Task {
	j.Helper()
	require.NoError(j, j.worker.Commit(j.Context(), batch, ledger.Report{Results: []ledger.Result{clicked(task, 3)}}))
	return batch.Joined()
}

func TestAClickThroughStaysInOneBatch(t *testing.T) {
	j := newWorld(t).create(clickThrough(config.MethodBrowser, "/"))
	batch := j.nextInFleet()
	task := batch.Tasks[0]
	for _, clicks := range []string{"+", "++"} {
		joined := j.turn(batch, task)
		require.Len(t, joined, 1)
		assert.Empty(t, j.turn(batch, task), "a repeated commit joins nothing twice")
		assert.Empty(t, j.messages())
		task = joined[0]
		assert.Equal(t, clicks, string(task.Input))
	}
	assert.Empty(t, j.turn(batch, task))
	assert.EqualValues(t, 3, j.ended().LastRecord)
}

func TestATaskThatJoinedInACommitWhoseAnswerWasLostComesWithTheRetry(t *testing.T) {
	j := newWorld(t).create(clickThrough(config.MethodBrowser, "/"))
	batch := j.nextInFleet()
	unheard := j.turn(batch.Twin(), batch.Tasks[0])
	require.Len(t, unheard, 1)
	assert.Equal(t, unheard, j.turn(batch, batch.Tasks[0]))
}

func TestAClickIsQueuedWhileItsJobIsPausedOrHasNoRoom(t *testing.T) {
	w := newWorld(t)
	paused := w.create(clickThrough(config.MethodBrowser, "/"))
	batch := paused.nextInFleet()
	_, err := w.server.Pause(t.Context(), paused.num)
	require.NoError(t, err)
	assert.Empty(t, paused.turn(batch, batch.Tasks[0]))
	_, err = w.server.Resume(t.Context(), paused.num)
	require.NoError(t, err)
	assert.Equal(t, "+", string(paused.nextInFleet().Tasks[0].Input))

	spec := clickThrough(config.MethodBrowser, "/")
	spec.Config.MaxPages = 1
	full := w.create(spec)
	batch = full.nextInFleet()
	assert.Empty(t, full.turn(batch, batch.Tasks[0]))
	assert.Equal(t, outcome.StopMaxPages, full.run(nil).StopReason)
}

func TestAnAutoStepsClicksAreTheFleetsEvenAfterACrash(t *testing.T) {
	w := newWorld(t)
	gated := w.create(clickThrough(config.MethodAuto, "/"))
	gated.commit(gated.next(), pages{"/": escalated(outcome.Gated)})
	batch := gated.nextInFleet()
	joined := gated.turn(batch, batch.Tasks[0])
	require.Len(t, joined, 1)
	assert.Equal(t, outcome.Gated, joined[0].Escalated)
	gated.expireLeases()
	assert.Equal(t, joined, gated.nextInFleet().Tasks)

	plain := w.create(clickThrough(config.MethodAuto, "/"))
	batch = plain.next()
	assert.Empty(t, plain.turn(batch, batch.Tasks[0]), "a function cannot click")
	assert.Equal(t, outcome.Rendered, plain.nextInFleet().Tasks[0].Escalated)
}
