package fetch

import (
	"context"
	"io"
	"net/http"
)

// Received returns the Response for an exchange that a browser or a provider made. Its body is
// already decoded, and whoever supplies it bounds its reads.
func Received(ctx context.Context, status int, header http.Header, body io.Reader) *Response {
	header = header.Clone()
	if header == nil {
		header = http.Header{}
	}
	header.Del("Content-Encoding")
	return newResponse(newExchange(ctx, defaultTimeout), &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(body), ContentLength: -1})
}
