package e2e

import (
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const midCrawlPages = 60

// midCrawl returns a site that holds a crawl when some pages are stored, some are being fetched,
// and some are yet to be found.
func midCrawl(t testing.TB) (*origin, *gate) {
	g := newGate()
	return serve(t, tree(midCrawlPages).gated(g, "/p5", "/p9", "/p20")), g
}

// [TestChaos] kills each role of a split stack.
func TestAFaultInMidCrawlChangesNoRecord(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		way   way
		fault func(*testing.T, *stack, *gate)
	}{
		"SIGTERM to a function": {split(1), func(t *testing.T, s *stack, _ *gate) {
			s.functions[0].stop()
			assert.Zero(t, s.functions[0].status(t))
			require.NoError(t, s.startFunction())
		}},
		"kill -9 of trawl up": {embedded, func(t *testing.T, s *stack, g *gate) {
			s.server.kill()
			g.open()
			require.NoError(t, s.startServer())
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := own(t, c.way)
			o, g := midCrawl(t)
			id := s.start(t, spider(o.url))
			await(t, g.reached, "the crawl to be under way")
			c.fault(t, s, g)
			g.open()

			r := s.finish(t, id)
			assert.Equal(t, "completed", r.status())
			assert.ElementsMatch(t, titlesOf(midCrawlPages), r.titles())
		})
	}
}

func TestEmptyingRedisCausesNoRepeatAndNoBurst(t *testing.T) {
	t.Parallel()
	s, o := own(t, split(2)), serve(t, tree(40))
	client := redis.NewClient(must(redis.ParseURL(s.redis.URL())))
	defer client.Close()

	id := s.start(t, &newJob{SeedUrls: []string{o.url}, GlobalConfig: limits(10, 5)})
	for _, stored := range []int64{4, 15} {
		s.watch(t, id, hasStored(stored))
		require.NoError(t, client.FlushAll(t.Context()).Err())
	}
	assert.ElementsMatch(t, titlesOf(40), s.finish(t, id).titles())
	assert.Len(t, o.got("/p"), 40)
	assertPace(t, o.got("/"), 100*time.Millisecond)
}

func TestAnIdleStackRunsNoSQL(t *testing.T) {
	t.Parallel()
	s := own(t, split(2))
	s.crawl(t, spider(serve(t, tree(5)).url))
	conn := must(pgx.Connect(t.Context(), s.postgres.URL()))
	defer conn.Close(t.Context())

	// A ping, which tests a quiet connection, is an empty statement.
	until(t, "five seconds with no statement", func() (idle bool) {
		require.NoError(t, conn.QueryRow(t.Context(), `
			SELECT max(query_start) < now() - interval '5 seconds' FROM pg_stat_activity
			WHERE backend_type = 'client backend' AND pid <> pg_backend_pid() AND query <> '-- ping'`).Scan(&idle))
		return idle
	})
}
