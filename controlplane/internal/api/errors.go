package api

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"connectrpc.com/connect"

	"github.com/trawl/trawl/controlplane/internal/launch"
	"github.com/trawl/trawl/controlplane/internal/unlisted"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/secrets"
)

// maxFaults bounds the faults sent back for a long list of bad URLs.
const maxFaults = 1000

// Error is what a caller is told of a failure.
type Error struct {
	Kind connect.Code
	// Code is stable, for programs.
	Code    string
	Message string
	Faults  fault.List
	// JobID and Reason are set for a page that could not be fetched.
	JobID  string
	Reason outcome.Reason
	// Columns are those that could be an upload's URL column.
	Columns []string
	// RetryAfter is set for a call that was over a limit.
	RetryAfter time.Duration
}

func (e *Error) Error() string { return e.Message }

func notFound(what, id string) *Error {
	return &Error{Kind: connect.CodeNotFound, Code: strings.ToUpper(what) + "_NOT_FOUND", Message: fmt.Sprintf("there is no %s with the id %.60q", what, id)}
}

// missing is notFound if err is absent, and leaves any other error as it is.
func missing(err, absent error, what, id string) error {
	if errors.Is(err, absent) {
		return notFound(what, id)
	}
	return err
}

func invalid(code string, faults fault.List) *Error {
	return &Error{Kind: connect.CodeInvalidArgument, Code: code, Message: faults.Error(), Faults: faults[:min(len(faults), maxFaults)]}
}

var errStopping = &Error{Kind: connect.CodeUnavailable, Code: "UNAVAILABLE", Message: "the server is stopping; the job goes on when it is back"}

// Explain returns what to tell a caller of err. A fault of Trawl's own is logged, and not shown.
func Explain(ctx context.Context, log *slog.Logger, err error) *Error {
	if refused := refusal(ctx, err); refused != nil {
		return refused
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if faults, ok := errors.AsType[fault.List](err); ok {
		return invalid("INVALID_REQUEST", faults)
	}
	if status, ok := errors.AsType[*frontier.StatusError](err); ok {
		code := "INVALID_STATUS"
		if status.Action == "cancel" && status.Status == outcome.StatusCancelled {
			code = "ALREADY_CANCELLED"
		}
		return &Error{Kind: connect.CodeFailedPrecondition, Code: code, Message: status.Error()}
	}
	if expired, ok := errors.AsType[*frontier.ExpiredError](err); ok {
		return &Error{Kind: connect.CodeFailedPrecondition, Code: "EXPIRED", Message: expired.Error()}
	}
	if deleted, ok := errors.AsType[*launch.DeletedError](err); ok {
		return notFound("job", deleted.Job.String())
	}
	switch {
	case errors.Is(err, launch.ErrKeyReused):
		return &Error{
			Kind: connect.CodeFailedPrecondition, Code: KeyReused,
			Message: fmt.Sprintf("the %s %q was first used for a different request; repeat that one exactly, or use a new key", launch.KeyHeader, keyOf(ctx)),
		}
	case errors.Is(err, frontier.ErrNoJob):
		return &Error{Kind: connect.CodeNotFound, Code: "JOB_NOT_FOUND", Message: "the job has been deleted"}
	case errors.Is(err, unlisted.ErrStopping):
		return &Error{Kind: errStopping.Kind, Code: errStopping.Code, Message: err.Error()}
	case errors.Is(err, frontier.ErrInputSealed):
		return &Error{Kind: connect.CodeFailedPrecondition, Code: "INVALID_STATUS", Message: frontier.ErrInputSealed.Error()}
	case errors.Is(err, frontier.ErrInputMoved):
		return &Error{Kind: connect.CodeFailedPrecondition, Code: "INVALID_STATUS", Message: "the job reads its list from a source or an upload, and takes no other URLs"}
	case errors.Is(err, secrets.ErrNoKey), errors.Is(err, secrets.ErrWrongKey):
		return &Error{Kind: connect.CodeFailedPrecondition, Code: "INVALID_SECRET_KEY", Message: err.Error()}
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return &Error{Kind: connect.CodeDeadlineExceeded, Code: "DEADLINE_EXCEEDED", Message: "the call's deadline passed"}
	case ctx.Err() != nil:
		return &Error{Kind: connect.CodeCanceled, Code: "CANCELLED", Message: "the caller left"}
	}
	log.ErrorContext(ctx, "a call failed", "error", err)
	if launch.IsOutage(err) {
		return &Error{Kind: connect.CodeUnavailable, Code: "UNAVAILABLE", Message: "the database or the archive cannot be reached; try again"}
	}
	return &Error{Kind: connect.CodeInternal, Code: "INTERNAL", Message: "an internal error; the server's log has the cause"}
}

// errorInterceptor gives every Connect error its code and an ErrorInfo.
type errorInterceptor struct {
	log *slog.Logger
}

func (i errorInterceptor) WrapUnary(next connect.UnaryFunc) connect.UnaryFunc {
	return func(ctx context.Context, req connect.AnyRequest) (connect.AnyResponse, error) {
		res, err := next(ctx, req)
		return res, i.convert(ctx, err)
	}
}

func (i errorInterceptor) WrapStreamingHandler(next connect.StreamingHandlerFunc) connect.StreamingHandlerFunc {
	return func(ctx context.Context, conn connect.StreamingHandlerConn) error {
		return i.convert(ctx, next(ctx, conn))
	}
}

func (errorInterceptor) WrapStreamingClient(next connect.StreamingClientFunc) connect.StreamingClientFunc {
	return next
}

func (i errorInterceptor) convert(ctx context.Context, err error) error {
	if _, isConnect := errors.AsType[*connect.Error](err); err == nil || isConnect {
		return err
	}
	explained := Explain(ctx, i.log, err)
	converted := explained.connectError()
	explained.SetHeaders(converted.Meta())
	return converted
}

func (e *Error) connectError() *connect.Error {
	info := &trawlv1.ErrorInfo{Code: e.Code, Faults: faultMessages(e.Faults), JobId: e.JobID, Reason: string(e.Reason), Columns: e.Columns}
	converted := connect.NewError(e.Kind, e)
	if detail, err := connect.NewErrorDetail(info); err == nil {
		converted.AddDetail(detail)
	}
	return converted
}
