package main

import (
	"cmp"
	"log/slog"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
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

const pushHelp = `

With --push it takes batches as POSTs to /, on --listen, or else on every address at
PORT, or else on 127.0.0.1:8080. It then needs no PUBSUB_PROJECT_ID, but:
  PUBSUB_PUSH_AUDIENCE          the audience of the subscription's token
  PUBSUB_PUSH_ACCOUNT           the service account that the subscription pushes as
  PUBSUB_PUSH_TIMEOUT_SECONDS   the subscription's acknowledgement deadline (600)`

func pushAddress(listen, port string) (string, error) {
	if listen != "" || port == "" {
		return cmp.Or(listen, "127.0.0.1:8080"), nil
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", exit.Usagef("PORT is %q; give a port's number, such as 8080", port)
	}
	return "0.0.0.0:" + port, nil
}
