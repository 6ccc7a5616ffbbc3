package e2e

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const warehousePassword = "s3cret-of-the-warehouse"

// clickhouse is a warehouse behind a door that can fail. It is the real engine if TRAWL_CHDB names
// the folder of the npm package chdb, and otherwise a mock.
type clickhouse struct {
	engine http.Handler
	env    []string
	down   atomic.Bool
	// loseReply stays set until an insert has been taken and left unanswered.
	loseReply atomic.Bool
}

func newClickHouse(t *testing.T) *clickhouse {
	c := &clickhouse{engine: &mockEngine{tokens: map[string]bool{}}}
	if chdb := os.Getenv("TRAWL_CHDB"); chdb != "" {
		script := must(filepath.Abs("testdata/clickhouse.js"))
		address, err := startCommand(t, command("node", nil, script, chdb, t.TempDir())).listening()
		require.NoError(t, err)
		c.engine = httputil.NewSingleHostReverseProxy(must(url.Parse(address)))
	}
	c.env = []string{"CLICKHOUSE_URL=http://feeder:" + warehousePassword + "@" + serve(t, site{"*": c.door}).host()}
	return c
}

func (c *clickhouse) door(w http.ResponseWriter, r *http.Request) {
	switch _, password, _ := r.BasicAuth(); {
	case password != warehousePassword:
		w.WriteHeader(http.StatusUnauthorized)
	case c.down.Load():
		http.Error(w, "no room for "+password, http.StatusServiceUnavailable)
	case r.URL.Query().Has("query") && c.loseReply.Load():
		reply := httptest.NewRecorder()
		c.engine.ServeHTTP(reply, r)
		c.loseReply.Store(reply.Code != http.StatusOK)
		hangUp(w, r)
	default:
		c.engine.ServeHTTP(w, r)
	}
}

func (c *clickhouse) ask(t *testing.T, sql string) string {
	t.Helper()
	reply := httptest.NewRecorder()
	c.engine.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/", strings.NewReader(sql)))
	require.Equal(t, http.StatusOK, reply.Code, reply.Body.String())
	return strings.TrimSpace(reply.Body.String())
}

// rows returns the table by normalized_url, which must not repeat.
func (c *clickhouse) rows(t *testing.T) map[string]answer {
	t.Helper()
	rows := map[string]answer{}
	for line := range strings.Lines(c.ask(t, `SELECT * EXCEPT content_sha256 FROM page_metadata FORMAT JSONEachRow`)) {
		row := answer{body: line}
		address, _ := row.at("normalized_url").(string)
		assert.NotContains(t, rows, address, "a row is doubled")
		rows[address] = row
	}
	return rows
}

// mockEngine keeps the lines of each insert whose token is new, gives them all to any SELECT *, and
// deletes those that have an id which an ALTER TABLE names.
type mockEngine struct {
	mu     sync.Mutex
	tokens map[string]bool
	lines  []string
	// refused is a text that no row may hold.
	refused string
}

func (m *mockEngine) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if token := r.URL.Query().Get("insert_deduplication_token"); token != "" {
		switch rows := string(must(io.ReadAll(must(gzip.NewReader(r.Body))))); {
		case m.refused != "" && strings.Contains(rows, m.refused):
			http.Error(w, "Code: 469. DB::Exception: Constraint is violated", http.StatusInternalServerError)
		case !m.tokens[token]:
			m.tokens[token], m.lines = true, slices.AppendSeq(m.lines, strings.Lines(rows))
		}
		return
	}
	sql := string(must(io.ReadAll(r.Body)))
	quoted := regexp.MustCompile(`'([^']+)'`).FindAllStringSubmatch(sql, -1)
	switch {
	case strings.HasPrefix(sql, "SELECT *"):
		_, _ = io.WriteString(w, strings.Join(m.lines, ""))
	case strings.Contains(sql, "ADD CONSTRAINT"):
		m.refused = quoted[0][1]
	case strings.Contains(sql, "DROP CONSTRAINT"):
		m.refused = ""
	case strings.Contains(sql, "DELETE WHERE job_id"):
		for _, id := range quoted {
			m.lines = slices.DeleteFunc(m.lines, func(line string) bool { return strings.Contains(line, id[1]) })
		}
	}
}
