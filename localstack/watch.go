package localstack

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/probe"
	"github.com/trawl/trawl/shared/telemetry"
)

// startTelemetry comes before the parts that it counts, so that it stops after them.
func (s *Stack) startTelemetry(ctx context.Context, settings Settings, role Role, db *pgxpool.Pool, front *frontier.Frontier, log *slog.Logger) error {
	name := map[Role]string{
		Standalone: telemetry.RoleStandalone, ControlPlane: telemetry.RoleControlPlane, Function: telemetry.RoleFunction, Fleet: telemetry.RoleFleet,
	}[role]
	if err := front.Telemetry.Start(ctx, settings.Telemetry, name, log); err != nil {
		return badSettings("%v", err)
	}
	s.run("the telemetry", func(ctx context.Context) error {
		front.Telemetry.Run(ctx, cmp.Or(settings.Telemetry.Interval, telemetry.DefaultInterval), log)
		return nil
	})
	s.needs = []probe.Need{{Name: "Postgres", Check: db.Ping}, {Name: "Redis", Check: func(ctx context.Context) error { return front.Redis.Ping(ctx).Err() }}}
	return nil
}

// WithProbes answers a worker's /livez and /readyz, and passes every other request to next.
func (s *Stack) WithProbes(next http.Handler) http.Handler { return probe.Before(next, s.needs...) }

// ServeProbes answers a worker's probes on listener. It goes on while the worker drains.
func (s *Stack) ServeProbes(listener net.Listener) {
	s.serveAside("the probes", listener, s.WithProbes(http.NotFoundHandler()))
	last := len(s.stops) - 1
	s.stops = append(s.stops[last:], s.stops[:last]...) // it stops last
}

// ServeMetrics offers a control plane's /metrics on listener, to anyone, until the stack is closed.
func (s *Stack) ServeMetrics(listener net.Listener) {
	s.serveAside("the metrics", listener, s.api.Metrics())
}

func (s *Stack) serveAside(name string, listener net.Listener, handler http.Handler) {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 5 * time.Minute}
	s.run(name, func(ctx context.Context) error {
		defer context.AfterFunc(ctx, func() { _ = server.Close() })()
		if err := server.Serve(listener); ctx.Err() == nil {
			return err
		}
		return nil
	})
}
