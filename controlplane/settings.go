package controlplane

// This file offers the operator's settings, each of which an internal package reads and uses.

import (
	"github.com/trawl/trawl/controlplane/internal/catalog/serpapi"
	"github.com/trawl/trawl/controlplane/internal/errorreport"
	"github.com/trawl/trawl/controlplane/internal/housekeeping"
	"github.com/trawl/trawl/controlplane/internal/ownership"
	"github.com/trawl/trawl/controlplane/internal/warehouse"
)

type (
	// Search is the operator's account at SerpAPI.
	Search = serpapi.Settings
	// Retention says how long each kind of data is kept. The zero value keeps all of them for ever.
	Retention = housekeeping.Retention
	// ClickHouse is the server that holds the warehouse.
	ClickHouse = warehouse.ClickHouse
	// Sentry is the project that errors and alerts are sent to.
	Sentry = errorreport.Sentry
	// Installation tells a database from its copies, which must not delete what the original still uses.
	Installation = ownership.Installation
)

// ReadSearch reads the SERPAPI_* variables.
func ReadSearch(getenv func(string) string) (Search, error) { return serpapi.ReadSettings(getenv) }

// ReadRetention reads the TRAWL_KEEP_* variables and TRAWL_SWEEP_ARCHIVE.
func ReadRetention(getenv func(string) string) (Retention, error) {
	return housekeeping.ReadRetention(getenv)
}

// ParseClickHouse reads CLICKHOUSE_URL, and returns nil if it is empty.
func ParseClickHouse(url string) (*ClickHouse, error) {
	if url == "" {
		return nil, nil
	}
	return warehouse.ParseURL(url)
}

// NewSentry reads SENTRY_DSN.
func NewSentry(dsn string) (*Sentry, error) { return errorreport.NewSentry(dsn) }
