package main

import (
	"log/slog"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/localstack"
)

// asWorker makes cmd run a role that has no API.
func asWorker(role localstack.Role, cmd *cobra.Command) *cobra.Command {
	var t target
	t.addAllowNetFlag(cmd.Flags())
	listen := cmd.Flags().String("listen", "", "answer /livez and /readyz at `ADDRESS`")
	var pushed bool
	if role == localstack.Function {
		cmd.Flags().BoolVar(&pushed, "push", false, "take the batches that Pub/Sub pushes, as on Cloud Run")
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		log, err := newLogger(os.Stderr, role)
		if err != nil {
			return err
		}
		settings, address, serve := t.settings(), *listen, (*localstack.Stack).ServeProbes
		if pushed {
			if settings, err = settings.Pushed(os.Getenv); err != nil {
				return err
			}
			if address, err = pushAddress(address, os.Getenv("PORT")); err != nil {
				return err
			}
			serve = (*localstack.Stack).ServePushes
		}
		// It binds first, so that a taken port starts nothing.
		listener, done, err := listenAside("--listen", address)
		if err != nil {
			return err
		}
		defer done()
		stack, err := localstack.Start(cmd.Context(), settings, role, log)
		if err != nil {
			return err
		}
		ready := slog.NewRecord(time.Now(), slog.LevelInfo, "ready", 0)
		if listener != nil {
			serve(stack, listener)
			ready.Add("address", listener.Addr().String())
		}
		// Whoever started the worker may be waiting for this line, whatever the log's level.
		_ = log.Handler().Handle(cmd.Context(), ready)
		return runUntilStopped(cmd.Context(), stack)
	}
	return cmd
}
