package controlplane

import (
	"cmp"
	"net/http"
	"os"

	"github.com/trawl/trawl/controlplane/internal/health"
	"github.com/trawl/trawl/controlplane/internal/monitor"
	"github.com/trawl/trawl/controlplane/internal/warehouse"
	"github.com/trawl/trawl/shared/resources"
)

func newMonitor(config Config, feeder *warehouse.Feeder) *monitor.Monitor {
	return &monitor.Monitor{
		DB: config.DB, Redis: config.Redis, Telemetry: config.Telemetry,
		Queue: config.Queue, Warehouse: feeder, Log: config.Log,
		Health: health.New(config.DB, config.Redis, config.Archive),
		Meter:  resources.NewMeter(os.DirFS("/"), cmp.Or(config.DataDir, "/")),
	}
}

// Metrics serves the whole installation's at /metrics. It asks for no key, which only Postgres could check.
func (s *Server) Metrics() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", s.monitor)
	return mux
}
