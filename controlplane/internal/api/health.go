package api

import (
	"cmp"
	"context"
	"sync"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/trawl/trawl/controlplane/internal/monitor"
	"github.com/trawl/trawl/frontier"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/version"
)

// HealthService reports on the installation.
type HealthService struct {
	Frontier *frontier.Jobs
	*monitor.Monitor
}

// The states in a GetHealthResponse.
const (
	Healthy   = "healthy"
	Unhealthy = "unhealthy"
)

// checkTimeout keeps the answer quick when a service hangs.
const checkTimeout = 2 * time.Second

// GetHealth implements HealthService.
func (s *HealthService) GetHealth(ctx context.Context, _ *trawlv1.GetHealthRequest) (*trawlv1.GetHealthResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	services, workers := &trawlv1.ServiceHealth{}, &trawlv1.WorkerHealth{}
	checks := []struct {
		name  string
		state *string
		check func(context.Context) error
	}{
		{"database", &services.Database, func(ctx context.Context) (err error) {
			if workers.ActiveJobs, err = s.Frontier.ActiveJobs(ctx); err != nil {
				return err
			}
			use, err := s.Frontier.BrowserUse(ctx)
			workers.ActiveBrowsers, workers.ActiveContexts = int64(use.Browsers), int64(use.Contexts)
			return cmp.Or(err, s.Health.Database(ctx))
		}},
		{"redis", &services.Redis, s.Health.Redis},
		{"pubsub", &services.Pubsub, s.Queue.Check},
		{"gcs", &services.Gcs, s.Health.Archive},
	}
	var checking sync.WaitGroup
	for _, c := range checks {
		checking.Go(func() {
			*c.state = Healthy
			if err := c.check(ctx); err != nil {
				*c.state = Unhealthy
				s.Log.Warn("a health check failed", "service", c.name, "error", err)
			}
		})
	}
	res := &trawlv1.GetHealthResponse{Status: Healthy, Services: services, Version: version.Number}
	if callerOf(ctx).IsOperator() { // these tell of every tenant's work
		res.Workers, res.Warehouse = workers, s.warehouseHealth(ctx) // beside the other checks, one of which may use up the time
		usage := s.Meter.Measure(ctx)
		res.Resources = &trawlv1.ResourceHealth{MemoryUsagePercent: usage.Memory, CpuUsagePercent: usage.CPU, DiskUsagePercent: usage.Disk}
	}
	checking.Wait()

	res.Timestamp = timestamppb.Now()
	for _, c := range checks {
		if *c.state == Unhealthy {
			res.Status = Unhealthy
		}
	}
	return res, nil
}

func (s *HealthService) warehouseHealth(ctx context.Context) *trawlv1.WarehouseHealth {
	if s.Warehouse == nil {
		return nil
	}
	health, err := s.Warehouse.Health(ctx)
	res := &trawlv1.WarehouseHealth{Status: Healthy, PendingRows: health.Pending, Error: optional(health.Fault)}
	if err != nil || health.Fault != "" {
		res.Status = Unhealthy
	}
	return res
}
