package auth

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// sessionLife is how long a sign-in can be refreshed before its key must be shown again.
const sessionLife = 30 * 24 * time.Hour

// Tokens are a session's credentials.
type Tokens struct {
	Access, Refresh string
	// Life is how long Access is good.
	Life time.Duration
}

// Login starts a session for a caller who has shown a key. A token will not do, or a session could be
// made to outlive its logout.
func (a *Authority) Login(ctx context.Context, caller Caller) (Tokens, error) {
	if caller.Key == uuid.Nil || caller.Session != uuid.Nil {
		return Tokens{}, ErrBadKey
	}
	caller.Session = uuid.New()
	refresh, ends := uuid.New(), a.now().Add(sessionLife)
	_, err := a.db.Exec(ctx, `
		WITH swept AS (DELETE FROM sessions WHERE expires_at < $5)
		INSERT INTO sessions (id, key_id, refresh_id, expires_at) VALUES ($1, $2, $3, $4)`, caller.Session, caller.Key, refresh, ends, a.now())
	if err != nil {
		return Tokens{}, err
	}
	return a.issue(ctx, caller, refresh, ends)
}

// Refresh gives new tokens for a refresh token, which is good once, or else for the caller's session.
// It also returns whose they are.
func (a *Authority) Refresh(ctx context.Context, caller Caller, refreshToken string) (Caller, Tokens, error) {
	caller, spent, err := a.session(ctx, caller, refreshToken)
	if err != nil {
		return Caller{}, Tokens{}, err
	}
	var ends time.Time
	refresh := uuid.New()
	err = a.db.QueryRow(ctx, `UPDATE sessions SET refresh_id = $3 WHERE id = $1 AND $2 IN ('', refresh_id::text) RETURNING expires_at`,
		caller.Session, spent, refresh).Scan(&ends)
	if errors.Is(err, pgx.ErrNoRows) {
		return Caller{}, Tokens{}, errSpent
	} else if err != nil {
		return Caller{}, Tokens{}, err
	}
	tokens, err := a.issue(ctx, caller, refresh, ends)
	return caller, tokens, err
}

// Logout ends the session of a refresh token, or else the caller's.
func (a *Authority) Logout(ctx context.Context, caller Caller, refreshToken string) error {
	caller, _, err := a.session(ctx, caller, refreshToken)
	if err == nil {
		_, err = a.db.Exec(ctx, `DELETE FROM sessions WHERE id = $1`, caller.Session)
	}
	return err
}

// session returns the caller in a refresh token's session, and the token's id. With no token, the given
// caller must be in one.
func (a *Authority) session(ctx context.Context, caller Caller, refreshToken string) (_ Caller, tokenID string, err error) {
	if refreshToken == "" {
		if caller.Session == uuid.Nil {
			err = ErrNoSession
		}
		return caller, "", err
	}
	token, err := a.parse(ctx, forRefresh, refreshToken)
	if err != nil {
		return Caller{}, "", err
	}
	caller, err = a.current(ctx, token.Key, token.Session)
	return caller, token.ID, err
}

func (a *Authority) issue(ctx context.Context, caller Caller, refresh uuid.UUID, ends time.Time) (tokens Tokens, err error) {
	tokens.Life = min(cmp.Or(a.config.TokenLife, time.Hour), ends.Sub(a.now()))
	if tokens.Access, err = a.sign(ctx, a.newClaims(forAccess, caller, uuid.New(), a.now().Add(tokens.Life))); err == nil {
		tokens.Refresh, err = a.sign(ctx, a.newClaims(forRefresh, caller, refresh, ends))
	}
	return tokens, err
}
