package budget

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/functions/internal/fetch"
	"github.com/trawl/trawl/shared/weburl"
)

func TestLargeBodiesWaitForRoomAndHoldUpNoSmallOne(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		size, _ := strconv.Atoi(r.URL.RawQuery)
		_, _ = w.Write(make([]byte, size))
	}))
	defer server.Close()
	client := fetch.NewClient(fetch.Config{})
	defer client.Close()
	budget := New()
	read := func(size int, wait time.Duration) (*Hold, error) {
		response, err := client.Do(t.Context(), fetch.Request{URL: weburl.MustParse(server.URL + "?" + strconv.Itoa(size)), Trusted: true})
		require.NoError(t, err)
		defer response.Close()
		ctx, cancel := context.WithTimeout(t.Context(), wait)
		defer cancel()
		hold := budget.Hold()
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
