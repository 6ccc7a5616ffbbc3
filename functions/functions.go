// Package functions is the stateless worker: it claims a batch, fetches and reads its URLs,
// archives the responses and commits the results. What it keeps between batches is only a cache.
package functions

import (
	"context"
	"log/slog"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/crawl"
	"github.com/trawl/trawl/functions/internal/fetch"
	"github.com/trawl/trawl/functions/internal/polite"
	"github.com/trawl/trawl/functions/internal/runner"
	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/archive"
	"github.com/trawl/trawl/shared/netguard"
	"github.com/trawl/trawl/shared/queue"
	"github.com/trawl/trawl/shared/secrets"
)

// maxBatches is high because a batch may be one slow URL; the runner bounds the tasks in hand.
const maxBatches = 1024

// Config is what a function needs.
type Config struct {
	Frontier *frontier.Frontier
	Archive  archive.Archive
	// Secrets holds the ENV values that configs refer to.
	Secrets *secrets.Store
	// Policy says which addresses crawled URLs may resolve to.
	Policy netguard.Policy
	// ContactURL, if set, goes in the User-Agent for the owners of sites.
	ContactURL string
	Provider   Provider
	Log        *slog.Logger

	// Browser makes this a worker of the fleet, which holds at most Tabs tasks at once.
	Browser render.Browser
	Tabs    int
	// Drain is how long tasks that have begun may go on once the worker is told to stop.
	Drain time.Duration
}

// Provider is the operator's account at a rendering service. Without a Key none is used.
type Provider struct{ Key, BaseURL string }

// Function works on batches with plain HTTP requests.
type Function struct {
	http   *fetch.Client
	runner *runner.Runner
}

// New returns a function that does nothing until it is given batches.
func New(config Config) *Function {
	http := fetch.NewClient(fetch.Config{Policy: config.Policy})
	crawler := crawl.New(config.Frontier, polite.NewClient(config.Frontier, http, config.ContactURL), config.Archive, config.Secrets)
	return &Function{http: http, runner: runner.New(config.Frontier, config.Archive, crawler.Begin, config.Log)}
}

// Pull works on batches from q until ctx ends. It then commits what is done, gives back the rest,
// and returns.
func (f *Function) Pull(ctx context.Context, q queue.Queue) error {
	defer f.http.Close()
	return q.Receive(ctx, queue.Functions, maxBatches, f.runner.Handle)
}
