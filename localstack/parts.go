package localstack

import (
	"cmp"
	"context"
	"errors"

	"github.com/trawl/trawl/localstack/servers"
	"github.com/trawl/trawl/shared/archive"
	"github.com/trawl/trawl/shared/queue"
)

// locations says where the parts that hold state are, be they named or local.
type locations struct {
	databaseURL string
	redisURL    string
	archiveDir  string
}

// locate joins the data folder for whatever the settings do not name, and otherwise leaves it alone.
func (s *stages) locate(ctx context.Context, settings Settings) (locations, error) {
	at := locations{databaseURL: settings.DatabaseURL, redisURL: settings.RedisURL}
	if at.databaseURL != "" && at.redisURL != "" && settings.GCS.Bucket != "" {
		return at, nil
	}
	lease, err := servers.Join(ctx, servers.Options{
		DataDir: settings.DataDir, Postgres: at.databaseURL == "", Redis: at.redisURL == "",
	})
	if err != nil {
		return at, err
	}
	s.run("the data folder's servers", func(ctx context.Context) error {
		select {
		case <-ctx.Done():
			return lease.Close()
		case <-lease.Done():
			return cmp.Or(lease.Close(), errors.New("the process that kept them has ended"))
		}
	})
	return locations{cmp.Or(at.databaseURL, lease.DatabaseURL), cmp.Or(at.redisURL, lease.RedisURL), lease.ArchiveDir}, nil
}

func openArchive(ctx context.Context, settings Settings, dir string) (archive.Archive, error) {
	if settings.GCS.Bucket == "" {
		return archive.NewFolder(dir)
	}
	return archive.NewGCS(ctx, settings.GCS)
}

func openQueue(ctx context.Context, settings Settings, role Role) (queue.Queue, error) {
	// A clerk publishes nothing, so it need not reach Pub/Sub.
	if settings.PubSub.Project == "" || role == Clerk {
		return queue.NewMemory(), nil
	}
	return queue.NewPubSub(ctx, settings.PubSub)
}
