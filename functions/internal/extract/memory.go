package extract

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/trawl/trawl/functions/internal/keylock"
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
	db     Database
	asking keylock.Locks
}

// once returns the answer that is kept under key, or else keeps the one that ask gives.
func (m *memory) once(ctx context.Context, key, tenant uuid.UUID, ask func() ([]byte, error)) (answer []byte, err error) {
	unlock, err := m.asking.Lock(ctx, key)
	if err != nil {
		return nil, err
	}
	defer unlock()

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
