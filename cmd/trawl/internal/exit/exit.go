// Package exit says which exit status an error stands for.
package exit

import (
	"errors"
	"fmt"
)

// The exit statuses, which scripts rely on.
const (
	OK          = 0
	Failed      = 1
	WrongUsage  = 2
	Incomplete  = 3
	Interrupted = 130
)

// These end a command with nothing more to say.
var (
	// ErrInterrupted is the end that Ctrl-C or SIGTERM asked for.
	ErrInterrupted = errors.New("interrupted")
	// ErrReaderGone says that the reader of the output wants no more, as `head` does.
	ErrReaderGone = errors.New("the output's reader has gone")
)

// ErrIncomplete is wrapped by the error for a job that completed, and that a fault left incomplete.
// Its records have all been written.
var ErrIncomplete = errors.New("the job is incomplete")

type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// Usage marks err, which must not be nil, as a fault in what the user gave.
func Usage(err error) error { return usageError{err} }

// Usagef is [Usage] for a new error.
func Usagef(format string, args ...any) error { return Usage(fmt.Errorf(format, args...)) }

// Status returns the exit status for err, and whether err needs to be shown.
func Status(err error) (status int, show bool) {
	switch {
	case err == nil, errors.Is(err, ErrReaderGone):
		return OK, false
	case errors.Is(err, ErrInterrupted):
		return Interrupted, false
	case errors.Is(err, ErrIncomplete):
		return Incomplete, true
	case errors.As(err, new(usageError)):
		return WrongUsage, true
	}
	return Failed, true
}
