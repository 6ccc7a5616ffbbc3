package website_test

import (
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/localstack/test/servertest/frontiertest"
	"github.com/trawl/trawl/shared/archive"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/queue"
)

func TestADeletionThatACrashCutShortIsFinished(t *testing.T) {
	t.Parallel()
	w, ctx, log := newWorld(t), t.Context(), slog.New(slog.NewTextHandler(t.Output(), nil))
	f := frontiertest.Server(t, w.db, log)
	folder, err := archive.NewFolder(t.TempDir())
	require.NoError(t, err)

	// Each website has an object, and a job that waits for its time.
	stock := func(site website.Website) (frontier.Job, string) {
		job, err := f.Create(ctx, frontier.NewJob{
			Tenant: w.tenant, Website: &site.ID, Config: config.NewList(), ScheduledAt: new(time.Now().Add(time.Hour)),
			Input: frontier.Input{URLs: []string{site.BaseURL}, End: frontier.InputComplete},
		})
		require.NoError(t, err)
		uri, err := folder.Put(ctx, w.tenant.String()+"/"+site.ID.String()+"/"+job.ID.String()+"/a.warc.gz", []byte("raw"))
		require.NoError(t, err)
		return job, uri
	}
	doomed := w.create(named("doomed"))
	doomedJob, doomedObject := stock(doomed)
	keptJob, keptObject := stock(w.create(named("kept")))
	require.NoError(t, w.store.Delete(ctx, w.tenant, doomed.ID, true))

	var duties sync.WaitGroup
	t.Cleanup(duties.Wait)
	duties.Go(func() { f.Dispatch(ctx, queue.NewMemory()) })
	duties.Go(func() { website.NewClearer(w.db, f.Jobs, folder, log).Run(ctx) })
	require.Eventually(t, func() bool {
		var clearing bool
		return w.db.QueryRow(ctx, `SELECT bool_or(clearing) FROM websites`).Scan(&clearing) == nil && !clearing
	}, time.Minute, 20*time.Millisecond)

	_, err = f.Job(ctx, w.tenant, doomedJob.ID)
	require.ErrorIs(t, err, frontier.ErrNoJob)
	_, err = folder.ReadRange(ctx, doomedObject, 0, 3)
	require.ErrorIs(t, err, archive.ErrNotFound)

	keptJob, err = f.Job(ctx, w.tenant, keptJob.ID)
	require.NoError(t, err)
	assert.True(t, keptJob.Status.Active())
	object, err := folder.ReadRange(ctx, keptObject, 0, 3)
	require.NoError(t, err)
	assert.NoError(t, object.Close())
}
