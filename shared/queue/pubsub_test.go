package queue_test

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/trawl/trawl/localstack/test/servertest/emulatortest"
	"github.com/trawl/trawl/shared/queue"
)

func TestClientsThatStartTogetherShareOneQueue(t *testing.T) {
	t.Parallel()
	config := newProject(emulatortest.PubSub(t))
	clients := make([]*queue.PubSub, 8)
	var group errgroup.Group
	for i := range clients {
		group.Go(func() (err error) {
			clients[i], err = queue.NewPubSub(t.Context(), config)
			return err
		})
	}
	require.NoError(t, group.Wait())
	for _, client := range clients {
		defer client.Close()
		publish(t, client, "batch")
	}
	require.Len(t, take(t, clients[0], len(clients)), len(clients))
}

func TestAnEmulatorNeedsNoCredentials(t *testing.T) {
	metadata := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the metadata server was asked for %s", r.URL)
	}))
	defer metadata.Close()
	t.Setenv("GCE_METADATA_HOST", metadata.Listener.Addr().String())
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", filepath.Join(t.TempDir(), "absent.json"))

	host := emulatortest.FakePubSub(t)
	for _, variable := range []string{"", host} {
		t.Setenv("PUBSUB_EMULATOR_HOST", variable)
		q := connect(t, newProject(host))
		publish(t, q, "batch")
		require.Equal(t, []string{"batch"}, take(t, q, 1))
		require.NoError(t, q.Close())
	}
}
