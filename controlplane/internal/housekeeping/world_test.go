package housekeeping_test

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/housekeeping"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/localstack/test/servertest"
	"github.com/trawl/trawl/localstack/test/servertest/frontiertest"
	"github.com/trawl/trawl/shared/archive"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/database"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// world has jobs of one memory, whose rows are written by hand to reach states that a crawl seldom does.
type world struct {
	housekeeping.Housekeeper
	t     *testing.T
	front *frontier.Frontier
}

func newWorld(t *testing.T, retention housekeeping.Retention) *world {
	t.Parallel()
	db, log := servertest.Pool(t), slog.New(slog.NewTextHandler(t.Output(), nil))
	folder, err := archive.NewFolder(t.TempDir())
	require.NoError(t, err)
	t.Cleanup(func() { folder.Close() })
	return &world{housekeeping.Housekeeper{DB: db, Archive: folder, Retention: retention, Log: log}, t, frontiertest.Server(t, db, log)}
}

func (w *world) exec(sql string, args ...any) {
	w.t.Helper()
	_, err := w.DB.Exec(w.t.Context(), sql, args...)
	require.NoError(w.t, err)
}

func (w *world) count(from string, args ...any) (n int) {
	w.t.Helper()
	require.NoError(w.t, w.DB.QueryRow(w.t.Context(), `SELECT count(*) FROM `+from, args...).Scan(&n))
	return n
}

// open returns a job that has not ended.
func (w *world) open(urls int) frontier.Job {
	input := frontier.Input{End: frontier.InputComplete}
	for i := range urls {
		input.URLs = append(input.URLs, fmt.Sprintf("https://example.com/%d", i))
	}
	job, err := w.front.Create(w.t.Context(), frontier.NewJob{
		Tenant: database.DefaultTenant, Config: config.NewList(), Input: input, ScheduledAt: new(time.Now().Add(time.Hour)),
	})
	require.NoError(w.t, err)
	return job
}

// end fails all of a job's URLs.
func (w *world) end(job frontier.Job) frontier.Job {
	w.exec(`UPDATE tasks SET state = 'failed', reason = 'http_500' WHERE job = $1`, job.Num)
	w.exec(`UPDATE jobs SET status = 'completed', open_tasks = 0, leased_tasks = 0, completed_at = now() WHERE num = $1`, job.Num)
	job, err := w.front.Job(w.t.Context(), job.TenantID, job.ID)
	require.NoError(w.t, err)
	return job
}

// pass lets days go by, with a round after each.
func (w *world) pass(days int) {
	w.t.Helper()
	for range days {
		w.age()
		require.NoError(w.t, w.Round(w.t.Context()))
	}
}

func (w *world) age() {
	w.exec(fmt.Sprintf(`UPDATE jobs SET created_at = created_at - %[1]s, completed_at = completed_at - %[1]s;
		UPDATE loose_ends SET checked_at = checked_at - %[1]s, unused_since = unused_since - %[1]s;
		UPDATE strays SET found_at = found_at - %[1]s`, `interval '25 hours'`))
}

func random() string { return strings.ToLower(rand.Text()) }

// put stores an object in a job's part of the archive, and returns its name.
func (w *world) put(job uuid.UUID, leaf string) string {
	name := path.Join(database.DefaultTenant.String(), "no-website", job.String(), leaf)
	_, err := w.Archive.Put(w.t.Context(), name, []byte("raw"))
	require.NoError(w.t, err)
	return name
}

func (w *world) objects() (names []string) {
	require.NoError(w.t, w.Archive.List(w.t.Context(), database.DefaultTenant.String(), func(name string) error {
		names = append(names, name)
		return nil
	}))
	return names
}

func (w *world) response(uri string) uuid.UUID {
	id := uuid.New()
	w.exec(`INSERT INTO responses VALUES ($1, now(), 0, 3, 200, '', '', '', '', $2)`, id, uri)
	return id
}

func (w *world) document(job frontier.Job, name string) uuid.UUID {
	id := uuid.New()
	w.exec(`INSERT INTO documents VALUES ($1, $2, $1, $3, 3, now(), '', '', '', '', '', '', '', $4, '', '')`, id, job.Num, job.History, w.Archive.URI(name))
	return id
}

// record gives a job a record whose version and key are its id.
func (w *world) record(job frontier.Job, response, markdown *uuid.UUID, screenshot *string) uuid.UUID {
	id := uuid.New()
	w.exec(`
		WITH j AS (UPDATE jobs SET last_record = last_record + 1 WHERE num = $1 RETURNING last_record), v AS (INSERT INTO versions VALUES ($2, '', ''))
		INSERT INTO records (job, depth, seq, id, key, print, version, response, markdown, screenshot, crawled_at, step, reused, change, url, parent_url, metadata, documents)
		SELECT $1, 0, last_record, $2, $2, $2, $2, $3, $4, $5::text::json, now(), 0, false, 'new', '', '', '{}', '[]' FROM j`, job.Num, id, response, markdown, screenshot)
	return id
}
