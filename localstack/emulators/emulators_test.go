package emulators_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/emulators"
	"github.com/trawl/trawl/shared/archive"
)

// parentVar makes the test binary start a Pub/Sub emulator and wait to be killed.
const parentVar = "TRAWL_TEST_EMULATOR_PARENT"

func TestMain(m *testing.M) {
	if os.Getenv(parentVar) == "" {
		os.Exit(m.Run())
	}
	emulator, err := emulators.StartPubSub(context.Background())
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(emulator.Host())
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func TestPubSubEndsWhenItsParentIsKilled(t *testing.T) {
	t.Parallel()
	parent := exec.CommandContext(t.Context(), os.Args[0])
	parent.Env = append(os.Environ(), parentVar+"=1")
	_, err := parent.StdinPipe()
	require.NoError(t, err)
	stdout, err := parent.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, parent.Start())
	host, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	require.Regexp(t, `^127\.0\.0\.1:`, host)
	conn, err := net.Dial("tcp", strings.TrimSpace(host))
	require.NoError(t, err)
	defer conn.Close()

	require.NoError(t, parent.Process.Kill())
	require.Error(t, parent.Wait())
	require.NoError(t, conn.SetReadDeadline(time.Now().Add(time.Minute)))
	_, err = io.Copy(io.Discard, conn)
	require.NotErrorIs(t, err, os.ErrDeadlineExceeded)
}

func startGCS(t *testing.T, dir string) (*emulators.Emulator, archive.Archive) {
	emulator, err := emulators.StartGCS(t.Context(), dir)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, emulator.Stop()) })
	bucket, err := archive.NewGCS(t.Context(), archive.GCSConfig{Bucket: "raw", EmulatorHost: emulator.Host()})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, bucket.Close()) })
	return emulator, bucket
}

func TestObjectsSurviveARestart(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	emulator, bucket := startGCS(t, dir)
	uri, err := bucket.Put(t.Context(), "job/object", []byte("data"))
	require.NoError(t, err)
	require.NoError(t, emulator.Stop())

	_, bucket = startGCS(t, dir)
	reader, err := bucket.ReadRange(t.Context(), uri, 1, 3)
	require.NoError(t, err)
	defer reader.Close()
	data, err := io.ReadAll(reader)
	require.NoError(t, err)
	require.Equal(t, "ata", string(data))
}

func TestWebPagesCannotReadTheArchive(t *testing.T) {
	t.Parallel()
	emulator, _ := startGCS(t, t.TempDir())
	for _, fromPage := range []func(*http.Request){
		func(r *http.Request) { r.Header.Set("Origin", "https://example.com") },
		func(r *http.Request) { r.Host = "example.com" },
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+emulator.Host()+"/storage/v1/b", nil)
		require.NoError(t, err)
		fromPage(request)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		response.Body.Close()
		require.Equal(t, http.StatusForbidden, response.StatusCode)
	}
}
