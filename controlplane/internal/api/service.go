// Package api implements the trawl.v1 services. Connect and REST both call these methods, so each
// rule is written once.
package api

import (
	"context"
	"log/slog"
	"net/http"

	"connectrpc.com/connect"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/controlplane/internal/access/limit"
	"github.com/trawl/trawl/controlplane/internal/access/tenant"
	"github.com/trawl/trawl/controlplane/internal/catalog/discovery"
	"github.com/trawl/trawl/controlplane/internal/catalog/product"
	"github.com/trawl/trawl/controlplane/internal/costs"
	"github.com/trawl/trawl/controlplane/internal/errorreport"
	"github.com/trawl/trawl/controlplane/internal/launch"
	"github.com/trawl/trawl/controlplane/internal/monitor"
	"github.com/trawl/trawl/controlplane/internal/overview"
	"github.com/trawl/trawl/controlplane/internal/schedule"
	"github.com/trawl/trawl/controlplane/internal/source"
	"github.com/trawl/trawl/controlplane/internal/store"
	"github.com/trawl/trawl/controlplane/internal/warehouse"
	"github.com/trawl/trawl/controlplane/internal/webhook"
	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/archive"
	"github.com/trawl/trawl/shared/gen/trawl/v1/trawlv1connect"
	"github.com/trawl/trawl/shared/queue"
	"github.com/trawl/trawl/shared/resources"
	"github.com/trawl/trawl/shared/secrets"
)

// MaxRequest is the size of the largest request, in bytes.
const MaxRequest = 4 << 20

// Service implements every service of the API.
type Service struct {
	trawlv1connect.UnimplementedJobServiceHandler

	Auth      *auth.Authority
	Limiter   *limit.Limiter
	Tenants   *tenant.Store
	Frontier  *frontier.Frontier
	Store     *store.Store
	Websites  *website.Store
	Clearer   *website.Clearer
	Launcher  *launch.Launcher
	Scheduler *schedule.Scheduler
	Sources   *source.Reader
	Webhooks  *webhook.Service
	Costs     costs.Book
	Overview  overview.Board
	Errors    errorreport.Log
	Products  product.Catalog
	Discovery *discovery.Service
	Secrets   *secrets.Store
	Queue     queue.Queue
	Archive   archive.Archive
	Meter     *resources.Meter
	Monitor   *monitor.Monitor
	Log       *slog.Logger
	// Warehouse is nil if there is none.
	Warehouse *warehouse.Feeder
	// Stopping is closed to end the calls that wait on a job.
	Stopping <-chan struct{}
}

// Mount adds the Connect handlers to mux.
func (s *Service) Mount(mux *http.ServeMux) {
	options := connect.WithHandlerOptions(
		connect.WithReadMaxBytes(MaxRequest),
		connect.WithInterceptors(errorInterceptor{s}),
		connect.WithCodec(jsonCodec("json")),
		connect.WithCodec(jsonCodec("json; charset=utf-8")),
		connect.WithCompressMinBytes(1024),
	)
	mux.Handle(trawlv1connect.NewJobServiceHandler(s, options))
	listPath, lists := trawlv1connect.NewListServiceHandler(s, options)
	mux.Handle(listPath, s.WatchBody(lists))
	mux.Handle(trawlv1connect.NewPageServiceHandler(s, options))
	mux.Handle(trawlv1connect.NewSpiderServiceHandler(s, options))
	mux.Handle(trawlv1connect.NewScheduleServiceHandler(s, options))
	mux.Handle(trawlv1connect.NewPreviewServiceHandler(s, options))
	mux.Handle(trawlv1connect.NewWebsiteServiceHandler(s, options))
	mux.Handle(trawlv1connect.NewWebhookServiceHandler(s, options))
	mux.Handle(trawlv1connect.NewCostServiceHandler(s, options))
	mux.Handle(trawlv1connect.NewErrorLogServiceHandler(s, options))
	mux.Handle(trawlv1connect.NewProductServiceHandler(s, options))
	mux.Handle(trawlv1connect.NewOverviewServiceHandler(s, options))
	mux.Handle(trawlv1connect.NewEnvServiceHandler(s, options))
	mux.Handle(trawlv1connect.NewHostRestServiceHandler(s, options))
	mux.Handle(trawlv1connect.NewAuthServiceHandler(s, options))
	mux.Handle(trawlv1connect.NewKeyServiceHandler(s, options))
	mux.Handle(trawlv1connect.NewTenantServiceHandler(s, options))
	mux.Handle(trawlv1connect.NewHealthServiceHandler(s, options))
}

// callerOf returns who makes a call, whom the guard has put in its context.
func callerOf(ctx context.Context) auth.Caller { return auth.CallerOf(ctx) }
