// Package sink feeds the Postgres tables that websites' configs name.
//
// A feed compares all of a website's rows with the table, so it keeps no cursor, and mends whatever
// an earlier one missed. It is due after each of the website's jobs, and after each change to the
// website or to its ENV value. Nothing that a crawl does waits for one.
package sink

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/netguard"
	"github.com/trawl/trawl/shared/secrets"
)

// ErrNoSink says that a website's config has none.
var ErrNoSink = errors.New("the website has no sink")

// Service feeds sinks, and says how they stand.
type Service struct {
	DB       *pgxpool.Pool
	Websites *website.Store
	Records  *records.Reader
	Secrets  *secrets.Store
	Dialer   *netguard.Dialer
	// Line appends a record's JSON line.
	Line func([]byte, records.Record) []byte
	Log  *slog.Logger
}

// State is how a sink stands. The table sinks describes its columns.
type State struct {
	Website                            uuid.UUID
	Table                              string
	Behind                             bool
	Rows, UnfitRows                    int64
	Error                              string
	FedAt, FailingSince, NextAttemptAt *time.Time
}

// States returns, by website, the sinks that a tenant's websites have.
func (s *Service) States(ctx context.Context, tenant uuid.UUID, websites ...uuid.UUID) (map[uuid.UUID]*State, error) {
	all, err := database.All[State](ctx, s.DB, `
		SELECT website_id, table_name, fed < asked, live_rows, unfit_rows, error, fed_at, failing_since,
			CASE WHEN error <> '' THEN greatest(next_attempt_at, failing_since) END
		FROM sinks WHERE tenant_id = $1 AND website_id = ANY($2)`, tenant, websites)
	states := map[uuid.UUID]*State{}
	for _, state := range all {
		states[state.Website] = &state
	}
	return states, err
}
