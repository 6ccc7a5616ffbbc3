package spend_test

import (
	"context"
	"log/slog"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/frontier" //nolint:depguard // a budget is a job's, and only the frontier makes jobs
	"github.com/trawl/trawl/localstack/test/servertest"
	"github.com/trawl/trawl/localstack/test/servertest/frontiertest"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/spend"
)

func TestMain(m *testing.M) { servertest.Main(m) }

var cent = spend.Dollars(0.01)

type world struct {
	*testing.T
	*frontier.Frontier
	db *pgxpool.Pool
}

func newWorld(t *testing.T) world {
	t.Parallel()
	db := servertest.Pool(t)
	return world{t, frontiertest.Server(t, db, slog.New(slog.DiscardHandler)), db}
}

func (w world) job(budget config.Budget, payer *uuid.UUID) frontier.Job {
	frozen := config.NewList()
	frozen.Budget = budget
	job, err := w.Create(w.Context(), frontier.NewJob{Tenant: database.DefaultTenant, Config: frozen, Payer: payer})
	require.NoError(w, err)
	return job
}

func (w world) reserve(job frontier.Job, most spend.Amount) (spend.Reservation, error) {
	return spend.New(w.db).Reserve(w.Context(), job.ID, spend.OpenAI, most)
}

// spent also checks that the sums which budgets go by are those of the rows.
func (w world) spent(job frontier.Job) spend.Amount {
	budget, err := spend.New(w.db).Budget(w.Context(), job.ID)
	require.NoError(w, err)
	var own, all spend.Amount
	require.NoError(w, w.db.QueryRow(w.Context(),
		`SELECT coalesce(sum(amount) FILTER (WHERE payer = $1), 0)::bigint, coalesce(sum(amount), 0)::bigint FROM costs`, job.Payer).Scan(&own, &all))
	assert.Equal(w, []spend.Amount{own, all}, []spend.Amount{budget.Spent, budget.SpentToday})
	return own
}

func TestWorkersAndChildJobsShareABudgetExactly(t *testing.T) {
	w := newWorld(t)
	budget := config.Budget{PerJob: new(0.10)}
	parent := w.job(budget, nil)
	jobs := []frontier.Job{parent, w.job(budget, &parent.ID)}
	var granted atomic.Int32
	var workers sync.WaitGroup
	for n := range 30 {
		workers.Go(func() {
			if _, err := w.reserve(jobs[n%2], cent); err == nil {
				granted.Add(1)
			} else {
				assert.Equal(t, &spend.LimitError{Limit: 10 * cent}, err)
			}
		})
	}
	workers.Wait()
	assert.EqualValues(t, 10, granted.Load())
	assert.Equal(t, 10*cent, w.spent(parent), "calls that were never settled count")
}

func TestADaysLimitCountsEveryJobAndEndsAtMidnight(t *testing.T) {
	w := newWorld(t)
	free, limited := w.job(config.Budget{}, nil), w.job(config.Budget{PerDay: new(0.05)}, nil)
	_, err := w.reserve(free, 5*cent)
	require.NoError(t, err)
	_, err = w.reserve(limited, 1)
	assert.Equal(t, &spend.LimitError{Limit: 5 * cent, Daily: true}, err)

	_, err = w.db.Exec(t.Context(), `UPDATE daily_costs SET day = day - 1`)
	require.NoError(t, err)
	_, err = w.reserve(limited, 5*cent)
	assert.NoError(t, err)
}

func TestWhatACallDidNotCostIsFreedEvenAfterCancellation(t *testing.T) {
	w := newWorld(t)
	job := w.job(config.Budget{PerJob: new(0.02)}, nil)
	first, err := w.reserve(job, cent)
	require.NoError(t, err)
	second, err := w.reserve(job, cent)
	require.NoError(t, err)
	_, err = w.reserve(job, cent)
	require.Error(t, err)

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	require.NoError(t, spend.New(w.db).Settle(cancelled, first, 150))
	require.NoError(t, spend.New(w.db).Refund(cancelled, second))
	assert.EqualValues(t, 150, w.spent(job))
	budget, err := spend.New(w.db).Budget(t.Context(), job.ID)
	require.NoError(t, err)
	assert.Nil(t, budget.Reached())
}

func TestAmountsKeepFractionsOfACent(t *testing.T) {
	for text, usd := range map[string]float64{"0.00": 0, "0.015": 0.015, "12.50": 12.5, "0.00000015": 0.15 / 1e6, "1000000.00": 1e6} {
		assert.Equal(t, text, spend.Dollars(usd).String())
	}
	rapid.Check(t, func(t *rapid.T) {
		amount := spend.Amount(rapid.Int64Range(0, 1e15).Draw(t, "amount"))
		usd, err := strconv.ParseFloat(amount.String(), 64)
		require.NoError(t, err)
		assert.Equal(t, amount, spend.Dollars(usd))
	})
}

func TestABadPriceIsRefusedByName(t *testing.T) {
	for _, text := range []string{"cheap", "-1", "NaN", "0,015", "1e7"} {
		_, err := spend.ReadPrice(func(string) string { return text }, "PRICE", 1)
		assert.ErrorContains(t, err, "PRICE: must be")
	}
}
