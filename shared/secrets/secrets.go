// Package secrets keeps each tenant's ENV values. A value is encrypted before it reaches Postgres,
// opens only under the tenant and name that it was set for, and is never part of an error.
package secrets

import (
	"context"
	"crypto/cipher"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/shared/fault"
)

// The errors that callers tell apart.
var (
	ErrNoKey    = errors.New("ENV values and webhook secrets are encrypted with TRAWL_SECRET_KEY, which is not set; give every process the same long, random one")
	ErrWrongKey = errors.New("it was encrypted with another TRAWL_SECRET_KEY; restore that key, or set the value again")
	ErrNotSet   = errors.New("no such ENV variable")
)

const maxValue = 64 << 10

var validName = regexp.MustCompile(`^[A-Za-z_]\w{0,127}$`)

// Store reads and writes ENV values.
type Store struct {
	db *pgxpool.Pool
	// aead is nil if there is no key.
	aead cipher.AEAD
	// secret is TRAWL_SECRET_KEY.
	secret string
}

// New returns a store. With an empty key, a call that must encrypt or decrypt fails with ErrNoKey.
func New(db *pgxpool.Pool, key string) *Store {
	return &Store{db: db, aead: newAEAD(key), secret: key}
}

// Variable is all that may be shown of an ENV value.
type Variable struct {
	Name      string
	CreatedAt time.Time
	UpdatedAt time.Time
}

// Set stores a value, in place of any that the name had. A bad name or value is a fault.List.
func (s *Store) Set(ctx context.Context, tenant uuid.UUID, name, value string) (Variable, error) {
	var faults fault.List
	if !validName.MatchString(name) {
		// It is not quoted, since it may be NAME=VALUE.
		faults.Add("name", "must be up to 128 letters, digits and underscores, of which the first is no digit")
	}
	if value == "" || len(value) > maxValue {
		faults.Add("value", "must be from 1 to %d bytes long", maxValue)
	}
	if len(faults) > 0 {
		return Variable{}, faults
	}
	sealed, err := s.Seal(tenant, name, value)
	if err != nil {
		return Variable{}, err
	}
	rows, _ := s.db.Query(ctx, `
		INSERT INTO secrets (tenant_id, name, sealed) VALUES ($1, $2, $3)
		ON CONFLICT (tenant_id, name) DO UPDATE SET sealed = excluded.sealed, updated_at = now()
		RETURNING name, created_at, updated_at`, tenant, name, sealed)
	return pgx.CollectOneRow(rows, pgx.RowToStructByPos[Variable])
}

// List returns a tenant's variables, by name.
func (s *Store) List(ctx context.Context, tenant uuid.UUID) ([]Variable, error) {
	rows, _ := s.db.Query(ctx, `SELECT name, created_at, updated_at FROM secrets WHERE tenant_id = $1 ORDER BY name`, tenant)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Variable])
}

// Delete removes a value, or fails with ErrNotSet.
func (s *Store) Delete(ctx context.Context, tenant uuid.UUID, name string) error {
	if !validName.MatchString(name) {
		return ErrNotSet
	}
	tag, err := s.db.Exec(ctx, `DELETE FROM secrets WHERE tenant_id = $1 AND name = $2`, tenant, name)
	if err == nil && tag.RowsAffected() == 0 {
		return ErrNotSet
	}
	return err
}

// Values returns the values of those of the names that are set.
func (s *Store) Values(ctx context.Context, tenant uuid.UUID, names []string) (map[string]string, error) {
	values := map[string]string{}
	if len(names) == 0 {
		return values, nil
	}
	var (
		name   string
		sealed []byte
	)
	rows, _ := s.db.Query(ctx, `SELECT name, sealed FROM secrets WHERE tenant_id = $1 AND name = ANY($2)`, tenant, names)
	_, err := pgx.ForEachRow(rows, []any{&name, &sealed}, func() (err error) {
		if values[name], err = s.Open(tenant, name, sealed); err != nil {
			return fmt.Errorf("cannot read ENV.%s: %w", name, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return values, nil
}
