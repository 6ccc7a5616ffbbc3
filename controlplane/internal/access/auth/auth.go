// Package auth says who a caller is, from an API key or from a token or ticket that came from one.
//
// Every credential is looked up in Postgres each time it is shown, so a revocation or a logout holds at
// once on every control plane. The package knows nothing of HTTP: a credential may come from a header,
// a query or a cookie.
package auth

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/controlplane/internal/access/tenant"
	"github.com/trawl/trawl/shared/database"
)

// Config says how tokens are made.
type Config struct {
	// SigningKey signs them. Without one, a key is made from a seed in the database and from Pepper, so
	// that a copy of the database alone forges nothing.
	SigningKey, Pepper string
	// TokenLife is how long an access token is good. The default is an hour.
	TokenLife time.Duration
}

// Authority gives out credentials, and checks them. A credential that it refuses is a *CredentialError.
type Authority struct {
	db     *pgxpool.Pool
	config Config
	now    func() time.Time

	madeKey atomic.Pointer[[]byte]
	// keyed is set once a key has been seen, which cannot be undone.
	keyed atomic.Bool
}

// New returns the authority of the keys in db.
func New(db *pgxpool.Pool, config Config) *Authority {
	return &Authority{db: db, config: config, now: time.Now}
}

// Identify returns the caller that has the given key or access token.
func (a *Authority) Identify(ctx context.Context, credential string) (Caller, error) {
	switch {
	case credential == "":
		return Caller{}, ErrNoCredential
	case strings.HasPrefix(credential, keyPrefix):
		return a.find(ctx, ErrBadKey, `k.hash = $1`, hash(credential))
	}
	token, err := a.parse(ctx, forAccess, credential)
	if err != nil {
		return Caller{}, err
	}
	return a.current(ctx, token.Key, token.Session)
}

// Keyless returns the caller of an open server, or ErrNoCredential if a key has ever been made. It is
// held only to the limits that the operator has set.
func (a *Authority) Keyless(ctx context.Context) (Caller, error) {
	if a.keyed.Load() {
		return Caller{}, ErrNoCredential
	}
	var rates tenant.Rates
	var keyed bool
	err := a.db.QueryRow(ctx, `SELECT EXISTS (SELECT FROM api_keys), requests_per_second, fetches_per_minute FROM tenants WHERE id = $1`,
		database.DefaultTenant).Scan(&keyed, &rates.RequestsPerSecond, &rates.FetchesPerMinute)
	if err != nil {
		return Caller{}, err
	} else if keyed {
		a.keyed.Store(true)
		return Caller{}, ErrNoCredential
	}
	return Caller{Tenant: database.DefaultTenant, Scope: Admin, Limits: rates.Or(tenant.Limits{})}, nil
}

// Recheck reports whether a caller that was let in has since been shut out. A token's expiry is not
// that: it would cut a download short.
func (a *Authority) Recheck(ctx context.Context, caller Caller) (err error) {
	if caller.Key == uuid.Nil {
		_, err = a.Keyless(ctx)
	} else {
		_, err = a.current(ctx, caller.Key, caller.Session)
	}
	return err
}

// current returns the caller with the given key, in the given session if that is not nil.
func (a *Authority) current(ctx context.Context, key, session uuid.UUID) (Caller, error) {
	if session == uuid.Nil {
		return a.find(ctx, ErrBadKey, `k.id = $1`, key)
	}
	caller, err := a.find(ctx, errEnded, `k.id = (SELECT key_id FROM sessions WHERE id = $1 AND expires_at > $2)`, session, a.now())
	if err == nil {
		caller.Session = session
	}
	return caller, err
}

func (a *Authority) find(ctx context.Context, missing error, where string, args ...any) (Caller, error) {
	var caller Caller
	var rates tenant.Rates
	err := a.db.QueryRow(ctx, `
		SELECT k.id, k.tenant_id, k.scope, t.requests_per_second, t.fetches_per_minute
		FROM api_keys k JOIN tenants t ON t.id = k.tenant_id WHERE k.revoked_at IS NULL AND `+where, args...).
		Scan(&caller.Key, &caller.Tenant, &caller.Scope, &rates.RequestsPerSecond, &rates.FetchesPerMinute)
	if errors.Is(err, pgx.ErrNoRows) {
		return Caller{}, missing
	} else if err != nil {
		return Caller{}, err
	}
	caller.Limits = rates.Or(tenant.Defaults)
	return caller, nil
}
