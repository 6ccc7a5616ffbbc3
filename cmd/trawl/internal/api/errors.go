package api

import (
	"errors"
	"fmt"
	"net"

	"connectrpc.com/connect"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// Faults returns what the API found wrong with a request, if that is what err is about.
func Faults(err error) fault.List {
	failure, ok := errors.AsType[*connect.Error](err)
	if !ok {
		return nil
	}
	var faults fault.List
	for _, detail := range failure.Details() {
		value, _ := detail.Value() // A detail of a type that is unknown here holds no faults.
		if info, ok := value.(*trawlv1.ErrorInfo); ok {
			for _, f := range info.GetFaults() {
				faults.Add(f.GetPath(), "%s", f.GetMessage())
			}
		}
	}
	return faults
}

// Explain words an error of the API for people, and marks a refused request as wrong usage. Any
// other error is returned as it is.
func Explain(err error) error {
	failure, ok := errors.AsType[*connect.Error](err)
	if !ok {
		return err
	}
	if faults := Faults(err); len(faults) > 0 {
		return exit.Usage(faults)
	}
	if lost, ok := errors.AsType[*net.OpError](err); ok {
		return fmt.Errorf("cannot reach the server: %w; check --server or TRAWL_SERVER, and that `trawl up` is running", lost)
	}
	switch {
	case !connect.IsWireError(err):
		return fmt.Errorf("no proper answer from Trawl's API: %s", failure.Message())
	case failure.Code() == connect.CodeUnauthenticated:
		return fmt.Errorf("%s\nThis command sends the key that is in TRAWL_API_KEY", failure.Message())
	case failure.Code() == connect.CodeInvalidArgument:
		return exit.Usagef("%s", failure.Message())
	}
	return errors.New(failure.Message())
}

// isOutage reports whether err came from a server that is stopping or has gone, and not from one
// that refused the call.
func isOutage(err error) bool {
	failure, ok := errors.AsType[*connect.Error](err)
	return ok && (!connect.IsWireError(err) || failure.Code() == connect.CodeUnavailable || failure.Code() == connect.CodeCanceled)
}

// isUnreachable reports whether err is a failure to connect, however long that took.
func isUnreachable(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "dial"
}
