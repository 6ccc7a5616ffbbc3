package webhook

import (
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/netguard"
	"github.com/trawl/trawl/shared/outbox"
)

func TestAFailedDeliveryIsRetriedUnderItsIDWhenItIsDue(t *testing.T) {
	w, ids, reply := newWorld(t), make(chan string, 3), answers(503, 204)
	e := serve(t, func(w http.ResponseWriter, r *http.Request) {
		ids <- r.Header.Get("Webhook-Id")
		w.Header().Set("Retry-After", "3600")
		reply(w, r)
	})
	hook := w.create(e)
	w.raise(outbox.JobCompleted)
	w.round()
	d := w.only(hook)
	assert.Equal(t, Pending, d.Status)
	assert.Equal(t, "the endpoint answered 503", d.Error)
	assert.Greater(t, w.round(), 50*time.Minute, "the sender sleeps until Retry-After")
	assert.EqualValues(t, 1, e.requests.Load())

	w.retry()
	require.Equal(t, Delivered, w.only(hook).Status)
	assert.Equal(t, []string{d.ID.String(), d.ID.String()}, []string{<-ids, <-ids})
	assert.Zero(t, w.round(), "with nothing pending the sender sets no timer")
}

func TestADeliveryIsGivenUpAfterTenAttempts(t *testing.T) {
	w, e := newWorld(t), serve(t, answers(500))
	hook := w.create(e)
	w.raise(outbox.JobFailed)
	for range 12 {
		w.retry()
	}
	assert.Equal(t, Failed, w.only(hook).Status)
	assert.EqualValues(t, 10, e.requests.Load())
}

func TestADeliveryIsGivenUpAfterAWeekUnlessItWasNeverTried(t *testing.T) {
	w := newWorld(t)
	hook := w.create(serve(t, answers(500)))
	w.raise(outbox.JobFailed)
	_, err := w.DB.Exec(t.Context(), `UPDATE deliveries SET created_at = now() - interval '8 days'`)
	require.NoError(t, err)
	require.NoError(t, w.prune(t.Context()))
	assert.Equal(t, Pending, w.only(hook).Status)
	w.round()
	require.NoError(t, w.prune(t.Context()))
	assert.Equal(t, Failed, w.only(hook).Status)
}

func TestAWaitHonoursRetryAfterWithinBounds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		attempt, asked := rapid.IntRange(1, len(backoff)).Draw(t, "attempt"), time.Duration(rapid.Int64().Draw(t, "asked"))
		status, wait := answer{status: 429, fault: "busy", retryAfter: asked}.next(attempt, rapid.Float64Range(0, 1).Draw(t, "jitter"))
		require.Equal(t, Pending, status)
		assert.GreaterOrEqual(t, *wait, max(backoff[attempt-1], min(asked, 12*time.Hour)))
		assert.Less(t, *wait, 14*time.Hour)
	})
}

func TestGoneDisablesAWebhookUntilATestGetsThrough(t *testing.T) {
	w, e := newWorld(t), serve(t, answers(410, 200))
	hook := w.create(e)
	w.raise(outbox.JobCompleted)
	w.raise(outbox.JobCompleted)
	w.round()
	w.raise(outbox.JobCompleted)
	found := w.deliveries(hook)
	require.Len(t, found, 2)
	assert.Equal(t, []Status{Failed, Failed}, []Status{found[0].Status, found[1].Status})

	_, err := w.Test(t.Context(), hook)
	require.NoError(t, err)
	w.raise(outbox.JobCompleted)
	w.round()
	assert.Equal(t, Delivered, w.deliveries(hook)[0].Status)
	assert.EqualValues(t, 3, e.requests.Load())
}

func TestTheGuardHoldsAtCreationAndAtEachAttempt(t *testing.T) {
	w, e := newWorld(t), serve(t, answers(200))
	hook := w.create(e)
	strict := w.Config
	strict.Policy = netguard.Policy{}
	w.Service = New(strict)

	_, _, err := w.Create(t.Context(), Spec{Tenant: database.DefaultTenant, URL: e.url})
	require.ErrorContains(t, err, "--allow-net")
	w.raise(outbox.JobCompleted)
	w.round()
	assert.Contains(t, w.only(hook).Error, "--allow-net")
	assert.Zero(t, e.requests.Load())
}

func TestARedirectIsNotFollowed(t *testing.T) {
	w, beyond := newWorld(t), serve(t, answers(200))
	hook := w.create(serve(t, http.RedirectHandler(beyond.url, http.StatusTemporaryRedirect).ServeHTTP))
	w.raise(outbox.JobCompleted)
	w.round()
	assert.Contains(t, w.only(hook).Error, "redirects are not followed")
	assert.Zero(t, beyond.requests.Load())
}

func TestAWebhookGetsOnlyItsEventsAndEachOnceFromManySenders(t *testing.T) {
	w, e := newWorld(t), serve(t, answers(200))
	hook := w.create(e, "job.failed")
	w.raise(outbox.JobCompleted)
	w.raise(outbox.JobFailed)
	var senders sync.WaitGroup
	for range 4 {
		senders.Go(func() { w.round() })
	}
	senders.Wait()
	assert.Equal(t, outbox.JobFailed, w.only(hook).Event)
	assert.EqualValues(t, 1, e.requests.Load())
}
