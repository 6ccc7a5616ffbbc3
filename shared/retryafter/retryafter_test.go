package retryafter_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/shared/retryafter"
)

func TestRetryAfterIsReadOnTheServersClock(t *testing.T) {
	t.Parallel()
	const century = 100 * 365 * 24 * time.Hour
	now := time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		value, date string
		want        time.Duration
	}{
		{" 3 ", "", 3 * time.Second},
		{"0", "", 0},
		{"99999999999999999999999", "", century},
		{"Tue, 01 Jan 2030 12:00:04 GMT", "", 4 * time.Second},
		{"Tue, 01 Jan 2030 12:00:04 -0000", "yesterday", 4 * time.Second},
		{"Tue, 01 Jan 2030 11:00:04 GMT", "Tue, 01 Jan 2030 11:00:00 GMT", 4 * time.Second},
		{"Tue, 01 Jan 2030 13:00:04 GMT", "Tue, 01 Jan 2030 13:00:00 GMT", 4 * time.Second},
		{"Tue, 01 Jan 2030 11:00:00 GMT", "", 0},
		{"Fri, 31 Dec 9999 23:59:59 GMT", "", century},
	} {
		got, ok := retryafter.Read(http.Header{"Retry-After": {c.value}, "Date": {c.date}}, now)
		assert.True(t, ok, c.value)
		assert.Equal(t, c.want, got, c.value)
	}
}

func TestAMalformedRetryAfterIsNoWait(t *testing.T) {
	t.Parallel()
	for _, value := range []string{"", "soon", "-5", "+5", "1.5", "1e9", "5 5"} {
		_, ok := retryafter.Read(http.Header{"Retry-After": {value}}, time.Now())
		assert.False(t, ok, value)
	}
}
