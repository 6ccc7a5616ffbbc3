// Package retryafter reads the Retry-After header, in the forms that servers really send.
package retryafter

import (
	"net/http"
	"net/mail"
	"strconv"
	"strings"
	"time"
)

// longestWait leaves room for a caller to add to a wait, or double it, without overflow.
const longestWait = 100 * 365 * 24 * time.Hour

// nearNow is a month, in seconds.
const nearNow = 30 * 24 * 60 * 60

// Read returns the wait that a response's Retry-After asks for, and false if there is none
// or it is malformed. A date in the past is a wait of zero.
func Read(h http.Header, now time.Time) (time.Duration, bool) {
	value := strings.TrimSpace(h.Get("Retry-After"))
	if value != "" && strings.Trim(value, "0123456789") == "" {
		seconds, _ := strconv.ParseInt(value, 10, 64) // Out of range, it gives the largest.
		// Headers such as X-RateLimit-Reset give a Unix time, which is told from a wait by being near now.
		if reset := seconds - now.Unix(); reset > -nearNow && reset < nearNow {
			seconds = max(reset, 0)
		}
		return time.Duration(min(seconds, int64(longestWait/time.Second))) * time.Second, true
	}
	until, ok := parseDate(value)
	if !ok {
		return 0, false
	}
	// The server's clock may differ from ours. Its Date is rounded down and already in the past,
	// so a wait measured from it errs only on the long side.
	if sent, ok := parseDate(h.Get("Date")); ok {
		now = sent
	}
	return min(max(until.Sub(now), 0), longestWait), true
}

// parseDate reads HTTP's three formats, and the numeric zones that mail libraries write.
func parseDate(value string) (time.Time, bool) {
	t, err := http.ParseTime(value)
	if err != nil {
		t, err = mail.ParseDate(value)
	}
	return t, err == nil
}
