package ledger

// This file tells whether a process in the role Server is running.

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/frontier/internal/pg"
)

// serverName is the application_name of a Server's session, by which other processes see it.
const serverName = "trawl server"

// SessionConfig returns how a process in this role connects its session to db.
func (r Role) SessionConfig(db *pgxpool.Pool) *pgx.ConnConfig {
	config := db.Config().ConnConfig // a copy
	if r == Server {
		config.RuntimeParams["application_name"] = serverName
	}
	return config
}

// warnOfNoServer says so if no process is there to read the job's records into the catalog.
func (c *change) warnOfNoServer(ctx context.Context) error {
	if c.ledger.role != Attendant {
		return nil
	}
	served, err := pg.Value[bool](ctx, c.tx, `SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name = $1)`, serverName)
	if err == nil && !served {
		c.log.warnf("This job's records join the catalog only while `trawl up` runs; `trawl jobs discovery` shows how far that is")
	}
	return err
}
