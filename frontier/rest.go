package frontier

import (
	"context"

	"github.com/google/uuid"
)

// LiftRest ends one of the rests that Rests gave a tenant. Redis comes first, so that after an
// error the rest is still listed, and can be lifted again.
func (f *Frontier) LiftRest(ctx context.Context, tenant uuid.UUID, rest HostRest) (err error) {
	if rest.Credential == nil {
		err = f.ResetHost(ctx, rest.Host)
	} else {
		err = f.ResetCredential(ctx, PermitClient{Host: rest.Host, Tenant: tenant, Credential: *rest.Credential})
	}
	if err != nil {
		return err
	}
	return f.DropRest(ctx, tenant, rest)
}
