package extract

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// keepWithin bounds the storing of an answer, which goes ahead even if its task has been stopped.
const keepWithin = 5 * time.Second

// Database is a pool.
type Database interface {
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
}

// memory keeps the answers that have been paid for.
type memory struct {
	db Database
	// asking has a channel for each key that is being asked for, which is closed when that is over.
	asking sync.Map
}

// once returns the answer that is kept under key, or else keeps the one that ask gives.
func (m *memory) once(ctx context.Context, key, tenant uuid.UUID, ask func() ([]byte, error)) (answer []byte, err error) {
	mine := make(chan struct{})
	for other, busy := m.asking.LoadOrStore(key, mine); busy; other, busy = m.asking.LoadOrStore(key, mine) {
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	defer close(mine)
	defer m.asking.Delete(key)

	if err := m.db.QueryRow(ctx, `SELECT answer FROM extractions WHERE key = $1`, key).Scan(&answer); err == nil {
		return answer, nil
	} else if !errors.Is(err, pgx.ErrNoRows) {
		return nil, fmt.Errorf("look for an earlier extraction: %w", err)
	}
	if answer, err = ask(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), keepWithin)
	defer cancel()
	// If this fails, the answer is still good, and to drop it would be to pay again.
	_, _ = m.db.Exec(ctx, `INSERT INTO extractions (key, tenant_id, answer) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, key, tenant, answer)
	return answer, nil
}
