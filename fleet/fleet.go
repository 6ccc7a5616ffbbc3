// Package fleet is the worker that has browsers: a function whose pages are rendered in a pool of
// Chromiums, under a cap that holds across all such processes.
package fleet

import (
	"context"

	"github.com/trawl/trawl/fleet/internal/pool"
	"github.com/trawl/trawl/functions"
	"github.com/trawl/trawl/shared/queue"
)

// Pull is one process's share of the fleet, and starts nothing until it has a page to render.
// It works on batches from q until ctx ends. It then lets the pages in hand finish, for as long as
// Settings.Drain, and returns with every browser closed.
func Pull(ctx context.Context, config functions.Config, settings Settings, q queue.Queue) error {
	settings = settings.withDefaults()
	browsers := pool.New(pool.Config{
		Chromium:    settings.chromium(),
		MaxBrowsers: settings.MaxBrowsers, ContextsPerBrowser: settings.ContextsPerBrowser, Tabs: settings.tabs(),
		Settle: config.Frontier.SettleSeats, Policy: config.Policy, Log: config.Log, Telemetry: config.Telemetry,
	})
	defer browsers.Close()

	config.Browser, config.Tabs, config.Drain = browsers, browsers.Tabs, settings.Drain
	return functions.New(config).Pull(ctx, q)
}
