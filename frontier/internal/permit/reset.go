package permit

import (
	"context"
	"fmt"

	"github.com/google/uuid"
)

// EndRest ends a credential's own rest at a host. Given none, it ends the rest that binds every client, and closes the breaker.
func (i *Issuer) EndRest(ctx context.Context, host string, tenant uuid.UUID, credential *string) error {
	key, fields := hostKey(host), []string{"rest", "streak"}
	if credential != nil {
		client := Client{host, tenant, *credential}
		key, fields = client.tenantKey(), []string{client.restField()}
	}
	if err := i.redis.HDel(ctx, key, fields...).Err(); err != nil {
		return fmt.Errorf("end a rest in Redis: %w", err)
	}
	return nil
}
