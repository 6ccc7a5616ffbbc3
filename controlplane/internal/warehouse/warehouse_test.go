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
	"pgregory.net/rapid"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/localstack/test/servertest"
	"github.com/trawl/trawl/localstack/test/servertest/frontiertest"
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

func TestOnlyACertainRefusalOfRowsLetsABatchBeDivided(t *testing.T) {
	for _, c := range []struct {
		status int
		text   string
		want   bool
	}{
		{400, "Code: 27. DB::Exception: Cannot parse input", true},
		{500, "Code: 469. DB::Exception: Constraint `c` is violated at row 3: title = 'Code: 252'", true},
		{413, "Request Entity Too Large", true},
		{500, "Code: 252. DB::Exception: Too many parts", false},
		{500, "Code: 319. DB::Exception: Unknown status of insert", false},
		{500, "Code: 395. DB::Exception: no: while pushing to view daily", false},
		{500, "", false},
		{504, "Code: 1 from the gateway", false},
	} {
		assert.Equal(t, c.want, blamesRows(c.status, c.text), "%d %s", c.status, c.text)
	}
}

func TestHalvesCoverASpanExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.Int64Range(0, 9)
		s := span{Record: n.Draw(t, "record"), Task: n.Draw(t, "task")}
		s.ToRecord, s.ToTask = s.Record+n.Draw(t, "records"), s.Task+n.Draw(t, "tasks")
		first, second := s.halves()
		assert.Equal(t, span{Record: s.Record, ToRecord: second.Record, Task: s.Task, ToTask: second.Task}, first)
		assert.Equal(t, []int64{s.ToRecord, s.ToTask, s.size() / 2}, []int64{second.ToRecord, second.ToTask, first.size()})
		assert.True(t, second.Record <= second.ToRecord && second.Task <= second.ToTask && first.Task <= first.ToTask)
	})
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
