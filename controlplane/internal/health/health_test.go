package health_test

import (
	"context"
	"errors"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/health"
	"github.com/trawl/trawl/localstack/test/servertest"
	"github.com/trawl/trawl/shared/archive"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// fullDisk is an archive that can be read, and written only while it is not full.
type fullDisk struct {
	archive.Archive
	full atomic.Bool
}

func (d *fullDisk) Put(ctx context.Context, name string, data []byte) (string, error) {
	if d.full.Load() {
		return "", errors.New("no space left on device")
	}
	return d.Archive.Put(ctx, name, data)
}

func TestAnArchiveIsUnhealthyWhileItRefusesWrites(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	folder, err := archive.NewFolder(dir)
	require.NoError(t, err)
	defer folder.Close()
	disk := &fullDisk{Archive: folder}
	disk.full.Store(true)
	checks := health.New(nil, nil, disk)
	require.ErrorContains(t, checks.Archive(t.Context()), "no space")

	disk.full.Store(false)
	require.Eventually(t, func() bool { return checks.Archive(t.Context()) == nil }, time.Minute, 50*time.Millisecond)
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestADatabaseThatCannotMakeAFileIsUnhealthy(t *testing.T) {
	t.Parallel()
	db := servertest.Pool(t)
	require.NoError(t, health.New(db, nil, nil).Database(t.Context()))
	_, err := db.Exec(t.Context(), `
		CREATE FUNCTION full_disk() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
		CREATE EVENT TRIGGER full_disk ON ddl_command_start WHEN TAG IN ('CREATE TABLE AS') EXECUTE FUNCTION full_disk()`)
	require.NoError(t, err)
	assert.ErrorContains(t, health.New(db, nil, nil).Database(t.Context()), "disk_full")
}
