package warehouse

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/localstack/servertest"
	"github.com/trawl/trawl/localstack/servertest/frontiertest"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/database"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// sink keeps the URLs of each new batch, and answers 500 to the first as if the reply were lost.
type sink struct {
	mu      sync.Mutex
	batches map[string][]string
}

func (s *sink) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	token := r.URL.Query().Get("insert_deduplication_token")
	body, err := gzip.NewReader(r.Body)
	if err != nil || s.batches[token] != nil {
		return
	}
	var got row
	for lines := json.NewDecoder(body); lines.Decode(&got) == nil; {
		s.batches[token] = append(s.batches[token], got.NormalizedURL)
	}
	if len(s.batches) == 1 {
		w.WriteHeader(http.StatusInternalServerError)
	}
}

func TestABatchInDoubtKeepsItsRowsWhileMoreArriveAndOthersFeed(t *testing.T) {
	db := servertest.Pool(t)
	log := slog.New(slog.DiscardHandler)
	front := frontiertest.Server(t, db, log)
	var failed []string
	fail := func(n int) {
		input := frontier.Input{End: frontier.InputComplete}
		for i := range n {
			input.URLs = append(input.URLs, fmt.Sprint("no URL ", len(failed)+i))
		}
		failed = append(failed, input.URLs...)
		_, err := front.Create(t.Context(), frontier.NewJob{Tenant: database.DefaultTenant, Config: config.NewList(), Input: input})
		require.NoError(t, err)
	}
	s := &sink{batches: map[string][]string{}}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	clickhouse, err := ParseURL(server.URL)
	require.NoError(t, err)
	feeder := func() *Feeder { return &Feeder{db: db, clickhouse: clickhouse, log: log, batchSize: 4} }

	fail(3)
	require.ErrorContains(t, feeder().catchUp(t.Context()), "500")
	fail(10)
	var feeders sync.WaitGroup
	for range 3 {
		feeders.Go(func() { assert.NoError(t, feeder().catchUp(t.Context())) })
	}
	feeders.Wait()

	var arrived []string
	for _, batch := range s.batches {
		assert.LessOrEqual(t, len(batch), 4)
		arrived = append(arrived, batch...)
	}
	assert.ElementsMatch(t, failed, arrived)
	health, err := feeder().Health(t.Context())
	require.NoError(t, err)
	assert.Zero(t, health)
}

func TestCredentialsAreKeptOutOfTheRequestsURL(t *testing.T) {
	for _, text := range []string{"https://me:p%2Fw@ch.example:8443/crawl", " https://ch.example:8443?database=crawl&user=me&password=p%2Fw\n"} {
		c, err := ParseURL(text)
		require.NoError(t, err)
		assert.Equal(t, []string{"https://ch.example:8443", "database=crawl", "me", "p/w"}, []string{c.origin, c.params.Encode(), c.user, c.password})
	}
}

func TestABadURLIsRefusedWithoutItsPassword(t *testing.T) {
	for _, text := range []string{"clickhouse://me:hunter2@ch.example:9000", "me:hunter2@ch.example", "http://me:1/hunter2@ch.example", "http://me:hunter2%@ch.example"} {
		_, err := ParseURL(text)
		require.ErrorContains(t, err, "CLICKHOUSE_URL")
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
