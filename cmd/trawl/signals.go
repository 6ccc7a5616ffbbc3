package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
)

// echoWindow is the time in which a repeated signal is taken for the same one. Wrappers such as
// timeout(1) signal both the process and its group.
const echoWindow = 100 * time.Millisecond

// interruptible returns a context that the first Ctrl-C or SIGTERM ends, with the cause
// [exit.ErrInterrupted]. The second ends the process.
func interruptible() context.Context {
	// Caught, SIGPIPE becomes an error from Write. Ignored, it would be ignored by children too.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	ctx, interrupt := context.WithCancelCause(context.Background())
	go func() {
		<-signals
		first := time.Now()
		interrupt(exit.ErrInterrupted)
		for range signals {
			if time.Since(first) > echoWindow {
				os.Exit(exit.Interrupted)
			}
		}
	}()
	return ctx
}
