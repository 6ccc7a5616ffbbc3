package polite

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/obtain/fetch"
	"github.com/trawl/trawl/functions/internal/read"
	"github.com/trawl/trawl/functions/internal/taskerr"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/retryafter"
	"github.com/trawl/trawl/shared/workflow"
)

const (
	// maxRetryAfter bounds how long one response can close a host to every job.
	maxRetryAfter = 24 * time.Hour
	// maxErrorPage is as much of one as is searched for the signs of a challenge.
	maxErrorPage = 64 << 10
)

func statusError(request *workflow.Request, status int, header http.Header) *taskerr.Error {
	stop := taskerr.Fail(outcome.HTTPStatus(status), strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status))))
	troubled := status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status/100 == 5
	if stop.Retry = troubled; request.RetryOn != nil {
		stop.Retry = slices.Contains(request.RetryOn, status)
	}
	if own := header.Get(request.RetryAfterHeader); own != "" {
		header.Set("Retry-After", own)
	}
	// The host is given its rest even if this step does not try again.
	if wait, ok := retryafter.Read(header, time.Now()); ok && (troubled || stop.Retry) {
		stop.NotBefore = time.Now().Add(min(wait, maxRetryAfter))
		if wait > frontier.MaxWait {
			stop.Retry = false
			stop.Detail += fmt.Sprintf(", with a Retry-After of %s, which is too long to wait", wait.Round(time.Minute))
		}
	}
	return stop
}

// mayChallenge reports whether a refusal could be a test for robots. One that says when to come
// back is taken at its word.
func (c *Chain) mayChallenge(status int, header http.Header) bool {
	return !c.forRobots && header.Get("Retry-After") == "" &&
		(status == http.StatusForbidden || status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable)
}

// explain returns the failure for a challenge or a login page if the response is one, and otherwise stop.
func (c *Chain) explain(stop *taskerr.Error, response *fetch.Response) *taskerr.Error {
	if !c.mayChallenge(response.Status, response.Header) {
		return stop
	}
	start, _ := response.ReadPrefix(maxErrorPage) // the header may tell by itself
	reply := &read.Body{URL: cmp.Or(c.Final, c.task.URL), Status: response.Status, Header: response.Header, Bytes: start}
	if challenge := read.Challenge(reply); challenge != nil {
		return challenge
	}
	if response.Status == http.StatusForbidden && c.parent == nil {
		return cmp.Or(loginCheck{c}.judgeErrorPage(reply), stop)
	}
	return stop
}
