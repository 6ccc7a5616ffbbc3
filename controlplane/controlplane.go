// Package controlplane serves what users ask for: the Connect API, and its REST mapping. It hands
// jobs to the frontier and reads what they have stored; it never fetches a crawled site.
package controlplane

import (
	"context"
	"log/slog"
	"runtime"
	"sync"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/controlplane/internal/access/limit"
	"github.com/trawl/trawl/controlplane/internal/api"
	"github.com/trawl/trawl/controlplane/internal/catalog/discovery"
	"github.com/trawl/trawl/controlplane/internal/catalog/serpapi"
	"github.com/trawl/trawl/controlplane/internal/errorreport"
	"github.com/trawl/trawl/controlplane/internal/housekeeping"
	"github.com/trawl/trawl/controlplane/internal/launch"
	"github.com/trawl/trawl/controlplane/internal/monitor"
	"github.com/trawl/trawl/controlplane/internal/pagework"
	"github.com/trawl/trawl/controlplane/internal/schedule"
	"github.com/trawl/trawl/controlplane/internal/search"
	"github.com/trawl/trawl/controlplane/internal/sink"
	"github.com/trawl/trawl/controlplane/internal/source"
	"github.com/trawl/trawl/controlplane/internal/store"
	"github.com/trawl/trawl/controlplane/internal/warehouse"
	"github.com/trawl/trawl/controlplane/internal/webhook"
	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/archive"
	"github.com/trawl/trawl/shared/netguard"
	"github.com/trawl/trawl/shared/queue"
	"github.com/trawl/trawl/shared/redisclient"
	"github.com/trawl/trawl/shared/secrets"
	"github.com/trawl/trawl/shared/spend"
	"github.com/trawl/trawl/shared/telemetry"
)

// Config is what the control plane needs.
type Config struct {
	DB       *pgxpool.Pool
	Frontier *frontier.Jobs
	// Redis is for limits on callers, and for health.
	Redis     redisclient.Client
	Spend     *spend.Store
	Telemetry *telemetry.Telemetry
	Queue     queue.Queue
	Archive   archive.Archive
	Secrets   *secrets.Store
	Log       *slog.Logger
	Access    Access
	// SecretKey is part of what signs tokens, unless Access has a key for that.
	SecretKey string
	// Environ is the environment, as os.Environ gives it, whose TRAWL_MYSQL_<NAME> variables name connections.
	Environ []string
	// Policy is the address guard's, for webhooks and sinks.
	Policy netguard.Policy
	// ClickHouse is nil if there is no warehouse.
	ClickHouse *ClickHouse
	// Search is the account that discovery searches with.
	Search Search
	// Retention says what is deleted for its age.
	Retention Retention
	// Installation says which jobs' objects and warehouse rows may be deleted.
	Installation Installation
	// OwnPostgres says that the database is a data folder's, whose tables may be rewritten to free the disk.
	OwnPostgres bool
	// DataDir is on the disk whose use health reports. The default is the root file system.
	DataDir string
}

// Server serves the API.
type Server struct {
	config    Config
	auth      *auth.Authority
	limiter   *limit.Limiter
	scheduler *schedule.Scheduler
	launcher  *launch.Launcher
	webhooks  *webhook.Service
	sinks     *sink.Service
	warehouse *warehouse.Feeder
	discovery *discovery.Service
	monitor   *monitor.Monitor
	pagework  *pagework.Pool
	freer     *housekeeping.Freer
}

