package bodymem

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/obtain/fetch"
	"github.com/trawl/trawl/shared/weburl"
)

var job = frontier.Sharer{Num: 1}

func TestLargeBodiesWaitForRoomAndHoldUpNoSmallOne(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		size, _ := strconv.Atoi(r.URL.RawQuery)
		_, _ = w.Write(make([]byte, size))
	}))
	defer server.Close()
	client := fetch.NewClient(fetch.Config{})
	defer client.Close()
	limiter := New()
	read := func(size int, wait time.Duration) (*Reservation, error) {
		response, err := client.Do(t.Context(), fetch.Request{URL: weburl.MustParse(server.URL + "?" + strconv.Itoa(size)), Trusted: true})
		require.NoError(t, err)
		defer response.Close()
		ctx, cancel := context.WithTimeout(t.Context(), wait)
		defer cancel()
		hold := limiter.Reservation(job)
		body, err := hold.ReadAll(ctx, response, largePool)
		if err == nil {
			assert.Len(t, body, size)
		}
		return hold, err
	}

	first, err := read(2*small, time.Minute)
	require.NoError(t, err)
	_, err = read(2*small, 50*time.Millisecond)
	require.ErrorIs(t, err, ErrNoRoom)
	_, err = read(small, time.Minute)
	require.NoError(t, err)

	first.Release()
	_, err = read(2*small, time.Minute)
	require.NoError(t, err)
}

func TestPagesAtTheLimitAreWorkedOnOneAtATime(t *testing.T) {
	t.Parallel()
	const page = 10 << 20
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, page)) }))
	defer server.Close()
	client := fetch.NewClient(fetch.Config{})
	defer client.Close()
	response, err := client.Do(t.Context(), fetch.Request{URL: weburl.MustParse(server.URL), Trusted: true})
	require.NoError(t, err)
	defer response.Close()
	limiter := New()
	limiter.maxWork = time.Hour
	first, second := limiter.Reservation(job), limiter.Reservation(job)
	_, err = first.ReadAll(t.Context(), response, page)
	require.NoError(t, err)

	brief, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	require.ErrorIs(t, second.Reserve(brief, page), ErrNoRoom)
	require.NoError(t, limiter.Reservation(job).Reserve(t.Context(), small), "a small one does not wait")

	first.Release()
	require.NoError(t, second.Reserve(t.Context(), largePool), "neither has kept anything")
}

func TestAPageThatWaitsForSomethingElseLeavesTheWorkPool(t *testing.T) {
	t.Parallel()
	limiter := New()
	limiter.maxWork = time.Millisecond
	stalled, next := limiter.Reservation(job), limiter.Reservation(job)
	require.NoError(t, stalled.Reserve(t.Context(), workPool))

	patient, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	require.NoError(t, next.Reserve(patient, workPool))
	stalled.Release()
	next.Release()
	require.True(t, limiter.work.TryAcquire(job, workPool), "each share was given back")
	require.False(t, limiter.work.TryAcquire(job, 1), "and only once")
}

func TestOneJobsSlowDownloadsLeaveRoomForAnothersLargeBody(t *testing.T) {
	t.Parallel()
	const page = 10 << 20
	limiter := New()
	for range largePool / page {
		require.NoError(t, limiter.Reservation(job).takeRoom(t.Context(), page))
	}
	require.False(t, limiter.first.large.TryAcquire(job, page))
	require.NoError(t, limiter.Reservation(frontier.Sharer{Num: 2}).Reserve(t.Context(), page))
}

func TestASecondBodyFindsRoomThoughFirstOnesHaveTakenAll(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		for _, size := range []int64{small, 8 << 20} {
			limiter := New()
			var last *Reservation
			for range largePool / size {
				last = limiter.Reservation(job)
				require.NoError(t, last.Reserve(t.Context(), size))
			}
			require.ErrorIs(t, limiter.Reservation(job).Reserve(t.Context(), size), ErrNoRoom)
			require.NoError(t, last.Another().Reserve(t.Context(), size))
		}
	})
}
