package api

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"time"

	"connectrpc.com/connect"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/controlplane/internal/access/limit"
)

// refusal explains err if it is about who the caller is, or how often it calls. Otherwise it returns nil.
func refusal(ctx context.Context, err error) *Error {
	// A call that was ended for its credential fails with whatever it was doing.
	if refused, ok := errors.AsType[*auth.CredentialError](errors.Join(context.Cause(ctx), err)); ok {
		return &Error{Kind: connect.CodeUnauthenticated, Code: "UNAUTHORIZED", Message: refused.Error()}
	}
	if forbidden, ok := errors.AsType[*auth.ForbiddenError](err); ok {
		return &Error{Kind: connect.CodePermissionDenied, Code: "FORBIDDEN", Message: forbidden.Error()}
	}
	if over, ok := errors.AsType[*limit.Error](err); ok {
		return &Error{
			Kind: connect.CodeResourceExhausted, Code: "RATE_LIMITED", RetryAfter: over.RetryAfter,
			Message: fmt.Sprintf("%v; try again in %d s", over, wholeSeconds(over.RetryAfter)),
		}
	}
	return nil
}

func wholeSeconds(d time.Duration) int { return int(math.Ceil(d.Seconds())) }

// SetHeaders sets those that HTTP expects with the error.
func (e *Error) SetHeaders(header http.Header) {
	if e.RetryAfter > 0 {
		header.Set("Retry-After", strconv.Itoa(wholeSeconds(e.RetryAfter)))
	}
	if e.Kind == connect.CodeUnauthenticated {
		header.Set("WWW-Authenticate", `Bearer realm="trawl"`)
	}
}

// RefuseRPC answers a call that has not reached its handler, in Connect, gRPC or gRPC-Web.
func (s *Services) RefuseRPC(w http.ResponseWriter, r *http.Request, err error) {
	explained := Explain(r.Context(), s.Log, err)
	// A stream's error is in its body, where a client that only retries would not look.
	explained.SetHeaders(w.Header())
	_ = connect.NewErrorWriter().Write(w, r, explained.connectError()) // fails only if the caller has left
}
