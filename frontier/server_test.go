package frontier_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/database"
)

func TestACrawlForTheCatalogIsWarnedOnlyWhileNoServerRuns(t *testing.T) {
	s := newStack(t)
	attendant := s.open(frontier.Attendant)
	warned := func() (warned bool) {
		spider := config.NewSpider(page(0))
		spider.Discovery = &config.Discovery{Type: config.DiscoveryProducts}
		job, err := attendant.Create(t.Context(), frontier.NewJob{
			Tenant: database.DefaultTenant, Config: spider, Input: frontier.Input{URLs: spider.Spider.SeedURLs, End: frontier.InputComplete},
		})
		require.NoError(t, err)
		require.NoError(t, s.db.QueryRow(t.Context(), `SELECT EXISTS (SELECT FROM logs WHERE job = $1 AND level = 'WARNING')`, job.Num).Scan(&warned))
		return warned
	}
	assert.False(t, warned())

	require.NoError(t, s.server.Close())
	// Postgres ends the session a moment after its client has left.
	for deadline := time.Now().Add(patience); !warned(); time.Sleep(20 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "no warning came")
	}
}
