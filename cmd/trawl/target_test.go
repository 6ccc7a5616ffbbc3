package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/localstack"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func TestAnUnusableDataFolderIsWrongUsage(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	root := newRootCommand(terminal.NewConsole(io.Discard))
	root.SetArgs([]string{"crawl", "--resume", "3f2a", "--data", file})

	err := execute(t.Context(), root)
	assert.ErrorContains(t, err, "a file is in its place")
	status, _ := exit.Status(err)
	assert.Equal(t, exit.WrongUsage, status)
}

func TestDataOutranksTheVariablesThatNameServers(t *testing.T) {
	for _, name := range []string{"DATABASE_URL", "REDIS_URL", "PUBSUB_PROJECT_ID", "PUBSUB_EMULATOR_HOST", "GCS_BUCKET", "STORAGE_EMULATOR_HOST"} {
		t.Setenv(name, "left over")
	}
	t.Setenv("TRAWL_ALLOW_NET", "127.0.0.2")
	t.Setenv("TRAWL_CONTACT_URL", "")
	settings := (&target{data: "d"}).settings()
	assert.Contains(t, settings.Environ, "TRAWL_ALLOW_NET=127.0.0.2")
	settings.Environ = nil
	assert.Equal(t, localstack.Settings{DataDir: "d", AllowNet: []string{"127.0.0.2"}, Access: settings.Access, Providers: settings.Providers, Search: settings.Search, Retention: settings.Retention}, settings)

	var stderr strings.Builder
	err := (&target{console: terminal.NewConsole(&stderr)}).useStack(t.Context(), localstack.Admin, nil)
	assert.ErrorContains(t, err, "DATABASE_URL is not a Postgres URL")
	assert.Regexp(t, `^Using the database that DATABASE_URL names.*\n$`, stderr.String())
}

func TestAPathIsOnTheSiteOfTheJobsSeed(t *testing.T) {
	t.Parallel()
	job := &trawlv1.Job{SeedUrl: new("http://site.test:81/docs/")}
	for typed, want := range map[string]string{"/a?b": "http://site.test:81/a?b", "other.test/a": "https://other.test/a"} {
		u, err := urlInJob(job, typed)
		require.NoError(t, err)
		assert.Equal(t, want, u.String())
	}
	_, err := urlInJob(&trawlv1.Job{}, "/a")
	assert.ErrorContains(t, err, "give the whole URL")
}
