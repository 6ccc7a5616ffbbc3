// Package api implements the trawl.v1 services. Connect and REST both call these methods, so each
// rule is written once.
package api

import (
	"context"
	"log/slog"
	"net/http"

	"connectrpc.com/connect"
	"github.com/klauspost/compress/gzip"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/shared/gen/trawl/v1/trawlv1connect"
)

// MaxRequest is the size of the largest request, in bytes.
const MaxRequest = 4 << 20

// Services holds every service of the API, for the transports that serve them.
type Services struct {
	Job      JobService
	List     ListService
	Spider   SpiderService
	Page     PageService
	Search   SearchService
	Preview  PreviewService
	Learn    LearnService
	Website  WebsiteService
	Repair   RepairService
	Schedule ScheduleService
	Webhook  WebhookService
	Cost     CostService
	ErrorLog ErrorLogService
	Product  ProductService
	Overview OverviewService
	Env      EnvService
	HostRest HostRestService
	Auth     AuthService
	Key      KeyService
	Tenant   TenantService
	Health   HealthService

	Log *slog.Logger
}

// Mount adds the Connect handlers to mux.
func (s *Services) Mount(mux *http.ServeMux) {
	options := connect.WithHandlerOptions(
		connect.WithReadMaxBytes(MaxRequest),
		connect.WithInterceptors(errorInterceptor{s.Log}, nameInterceptor{s}),
		connect.WithCodec(jsonCodec("json")),
		connect.WithCodec(jsonCodec("json; charset=utf-8")),
		connect.WithCompressMinBytes(1024),
		// The standard library's gzip would cost more than the rest of an export.
		connect.WithCompression("gzip",
			func() connect.Decompressor { return new(gzip.Reader) },
			func() connect.Compressor { return gzip.NewWriter(nil) }),
	)
	mux.Handle(trawlv1connect.NewJobServiceHandler(&s.Job, options))
	listPath, lists := trawlv1connect.NewListServiceHandler(&s.List, options)
	mux.Handle(listPath, s.List.WatchBody(lists))
	mux.Handle(trawlv1connect.NewPageServiceHandler(&s.Page, options))
	mux.Handle(trawlv1connect.NewSearchServiceHandler(&s.Search, options))
	mux.Handle(trawlv1connect.NewSpiderServiceHandler(&s.Spider, options))
	mux.Handle(trawlv1connect.NewScheduleServiceHandler(&s.Schedule, options))
	mux.Handle(trawlv1connect.NewPreviewServiceHandler(&s.Preview, options))
	mux.Handle(trawlv1connect.NewLearnServiceHandler(&s.Learn, options))
	mux.Handle(trawlv1connect.NewWebsiteServiceHandler(&s.Website, options))
	mux.Handle(trawlv1connect.NewRepairServiceHandler(&s.Repair, options))
	mux.Handle(trawlv1connect.NewWebhookServiceHandler(&s.Webhook, options))
	mux.Handle(trawlv1connect.NewCostServiceHandler(&s.Cost, options))
	mux.Handle(trawlv1connect.NewErrorLogServiceHandler(&s.ErrorLog, options))
	mux.Handle(trawlv1connect.NewProductServiceHandler(&s.Product, options))
	mux.Handle(trawlv1connect.NewOverviewServiceHandler(&s.Overview, options))
	mux.Handle(trawlv1connect.NewEnvServiceHandler(&s.Env, options))
	mux.Handle(trawlv1connect.NewHostRestServiceHandler(&s.HostRest, options))
	mux.Handle(trawlv1connect.NewAuthServiceHandler(&s.Auth, options))
	mux.Handle(trawlv1connect.NewKeyServiceHandler(&s.Key, options))
	mux.Handle(trawlv1connect.NewTenantServiceHandler(&s.Tenant, options))
	mux.Handle(trawlv1connect.NewHealthServiceHandler(&s.Health, options))
}

// callerOf returns who makes a call, whom the guard has put in its context.
func callerOf(ctx context.Context) auth.Caller { return auth.CallerOf(ctx) }
