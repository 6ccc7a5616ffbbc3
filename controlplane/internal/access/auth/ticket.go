package auth

import (
	"context"
	"time"

	"github.com/google/uuid"
)

// ticketLife is short because a URL ends up in logs and histories.
const ticketLife = time.Minute

// Ticket returns a credential for reading one path as the caller, and when it expires.
func (a *Authority) Ticket(ctx context.Context, caller Caller, path string) (string, time.Time, error) {
	c := a.newClaims(forTicket, caller, uuid.New(), a.now().Add(ticketLife))
	c.Path = path
	ticket, err := a.sign(ctx, c)
	return ticket, c.ExpiresAt.Time, err
}

// Redeem returns the caller that shows a ticket at path.
func (a *Authority) Redeem(ctx context.Context, ticket, path string) (Caller, error) {
	c, err := a.parse(ctx, forTicket, ticket)
	if err != nil {
		return Caller{}, err
	} else if c.Path != path {
		return Caller{}, errOtherPath
	}
	caller, err := a.current(ctx, c.Key, c.Session)
	caller.Scope = min(caller.Scope, Read)
	return caller, err
}
