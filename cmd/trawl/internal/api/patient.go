package api

import (
	"context"
	"net/http"
	"strconv"
	"time"
)

// patient repeats a request that was over a rate limit, when the server says to. The server has then done
// nothing with it. A wait that is beyond patience, as for a day's quota, is left to the user.
type patient struct{ next http.RoundTripper }

func (p patient) RoundTrip(request *http.Request) (*http.Response, error) {
	for giveUp := time.Now().Add(patience); ; {
		response, err := p.next.RoundTrip(request)
		if err != nil {
			return nil, err
		}
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")) // none gives 0
		wait := time.Duration(seconds) * time.Second
		// A stream's refusal has the status 200.
		refused := response.StatusCode == http.StatusTooManyRequests || response.StatusCode == http.StatusOK
		if !refused || wait <= 0 || wait > time.Until(giveUp) || request.GetBody == nil {
			return response, nil
		}
		response.Body.Close()
		select {
		case <-time.After(wait):
		case <-request.Context().Done():
			return nil, context.Cause(request.Context())
		}
		request = request.Clone(request.Context())
		if request.Body, err = request.GetBody(); err != nil {
			return nil, err
		}
	}
}
