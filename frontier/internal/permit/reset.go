package permit

import (
	"context"
	"fmt"
)

// ResetHost ends the rest that binds every client of a host, and closes its breaker.
func (i *Issuer) ResetHost(ctx context.Context, host string) error {
	return i.forget(ctx, hostKey(host), "rest", "streak")
}

// ResetCredential ends a client's own rest.
func (i *Issuer) ResetCredential(ctx context.Context, client Client) error {
	return i.forget(ctx, client.tenantKey(), client.restField())
}

func (i *Issuer) forget(ctx context.Context, key string, fields ...string) error {
	if err := i.redis.HDel(ctx, key, fields...).Err(); err != nil {
		return fmt.Errorf("end a rest in Redis: %w", err)
	}
	return nil
}
