package localstack

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/trawl/trawl/functions"
)

const (
	// pushReadTimeout bounds the reading of a push, which is a few hundred bytes.
	pushReadTimeout = 10 * time.Second
	// pushIdleTimeout outlasts the 10 minutes for which Google's proxies keep a connection, so that
	// none is closed under a push.
	pushIdleTimeout = 620 * time.Second
)

// Pushed returns the settings of a [Function] that is pushed its batches, and so needs no way to Pub/Sub.
func (s Settings) Pushed(getenv func(string) string) (Settings, error) {
	push, err := functions.ReadPushSettings(getenv)
	if err != nil {
		return s, badSettings("%v", err)
	}
	s.push = &push
	return s, nil
}

// Pushes returns the receiver of a stack whose settings were [Settings.Pushed].
func (s *Stack) Pushes() *functions.PushReceiver { return s.pushes }

// ServePushes takes pushes and probes on listener until the stack is closed. Each that is under way then gives
// back what it has not finished, and is answered.
func (s *Stack) ServePushes(listener net.Listener) {
	mux := http.NewServeMux()
	mux.Handle("POST /{$}", s.pushes)
	s.run("the receiver of pushes", func(ctx context.Context) error {
		server := &http.Server{
			Handler: s.WithProbes(mux), ReadTimeout: pushReadTimeout, IdleTimeout: pushIdleTimeout,
			BaseContext: func(net.Listener) context.Context { return ctx },
		}
		served := make(chan error, 1)
		go func() { served <- server.Serve(listener) }()
		select {
		case err := <-served:
			return errors.Join(err, server.Close())
		case <-ctx.Done():
			defer func() { <-served }()
			return server.Shutdown(context.WithoutCancel(ctx))
		}
	})
}
