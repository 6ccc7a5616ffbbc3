package localstack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

// stages holds what a process has started, and stops it in reverse.
type stages struct {
	stops []func() error
	alive context.Context
	fail  context.CancelCauseFunc
}

func newStages() stages {
	alive, fail := context.WithCancelCause(context.Background())
	return stages{alive: alive, fail: fail}
}

// Failed is closed when a part has stopped by itself. Close then says why.
func (s *stages) Failed() <-chan struct{} { return s.alive.Done() }

// Close stops every part, the last started first, and returns when all have ended.
func (s *stages) Close() error {
	var errs []error
	for _, stop := range slices.Backward(s.stops) {
		errs = append(errs, stop())
	}
	s.stops = nil
	return errors.Join(errs...)
}

func (s *stages) onClose(stop func() error) { s.stops = append(s.stops, stop) }

// run keeps a part going until its turn comes to stop. If it ends sooner, the whole has failed.
func (s *stages) run(name string, part func(context.Context) error) {
	ctx, cancel := context.WithCancel(context.Background())
	result := make(chan error, 1)
	go func() {
		err := part(ctx)
		switch {
		case ctx.Err() == nil:
			err = cmp.Or(err, errors.New("it stopped unasked"))
			s.fail(err)
		case errors.Is(err, context.Canceled):
			err = nil
		}
		result <- err
	}()
	s.onClose(func() error {
		cancel()
		if err := <-result; err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
}
