package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
)

// ErrKeyReused says that an Idempotency-Key belongs to another request.
var ErrKeyReused = errors.New("the key belongs to another request")

// Call is a call that creates jobs, as all its repeats share it. The schema describes each field.
// The zero Call is one that came with no key.
type Call struct {
	Tenant      uuid.UUID
	Key, Digest string
	At          time.Time
	Jobs        []uuid.UUID
	Schedule    *uuid.UUID
}

// OnceKey returns the once_key of the call's nth job, or "" if the call has no key. The caller's own
// text is no part of it, so it cannot be made to match a schedule's.
func (c Call) OnceKey(n int) string {
	if c.Key == "" {
		return ""
	}
	return fmt.Sprintf("call/%s/%d", c.Digest, n)
}

// BeginCall binds a tenant's key to a request, or returns the call that did so first.
func (s *Store) BeginCall(ctx context.Context, tenant uuid.UUID, key, digest string) (Call, error) {
	call := Call{Tenant: tenant, Key: key}
	// DO NOTHING would return no row.
	err := s.db.QueryRow(ctx, `
		INSERT INTO keyed_calls (tenant_id, key, digest) VALUES ($1, $2, $3)
		ON CONFLICT (tenant_id, key) DO UPDATE SET digest = keyed_calls.digest
		RETURNING digest, called_at, job_ids, schedule_id`, tenant, key, digest).Scan(&call.Digest, &call.At, &call.Jobs, &call.Schedule)
	if err == nil && call.Digest != digest {
		err = ErrKeyReused
	}
	return call, err
}

// FinishCall keeps what the call made, for its repeats.
func (s *Store) FinishCall(ctx context.Context, call Call) error {
	_, err := s.db.Exec(ctx, `UPDATE keyed_calls SET job_ids = $4, schedule_id = $5 WHERE tenant_id = $1 AND key = $2 AND digest = $3`,
		call.Tenant, call.Key, call.Digest, call.Jobs, call.Schedule)
	return err
}

// DropCall frees the key of a call that was refused, unless it has made a job all the same.
func (s *Store) DropCall(ctx context.Context, call Call) error {
	_, err := s.db.Exec(ctx, `
		DELETE FROM keyed_calls WHERE tenant_id = $1 AND key = $2 AND digest = $3 AND job_ids IS NULL
			AND NOT EXISTS (SELECT FROM jobs WHERE tenant_id = $1 AND once_key = $4)`,
		call.Tenant, call.Key, call.Digest, call.OnceKey(0))
	return err
}
