package permit

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func by(tenant uuid.UUID, credential string) Request {
	req := request(unpaced, time.Minute)
	req.Tenant, req.Credential = tenant, credential
	return req
}

func (b bench) ask(i *Issuer, req Request, verdict Verdict) Breaker {
	b.Helper()
	permit, err := i.Acquire(b.Context(), req)
	require.NoError(b, err)
	return permit.Release(verdict)
}

func TestACredentialsRestBindsNoOtherUntilItIsReset(t *testing.T) {
	onEachRedis(t, func(b bench) {
		issuer, tenant := NewIssuer(b.redis), uuid.New()
		spent := by(tenant, "spent")
		assert.Zero(b, b.ask(issuer, spent, Verdict{Health: Troubled, RetryAfter: time.Hour, ForCredential: true}))
		b.ask(issuer, by(tenant, "other"), well)
		b.ask(issuer, by(uuid.New(), "spent"), well)
		assert.WithinDuration(b, time.Now().Add(time.Hour), b.refused(issuer, spent), time.Minute)

		require.NoError(b, issuer.EndRest(b.Context(), spent.Host, spent.Tenant, &spent.Credential))
		b.ask(issuer, spent, well)
	})
}

func TestATenantsSlowRateCountsAndHoldsBackOnlyItsOwnRequests(t *testing.T) {
	onEachRedis(t, func(b bench) {
		issuer, slow, other := NewIssuer(b.redis), by(uuid.New(), ""), by(uuid.New(), "")
		slow.TenantInterval = time.Hour
		b.ask(issuer, other, well)
		b.ask(issuer, slow, well)
		b.ask(issuer, other, well)
		assert.WithinDuration(b, time.Now().Add(time.Hour), b.refused(issuer, slow), time.Minute)
	})
}