// New returns a server that is not yet serving.
func New(config Config) *Server {
	sources := &source.Reader{
		DB: config.DB, Frontier: config.Frontier, Archive: config.Archive, MySQL: source.ReadConnections(config.Environ), Log: config.Log,
	}
	launcher := &launch.Launcher{
		DB:       config.DB,
		Sources:  sources,
		Frontier: config.Frontier,
		Websites: website.NewStore(config.DB, website.Schedules{Set: schedule.SetForWebsite, Remove: schedule.RemoveWebsite}),
		Clearer:  website.NewClearer(config.DB, config.Frontier, config.Archive, config.Log),
		Secrets:  config.Secrets,
	}
	launcher.Clearer.Installation = config.Installation.InArchive()
	scheduler := &schedule.Scheduler{DB: config.DB, Frontier: config.Frontier, Websites: launcher.Websites, Launcher: launcher, Log: config.Log}
	records := store.New(config.DB, config.Archive)
	discoverer := &discovery.Service{
		DB: config.DB, Frontier: config.Frontier, Spend: config.Spend, Records: records, Websites: launcher.Websites,
		Search: serpapi.New(config.Search, config.Spend), Log: config.Log,
	}
	webhooks := webhook.New(webhook.Config{
		DB: config.DB, Frontier: config.Frontier, Records: records, Secrets: config.Secrets, Policy: config.Policy, Log: config.Log,
	})
	sinks := &sink.Service{
		DB: config.DB, Websites: launcher.Websites, Records: records.Reader, Secrets: config.Secrets,
		Dialer: netguard.NewDialer(config.Policy, nil), Line: api.AppendRecord, Log: config.Log,
	}
	var feeder *warehouse.Feeder
	if config.ClickHouse != nil {
		feeder = warehouse.New(config.DB, config.ClickHouse, config.Log)
		feeder.Telemetry, feeder.Installation = config.Telemetry, config.Installation
		launcher.Clearer.AfterDeletion = feeder.DeleteRows
	}
	freer := housekeeping.NewFreer(housekeeping.Housekeeper{
		DB: config.DB, Archive: config.Archive, Retention: config.Retention, Installation: config.Installation.InArchive(),
		Warehouse: config.ClickHouse != nil, Log: config.Log,
	})
	freer.Compacts = config.OwnPostgres
	tokens := config.Access.tokens
	tokens.Pepper = config.SecretKey
	authority, limiter := auth.New(config.DB, tokens), limit.New(config.Redis, config.Log)
	return &Server{
		config: config, auth: authority, limiter: limiter, scheduler: scheduler, launcher: launcher, webhooks: webhooks, warehouse: feeder, freer: freer,
		sinks: sinks, discovery: discoverer, monitor: newMonitor(config, feeder), pagework: pagework.NewPool(max(runtime.GOMAXPROCS(0)-1, 1)),
	}
}

// Run does the duties of a control plane that serves, until ctx ends: it makes the jobs that
// schedules ask for, delivers webhooks, feeds sinks, looks for repairs, builds the catalog and the search index, and clears away deleted websites and
// what has expired. Any number of processes may run it.
func (s *Server) Run(ctx context.Context) {
	c := s.config
	var duties sync.WaitGroup
	duties.Go(func() { s.scheduler.Run(ctx) })
	duties.Go(func() { s.launcher.Clearer.Run(ctx) })
	duties.Go(func() { s.webhooks.Run(ctx) })
	duties.Go(func() { s.sinks.Run(ctx) })
	duties.Go(func() { s.discovery.Run(ctx) })
	duties.Go(func() { s.healer(ctx).Run(ctx) })
	duties.Go(func() { search.Index{DB: c.DB, Log: c.Log}.Run(ctx) })
	duties.Go(func() { s.freer.Housekeeper.Run(ctx) })
	duties.Go(func() { s.freer.Run(ctx) })
	duties.Wait()
}

// ReadSources reads objects and tables into the jobs that this process may dispatch, until ctx ends.
func (s *Server) ReadSources(ctx context.Context) { s.launcher.Sources.Run(ctx) }

// FeedWarehouse feeds Config.ClickHouse, which must be set, until ctx ends. With flush, which is for
// a command that no server outlives, it then spends a few seconds on what is left.
func (s *Server) FeedWarehouse(ctx context.Context, flush bool) {
	if s.warehouse.Run(ctx); flush {
		s.warehouse.Flush(context.WithoutCancel(ctx))
	}
}

// ReportErrors sends errors and alerts to sentry until ctx ends.
func (s *Server) ReportErrors(ctx context.Context, sentry *Sentry) {
	sentry.Run(ctx, errorreport.Log{DB: s.config.DB}, s.config.Log)
}
