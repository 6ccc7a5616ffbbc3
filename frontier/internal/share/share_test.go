package share

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

var (
	high = Job{Num: 1, Priority: 10}
	low  = Job{Num: 2, Priority: 3}
	peer = Job{Num: 3, Priority: 3}
)

// fill takes one unit after another, and returns how many the job got.
func fill(p *Pool, job Job) (n int) {
	for p.TryAcquire(job, 1) {
		n++
	}
	return n
}

func TestAJobAloneHasTheWholePoolAndLaterOnesStartAtOnce(t *testing.T) {
	p := NewPool(512, 128)
	assert.Equal(t, 512, fill(p, low))
	assert.Equal(t, 43, fill(p, peer))
	assert.Equal(t, 40, fill(p, high))
	for num := range int32(10) {
		assert.Positive(t, fill(p, Job{Num: 10 + num}))
	}
	assert.Zero(t, fill(p, low))
}

func TestWhatIsGivenBackIsDividedByClassTenantAndJob(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, first := NewPool(200, 0), Job{Num: 9}
		want := map[Job]int64{high: 120, {Num: 4, Priority: 5}: 60, low: 5, peer: 5, {Num: 5, Tenant: uuid.New()}: 10}
		require.True(t, p.TryAcquire(first, 200))
		for job := range want {
			for range 200 {
				go func() { _ = p.Acquire(t.Context(), job, 1) }()
			}
		}
		synctest.Wait()
		p.Release(first, 200)
		synctest.Wait()
		for job, units := range want {
			assert.InDelta(t, units, p.members[job].held, 1, "%+v", job)
		}
	})
}

func TestALargeCallerIsNotPassedForEverAndHoldsUpNobodyOnceItLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := NewPool(10, 0)
		require.True(t, p.TryAcquire(high, 1))
		ctx, leave := context.WithCancel(t.Context())
		go func() { assert.ErrorIs(t, p.Acquire(ctx, low, 10), context.Canceled) }()
		synctest.Wait()
		go func() { assert.NoError(t, p.Acquire(t.Context(), high, 1)) }()
		synctest.Wait()
		assert.EqualValues(t, 1, p.Used())
		leave()
		synctest.Wait()
		assert.EqualValues(t, 2, p.Used())
	})
}

func TestAPoolKeepsItsBoundAndForgetsIdleJobs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, held, total := NewPool(20, 5), map[Job]int64{}, int64(0)
		for range 100 {
			job, units := rapid.SampledFrom([]Job{high, low, peer}).Draw(t, "job"), rapid.Int64Range(-20, 20).Draw(t, "units")
			if units <= 0 {
				units = max(units, -held[job])
				p.Release(job, -units)
			} else if !p.TryAcquire(job, units) {
				require.Greater(t, total+units, int64(20), "nothing that is free is withheld")
				continue
			}
			held[job], total = held[job]+units, total+units
			require.Equal(t, total, p.Used())
			require.LessOrEqual(t, total, int64(25))
		}
		for job, units := range held {
			p.Release(job, units)
		}
		require.Empty(t, p.members)
	})
}

func BenchmarkAPoolWithRoom(b *testing.B) {
	p := NewPool(512, 128)
	p.TryAcquire(low, 1)
	for b.Loop() {
		p.TryAcquire(low, 1)
		p.Release(low, 1)
	}
}
