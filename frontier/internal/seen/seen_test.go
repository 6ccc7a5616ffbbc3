package seen

import (
	"testing"

	"github.com/alicebob/miniredis/v2"
	"github.com/google/uuid"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/test/servertest"
)

func TestWhatOneProcessAddsOthersLearnForThatJobOnly(t *testing.T) {
	t.Parallel()
	options, err := redis.ParseURL(servertest.Redis(t))
	require.NoError(t, err)
	client := redis.NewClient(options)
	defer client.Close()
	ctx, job, reader := t.Context(), uuid.New(), New(client)
	keys := make([]Key, perCall+2)
	for i := range keys {
		keys[i] = uuid.New()
	}
	unknown, added := keys[0], keys[1:]
	New(client).Add(ctx, job, added)

	assert.False(t, reader.HasLocally(job, added[0]))
	known := reader.Shared(ctx, job, keys)
	assert.Len(t, known, len(added))
	assert.False(t, known[unknown])
	assert.True(t, reader.HasLocally(job, added[0]))
	assert.False(t, reader.HasLocally(uuid.New(), added[0]))
	assert.Empty(t, reader.Shared(ctx, uuid.New(), keys))
	assert.Positive(t, client.TTL(ctx, redisKey(job)).Val(), "an abandoned set expires")

	reader.Forget(ctx, job)
	assert.Zero(t, client.DBSize(ctx).Val())
}

func TestARedisInTroubleOnlyMakesTheSetKnowLess(t *testing.T) {
	t.Parallel()
	server := miniredis.RunT(t)
	client := redis.NewClient(&redis.Options{Addr: server.Addr(), MaxRetries: -1})
	defer client.Close()
	set, job := New(client), uuid.New()
	set.Add(t.Context(), job, []Key{{1}})
	server.SetError("LOADING Redis is loading the dataset in memory")

	set.Add(t.Context(), job, []Key{{2}})
	assert.Empty(t, set.Shared(t.Context(), job, []Key{{1}, {2}, {3}}))
	assert.True(t, set.HasLocally(job, Key{2}))
}
