package agent

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Handler serves streamable HTTP with no sessions, so that any replica can answer any request. Each
// tool's context has its request's values. It must stand behind a guard that checks Origin and Host.
func (s *Server) Handler(maxBody int64) http.Handler {
	protocol := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s.mcp }, &mcp.StreamableHTTPOptions{
		Stateless: true, MaxRequestBodyBytes: maxBody,
		DisableLocalhostProtection: true, // It would refuse what a proxy on this machine passes on.
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
		switch {
		case errors.As(err, new(*http.MaxBytesError)):
			http.Error(w, fmt.Sprintf("the request is over the limit of %d bytes", maxBody), http.StatusRequestEntityTooLarge)
		case err != nil:
			http.Error(w, "the request broke off", http.StatusBadRequest)
		case bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")): // A rate limit would count all its calls as one.
			http.Error(w, "batches are not served; send each message by itself", http.StatusBadRequest)
		default:
			r = r.WithContext(asLifetime(r.Context()))
			r.Body = io.NopCloser(bytes.NewReader(body))
			protocol.ServeHTTP(w, r)
		}
	})
}
