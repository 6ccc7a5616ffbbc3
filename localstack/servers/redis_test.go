package servers_test

import (
	"net/url"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/test/servertest"
)

func TestWithoutRedisServerAStandInKeepsTimeAndAsksForAPassword(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	address := servertest.Redis(t)
	options, err := redis.ParseURL(address)
	require.NoError(t, err)
	client := redis.NewClient(options)
	defer client.Close()

	before := time.Now().Unix()
	now, err := client.Eval(t.Context(), `redis.call("SET", KEYS[1], 1, "PX", 20) return redis.call("TIME")[1]`, []string{"key"}).Int64()
	require.NoError(t, err)
	require.GreaterOrEqual(t, now, before)
	require.Eventually(t, func() bool { return client.Exists(t.Context(), "key").Val() == 0 }, time.Minute, time.Millisecond)

	anonymous, err := url.Parse(address)
	require.NoError(t, err)
	anonymous.User = nil
	require.ErrorContains(t, pingRedis(t.Context(), anonymous.String()), "NOAUTH")
}
