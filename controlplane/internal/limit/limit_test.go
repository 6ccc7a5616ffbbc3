package limit_test

import (
	"log/slog"
	"testing"

	"github.com/google/uuid"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/limit"
	"github.com/trawl/trawl/localstack/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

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
