// Package fleet is the worker that has browsers: a function whose pages are rendered in a pool of
// Chromiums, under a cap that holds across all such processes.
package fleet

import (
	"context"

	"github.com/trawl/trawl/fleet/internal/pool"
	"github.com/trawl/trawl/functions"
	"github.com/trawl/trawl/shared/queue"
)

// Fleet is one process's share of the fleet.
type Fleet struct {
	function functions.Config
	settings Settings
}

// New returns a worker that starts nothing until it has a page to render.
func New(function functions.Config, settings Settings) *Fleet {
	return &Fleet{function: function, settings: settings.withDefaults()}
}

// Pull works on batches from q until ctx ends. It then lets the pages in hand finish, for as long as
// Settings.Drain, and returns with every browser closed.
func (f *Fleet) Pull(ctx context.Context, q queue.Queue) error {
	browsers := pool.New(pool.Config{
		Chromium:    f.settings.chromium(),
		MaxBrowsers: f.settings.MaxBrowsers, ContextsPerBrowser: f.settings.ContextsPerBrowser, Tabs: f.settings.tabs(),
		Settle: f.function.Frontier.SettleSeats, Policy: f.function.Policy, Log: f.function.Log, Telemetry: f.function.Telemetry,
	})
	defer browsers.Close()

	config := f.function
	config.Browser, config.Tabs, config.Drain = browsers, browsers.Tabs, f.settings.Drain
	return functions.New(config).Pull(ctx, q)
}
