package limit_test

import (
	"context"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/uuid"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/access/limit"
	"github.com/trawl/trawl/localstack/test/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

func TestATenantsFifthTurnWaitsAndHoldsUpNoOtherTenant(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, tenant := limit.New(nil, nil), uuid.New()
		turn := func(tenant uuid.UUID) (func(), error) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
			defer cancel()
			return l.Turn(ctx, tenant)
		}
		var release func()
		for range 4 {
			var err error
			release, err = turn(tenant)
			require.NoError(t, err)
		}
		_, err := turn(tenant)
		require.ErrorIs(t, err, context.DeadlineExceeded)
		_, err = turn(uuid.New())
		require.NoError(t, err)
		release()
		_, err = turn(tenant)
		require.NoError(t, err)
	})
}

func TestControlPlanesShareACountAndKeepTheirOwnWithoutRedis(t *testing.T) {
	options, err := redis.ParseURL(servertest.Redis(t))
	require.NoError(t, err)
	client, log, tenant := redis.NewClient(options), slog.New(slog.DiscardHandler), uuid.New()
	one, other := limit.New(client, log), limit.New(client, log)

	var over *limit.Error
	require.NoError(t, one.Fetch(t.Context(), tenant, 1))
	assert.ErrorAs(t, other.Fetch(t.Context(), tenant, 1), &over)
	assert.NoError(t, other.Fetch(t.Context(), uuid.New(), 1))
	assert.NoError(t, other.Fetch(t.Context(), tenant, 0))

	require.NoError(t, client.Close())
	assert.NoError(t, one.Fetch(t.Context(), tenant, 1))
	require.ErrorAs(t, one.Fetch(t.Context(), tenant, 1), &over)
	assert.Positive(t, over.RetryAfter)
}
