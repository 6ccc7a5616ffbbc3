// Package intake streams a list of any length into a job. The next rows are read while the last are
// stored, at most two chunks are in memory, and the job's input is sealed as complete only when the
// reader has reached the list's end.
package intake

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/urllist"
)

// Reader gives the rows of a list, and then io.EOF.
type Reader interface {
	Next() (frontier.Row, error)
}

// Resumable is a Reader that can be opened again where it was. Its chunks carry From and To.
type Resumable interface {
	Reader
	// At returns the place after the row that Next gave last, or at first where the reader starts.
	At() string
}

// ErrLater leaves the job's input open for another try, if a reader's error wraps it.
var ErrLater = errors.New("the list cannot be read for now")

// BrokenError says that a list could not be read to its end, and that its job has been told so.
type BrokenError struct{ Cause error }

func (e *BrokenError) Error() string { return e.Cause.Error() }
func (e *BrokenError) Unwrap() error { return e.Cause }

type placed struct {
	row frontier.Row
	at  string
}

// Feed passes all of a list to add, in chunks, the last of which ends the input. A reader that
// stalls holds back no row. If add fails or ctx ends, the input stays open; Feed then still waits
// for a Next that is under way.
func Feed(ctx context.Context, list Reader, add func(context.Context, frontier.Input) error) error {
	at := func() string { return "" }
	if resumable, ok := list.(Resumable); ok {
		at = resumable.At
	}
	from, ahead := at(), urllist.NewAhead[placed]()
	var reading sync.WaitGroup
	defer reading.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	reading.Go(func() {
		ahead.Run(ctx, func() (placed, int, error) {
			row, err := list.Next()
			return placed{row, at()}, len(row.URL) + len(row.Metadata) + len(row.Fault), err
		})
	})

	for {
		chunk, ended := ahead.Take(ctx)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		input := frontier.Input{Rows: make([]frontier.Row, len(chunk)), From: from, To: from}
		for i, next := range chunk {
			input.Rows[i], input.To = next.row, next.at
		}
		switch {
		case ended == io.EOF: //nolint:errorlint // an EOF within another error is a connection that was cut
			input.End, ended = frontier.InputComplete, nil
		case ended != nil && !errors.Is(ended, ErrLater):
			input.End, input.Detail, ended = frontier.InputBroken, ended.Error(), &BrokenError{ended}
		}
		if err := add(ctx, input); err != nil {
			return err
		}
		if ended != nil || input.End == frontier.InputComplete {
			return ended
		}
		from = input.To
	}
}
