package controlplane

import (
	"context"

	"github.com/trawl/trawl/controlplane/internal/warehouse"
)

// ClickHouse is the server that holds the warehouse.
type ClickHouse = warehouse.ClickHouse

// ParseClickHouse reads CLICKHOUSE_URL, and returns nil if it is empty.
func ParseClickHouse(url string) (*ClickHouse, error) {
	if url == "" {
		return nil, nil
	}
	return warehouse.ParseURL(url)
}

// FeedWarehouse feeds Config.ClickHouse, which must be set, until ctx ends. With flush, which is for
// a command that no server outlives, it then spends a few seconds on what is left.
func (s *Server) FeedWarehouse(ctx context.Context, flush bool) {
	if s.warehouse.Run(ctx); flush {
		s.warehouse.Flush(context.WithoutCancel(ctx))
	}
}
