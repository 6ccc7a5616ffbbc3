package localstack

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sys/unix"

	"github.com/trawl/trawl/controlplane"
	"github.com/trawl/trawl/localstack/servers"
	"github.com/trawl/trawl/shared/archive"
	"github.com/trawl/trawl/shared/queue"
)

const googleCredentials = "name a key in GOOGLE_APPLICATION_CREDENTIALS, or run `gcloud auth application-default login`"

func (d *doctor) checkRedis(ctx context.Context) Finding {
	if d.RedisURL == "" {
		program := servers.FindRedis()
		if program == "" {
			return judged(Warning, "redis-server is not installed, so a slower stand-in is used; install Redis with your package manager")
		}
		return judged(OK, "%s is installed", program)
	}
	options, err := redis.ParseURL(d.RedisURL)
	if err != nil { // which may quote the password
		return judged(Failed, "REDIS_URL is not a Redis URL like redis://host:6379/0")
	}
	options.MaxRetries, options.DialerRetries, options.ContextTimeoutEnabled = -1, 1, true
	client := redis.NewClient(options)
	defer client.Close()
	// Permits are scripts that write.
	if err := client.Eval(ctx, `return redis.call('SET', KEYS[1], 1, 'PX', 1000)`, []string{"trawl:doctor"}).Err(); err != nil {
		return judged(Failed, "%v\nStart the server, or correct the host and password in REDIS_URL. It must take writes and scripts.", err)
	}
	return judged(OK, "%s runs scripts and takes writes", options.Addr)
}

func (d *doctor) checkQueue(ctx context.Context) Finding {
	if d.PubSub.Project == "" {
		return judged(OK, "in memory")
	}
	q, err := queue.NewPubSub(ctx, d.PubSub)
	if err == nil {
		err = errors.Join(q.Check(ctx), q.Close())
	}
	switch {
	case err != nil && d.PubSub.EmulatorHost != "":
		return judged(Failed, "%v\nStart the emulator, or correct PUBSUB_EMULATOR_HOST.", err)
	case err != nil:
		return judged(Failed, "%v\nCreate the topics and subscriptions trawl-functions and trawl-fleet in PUBSUB_PROJECT_ID, and allow this account pubsub.topics.get.\n"+
			"Off Google Cloud, %s.", err, googleCredentials)
	}
	return judged(OK, "Pub/Sub answers for the project %s", d.PubSub.Project)
}

func (d *doctor) checkArchive(ctx context.Context) Finding {
	if d.GCS.Bucket == "" {
		dir := filepath.Join(d.DataDir, "archive")
		switch err := unix.Access(dir, unix.R_OK|unix.W_OK|unix.X_OK); {
		case !d.folderOK:
			return judged(Skipped, "mend the data folder first")
		case os.IsNotExist(err) && d.inUse:
			return judged(Failed, "%s is missing, and with it the raw pages; put it back, or `trawl restore` a backup into a new folder", dir)
		case err != nil && !os.IsNotExist(err):
			return judged(Failed, "%s: %v; let this user read and write it", dir, err)
		}
		return judged(OK, "in %s", dir)
	}
	advice := "Create the bucket that GCS_BUCKET names, and give this account roles/storage.objectUser on it.\nOff Google Cloud, " + googleCredentials + "."
	if d.GCS.EmulatorHost != "" {
		advice = "Start the emulator, or correct STORAGE_EMULATOR_HOST."
	}
	bucket, err := archive.NewGCS(ctx, d.GCS)
	if err != nil {
		return judged(Failed, "%v\n%s", err, advice)
	}
	defer bucket.Close()
	name := ".check/" + rand.Text()
	if _, err := bucket.Put(ctx, name, []byte("trawl doctor")); err != nil {
		return judged(Failed, "%v\n%s", err, advice)
	}
	if err := cmp.Or(bucket.Delete(ctx, name), bucket.Check(ctx)); err != nil {
		return judged(Warning, "%v\nA control plane must list and delete; give its account roles/storage.objectUser on the bucket.", err)
	}
	return judged(OK, "%s can be written to, listed and deleted from", bucket.URI(""))
}

func (d *doctor) checkWarehouse(ctx context.Context) Finding {
	clickhouse, err := controlplane.ParseClickHouse(d.ClickHouseURL)
	if err != nil {
		return judged(Failed, "%v", err)
	} else if clickhouse == nil {
		return judged(Skipped, "CLICKHOUSE_URL is not set")
	}
	if err := clickhouse.Ping(ctx); err != nil {
		return judged(Failed, "%v\nStart ClickHouse, or correct the host, user, password and database in CLICKHOUSE_URL.", err)
	}
	return judged(OK, "ClickHouse answers")
}
