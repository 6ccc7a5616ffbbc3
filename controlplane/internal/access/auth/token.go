package auth

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/google/uuid"
)

// A token's audience is its one use, so that none passes for another kind.
const (
	forAccess  = "trawl:access"
	forRefresh = "trawl:refresh"
	forTicket  = "trawl:ticket"
)

// claims name the rows that a token stands for. Its tenant and scope are read from those rows.
type claims struct {
	jwt.RegisteredClaims
	Key     uuid.UUID `json:"key"`
	Session uuid.UUID `json:"sid,omitzero"`
	// Path is what a ticket opens.
	Path string `json:"path,omitempty"`
}

func (a *Authority) newClaims(use string, caller Caller, id uuid.UUID, until time.Time) claims {
	return claims{Key: caller.Key, Session: caller.Session, RegisteredClaims: jwt.RegisteredClaims{
		ID: id.String(), Subject: caller.Tenant.String(), Audience: jwt.ClaimStrings{use},
		IssuedAt: jwt.NewNumericDate(a.now()), ExpiresAt: jwt.NewNumericDate(until),
	}}
}

func (a *Authority) sign(ctx context.Context, c claims) (string, error) {
	key, err := a.signingKey(ctx)
	if err != nil {
		return "", err
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, c).SignedString(key)
}

func (a *Authority) parse(ctx context.Context, use, token string) (c claims, err error) {
	key, err := a.signingKey(ctx)
	if err != nil {
		return claims{}, err
	}
	_, err = jwt.ParseWithClaims(token, &c, func(*jwt.Token) (any, error) { return key, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithAudience(use), jwt.WithExpirationRequired(), jwt.WithTimeFunc(a.now))
	switch {
	case errors.Is(err, jwt.ErrTokenExpired):
		return claims{}, errExpired
	// Only a ticket may come straight from a key.
	case err != nil, use != forTicket && c.Session == uuid.Nil:
		return claims{}, errBadToken
	}
	return c, nil
}

func (a *Authority) signingKey(ctx context.Context) ([]byte, error) {
	if a.config.SigningKey != "" {
		return []byte(a.config.SigningKey), nil
	} else if key := a.madeKey.Load(); key != nil {
		return *key, nil
	}
	var seed []byte
	if err := a.db.QueryRow(ctx, `SELECT seed FROM signing_seed`).Scan(&seed); err != nil {
		return nil, err
	}
	mac := hmac.New(sha256.New, seed)
	mac.Write([]byte(a.config.Pepper))
	key := mac.Sum(nil)
	a.madeKey.Store(&key)
	return key, nil
}
