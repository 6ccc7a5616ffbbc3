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

// locate leaves the data folder alone if the settings name every part that it could hold.
func (s *stages) locate(ctx context.Context, settings Settings) (locations, error) {
	if settings.DatabaseURL != "" && settings.RedisURL != "" && settings.GCS.Bucket != "" {
		return locations{databaseURL: settings.DatabaseURL, redisURL: settings.RedisURL}, nil
	}
	return s.joinFolder(ctx, settings)
}

// joinFolder opens the data folder, and keeps running the servers that the settings do not name.
func (s *stages) joinFolder(ctx context.Context, settings Settings) (locations, error) {
	lease, err := servers.Join(ctx, servers.Options{
		DataDir: settings.DataDir, Postgres: settings.DatabaseURL == "", Redis: settings.RedisURL == "",
	})
	if err != nil {
		return locations{}, err
	}
	s.run("the data folder's servers", func(ctx context.Context) error {
		select {
		case <-ctx.Done():
			return lease.Close()
		case <-lease.Done():
			return cmp.Or(lease.Close(), errors.New("the process that kept them has ended"))
		}
	})
	return locations{
		databaseURL: cmp.Or(settings.DatabaseURL, lease.DatabaseURL),
		redisURL:    cmp.Or(settings.RedisURL, lease.RedisURL),
		archiveDir:  lease.ArchiveDir,
	}, nil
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
