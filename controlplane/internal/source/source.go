// Package source reads the lists that a server can reach by itself, into their jobs: an object of the
// archive, or a MySQL table.
//
// Rows are added together with the cursor that follows them, so whoever reads on after a crash loses
// none and doubles none. A source that cannot be read on exactly ends its job's input as broken.
// What a tenant is told of a failure names nothing of a connection but the operator's name for it.
package source

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/controlplane/internal/intake"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/archive"
	"github.com/trawl/trawl/shared/config"
)

// checkTime is how long a caller waits for a source to show its first rows.
const checkTime = 30 * time.Second

// Reader checks sources, and while Run runs it reads them.
type Reader struct {
	DB       *pgxpool.Pool
	Frontier *frontier.Jobs
	Archive  archive.Archive
	MySQL    Connections
	Log      *slog.Logger
	// Patience is how long a source may give nothing but failures; the default is 15 minutes. Less
	// loses jobs to a server's restart, and more leaves them open for one that is gone.
	Patience time.Duration
}

// OutageError says that a source cannot be read for now. Its text is fit for a tenant.
type OutageError struct {
	text string
	// cause is for the operator's log, and nil if it could show a part of a DSN.
	cause error
}

func (e *OutageError) Error() string { return e.text }

func (e *OutageError) detail() error { return cmp.Or(e.cause, error(e)) }

// Is makes intake.Feed leave the job's input open.
func (e *OutageError) Is(target error) bool { return target == intake.ErrLater }

// list is a source that is open.
type list interface {
	intake.Resumable
	io.Closer
}

// cursor is a place in a source.
type cursor struct {
	Rows int64 `json:"rows"`
	// By names a table's key, and Key is the last row's.
	By  []string `json:"by,omitempty"`
	Key [][]byte `json:"key,omitempty"`
	// Sum is a checksum of the rows so far, for a table that has no key.
	Sum uint64 `json:"sum,omitempty"`
}

func (c cursor) String() string {
	text, _ := json.Marshal(c) // each of its fields is JSON
	return string(text)
}

// Prepare checks that a new job can read its config's source, and pins down there what it is to read.
// It fails with a fault.List if the request is at fault, and else with an [*OutageError].
func (r *Reader) Prepare(ctx context.Context, job *frontier.NewJob) (err error) {
	ctx, cancel := context.WithTimeout(ctx, checkTime)
	defer cancel()
	// A caller's own AddUrls has no cursor, and so cannot mix its rows in.
	job.Input.End, job.Input.To = frontier.InputContinues, cursor{}.String()
	if source := job.Config.Source; source.Object != "" {
		err = r.pinObject(ctx, job.Tenant, source)
	} else {
		err = r.pinTable(ctx, job.Tenant, source)
	}
	if outage, ok := errors.AsType[*OutageError](err); ok {
		r.Log.Warn("could not read a new job's source", "source", job.Config.Source.URI(), "error", outage.detail())
	}
	return err
}

func (r *Reader) open(ctx context.Context, tenant uuid.UUID, source *config.Source, at string) (list, error) {
	var from cursor
	if err := json.Unmarshal([]byte(at), &from); err != nil {
		return nil, err
	} else if source.Object != "" {
		return r.resumeObject(ctx, tenant, source, from)
	}
	return r.resumeTable(ctx, tenant, source, from)
}
