package source

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/localstack/test/servertest"
	"github.com/trawl/trawl/localstack/test/servertest/emulatortest"
	"github.com/trawl/trawl/shared/archive"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/fault"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// world is a control plane that reads nothing until it is told to, and in which nothing is fetched.
type world struct {
	Reader
	t      *testing.T
	redis  string
	tenant uuid.UUID
	logged bytes.Buffer
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	db := servertest.Pool(t)
	w := &world{t: t, redis: servertest.Redis(t), tenant: database.DefaultTenant}
	w.DB, w.Log = db, slog.New(slog.NewTextHandler(&w.logged, nil))
	front, err := frontier.Open(t.Context(), db, w.redis, frontier.Server, w.Log)
	require.NoError(t, err)
	w.Frontier = front.Jobs
	t.Cleanup(func() { assert.NoError(t, front.Close()) })
	return w
}

func bucket(t *testing.T) archive.Archive {
	gcs, err := archive.NewGCS(t.Context(), archive.GCSConfig{Bucket: strings.ToLower(rand.Text()), EmulatorHost: emulatortest.GCS(t)})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, gcs.Close()) })
	return gcs
}

// process starts another process's reader, with the world's settings as they are now.
func (w *world) process() (kill func()) {
	reader := w.Reader
	front, err := frontier.Open(w.t.Context(), w.DB, w.redis, frontier.Server, w.Log)
	require.NoError(w.t, err)
	reader.Frontier = front.Jobs
	ctx, cancel := context.WithCancel(w.t.Context())
	var running sync.WaitGroup
	running.Go(func() { reader.Run(ctx) })
	kill = sync.OnceFunc(func() { cancel(); running.Wait(); assert.NoError(w.t, front.Close()) })
	w.t.Cleanup(kill)
	return kill
}

func (w *world) become(name string) {
	w.tenant = uuid.New()
	_, err := w.DB.Exec(w.t.Context(), `INSERT INTO tenants (id, name) VALUES ($1, $2)`, w.tenant, name)
	require.NoError(w.t, err)
}

func (w *world) prepare(source config.Source) (frontier.NewJob, error) {
	job := frontier.NewJob{Tenant: w.tenant}
	job.Config, _ = (&config.Target{Source: &source}).Job(config.Run{}, new(fault.List))
	return job, w.Prepare(w.t.Context(), &job)
}

func (w *world) refusal(source config.Source) error {
	_, err := w.prepare(source)
	return err
}

func (w *world) create(source config.Source) frontier.Job {
	spec, err := w.prepare(source)
	require.NoError(w.t, err)
	job, err := w.Frontier.Create(w.t.Context(), spec)
	require.NoError(w.t, err)
	return job
}

func (w *world) await(job frontier.Job, wanted func(frontier.Job) bool) frontier.Job {
	w.t.Helper()
	changed, stop := w.Frontier.Watch(job.Num)
	defer stop()
	for {
		latest, err := w.Frontier.Job(w.t.Context(), job.TenantID, job.ID)
		require.NoError(w.t, err)
		if wanted(latest) {
			return latest
		}
		select {
		case <-changed:
		case <-time.After(time.Minute):
			w.t.Fatalf("the job never came to be as wanted: %+v", latest)
		}
	}
}

func sealed(job frontier.Job) bool  { return job.InputUntil == nil }
func begun(job frontier.Job) bool   { return job.Rows.Read > 0 }
func waiting(job frontier.Job) bool { return job.WaitingFor != "" }

// holdsExactly checks that a job's input is whole, and is the first n URLs in their order.
func (w *world) holdsExactly(job frontier.Job, n int) {
	w.t.Helper()
	job = w.await(job, sealed)
	assert.Empty(w.t, job.InputFault+job.WaitingFor)
	assert.Equal(w.t, frontier.RowCounts{Read: int64(n), Accepted: int64(n)}, job.Rows)
	rows, _ := w.DB.Query(w.t.Context(), `SELECT url FROM tasks WHERE job = $1 ORDER BY id`, job.Num)
	got, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(w.t, err)
	assert.Equal(w.t, urls(n), got)
}

func urls(n int) (list []string) {
	for i := range n {
		list = append(list, fmt.Sprintf("https://a.example/%d", i+1))
	}
	return list
}
