package pagework

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/learn/sample"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/workflow"
)

type siteFunc func() []sample.Result

func (f siteFunc) Answers(context.Context, *config.Job, []workflow.Task) ([]sample.Result, error) {
	return f(), nil
}

func TestAPanicFailsOneCallAndKeepsNoPlace(t *testing.T) {
	pool := NewPool(1)
	for range mostUnderWay + 1 {
		var bug *PanicError
		require.ErrorAs(t, pool.Run(t.Context(), nil, func(context.Context, sample.Site) error { panic("no such cell") }), &bug)
		assert.Equal(t, "no such cell", bug.Cause)
	}
}

func TestEndlessWorkIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		require.ErrorIs(t, NewPool(1).Run(t.Context(), nil, func(ctx context.Context, _ sample.Site) error {
			<-ctx.Done()
			return ctx.Err()
		}), ErrTooSlow)
	})
}

func TestOnlySoManyWaitForSitesAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			asked   atomic.Int32
			callers sync.WaitGroup
		)
		pool, answer := NewPool(1), make(chan []sample.Result)
		slow := siteFunc(func() []sample.Result { asked.Add(1); return <-answer })
		for range 2 * mostUnderWay {
			callers.Go(func() {
				assert.NoError(t, pool.Run(t.Context(), slow, func(ctx context.Context, site sample.Site) error {
					_, err := site.Answers(ctx, nil, nil)
					return err
				}))
			})
		}
		synctest.Wait()
		assert.EqualValues(t, mostUnderWay, asked.Load())
		close(answer)
		callers.Wait()
		assert.EqualValues(t, 2*mostUnderWay, asked.Load())
	})
}

func TestPagesPastTheRationFail(t *testing.T) {
	large := workflow.Answer{Text: make([]byte, 10<<20)}
	site := siteFunc(func() []sample.Result { return []sample.Result{{Answer: large}, {Answer: large}} })
	var reasons []outcome.Reason
	require.NoError(t, NewPool(1).Run(t.Context(), site, func(ctx context.Context, site sample.Site) error {
		for range 2 {
			results, err := site.Answers(ctx, nil, nil)
			require.NoError(t, err)
			reasons = append(reasons, results[0].Reason, results[1].Reason)
		}
		return nil
	}))
	assert.Equal(t, []outcome.Reason{"", "", "", outcome.TooLarge}, reasons)
}
