package localstack_test

import (
	"io"
	"log/slog"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/fleet"
	"github.com/trawl/trawl/localstack"
	"github.com/trawl/trawl/localstack/servers"
	"github.com/trawl/trawl/localstack/test/servertest"
)

type environment map[string]string

func (e environment) get(name string) string { return e[name] }

func TestASplitRoleNamesEveryVariableThatItLacks(t *testing.T) {
	t.Parallel()
	settings := localstack.ReadSettings(environment{"STORAGE_EMULATOR_HOST": "127.0.0.1:1"}.get)
	for _, role := range []localstack.Role{localstack.ControlPlane, localstack.Function, localstack.Fleet} {
		_, err := localstack.Start(t.Context(), settings, role, slog.New(slog.DiscardHandler))
		require.ErrorAs(t, err, new(*localstack.SettingsError))
		for _, name := range []string{"DATABASE_URL", "REDIS_URL", "PUBSUB_PROJECT_ID"} {
			assert.ErrorContains(t, err, name)
		}
		assert.NotContains(t, err.Error(), "GCS_BUCKET")
	}
}

func TestGoogleIsChosenOnlyByItsVariables(t *testing.T) {
	t.Parallel()
	plain := localstack.ReadSettings(environment{}.get)
	assert.Zero(t, plain.PubSub)
	assert.Zero(t, plain.GCS)

	emulated := localstack.ReadSettings(environment{
		"PUBSUB_EMULATOR_HOST": "127.0.0.1:1", "STORAGE_EMULATOR_HOST": "127.0.0.1:2", "GCS_BUCKET": "mine",
	}.get)
	assert.NotEmpty(t, emulated.PubSub.Project)
	assert.Equal(t, "mine", emulated.GCS.Bucket)
}

func TestABadValueIsNamedBeforeAnythingStarts(t *testing.T) {
	t.Parallel()
	for _, bad := range []struct{ name, value string }{
		{"MAX_BROWSERS", "0"},
		{"CONTEXTS_PER_BROWSER", "many"},
		{"BROWSER_CDP_URL", "ftp://127.0.0.1:1"},
		{"BROWSER_NO_SANDBOX", "perhaps"},
		{"BROWSER_DRAIN_SECONDS", "-1"},
		{"SCRAPINGBEE_BASE_URL", "127.0.0.1:1"},
		{"SCRAPINGBEE_BASE_URL", "http://127.0.0.1:1/?api_key=hush"},
		{"TRAWL_ALLOW_NET", "everything"},
		{"OPENAI_BASE_URL", "http://127.0.0.1/?key=hush"},
		{"EXTRACTOR_USD_PER_CALL", "a cent"},
		{"SCRAPINGBEE_CALLS_PER_SECOND", "0"},
	} {
		dir := filepath.Join(t.TempDir(), "data")
		settings := localstack.ReadSettings(environment{bad.name: bad.value}.get).InFolder(dir)
		_, err := localstack.Start(t.Context(), settings, localstack.Crawler, slog.New(slog.DiscardHandler))
		require.ErrorAs(t, err, new(*localstack.SettingsError), bad)
		assert.ErrorContains(t, err, bad.name)
		assert.NotContains(t, err.Error(), "hush")
		assert.NoDirExists(t, dir)
	}
}

func TestEveryBadValueIsNamedAtOnce(t *testing.T) {
	bad := environment{"TRAWL_CONTACT_URL": "about us", "TRAWL_ALLOW_NET": "nearby", "TRAWL_KEEP_LOGS_DAYS": "0", "MAX_BROWSERS": "many", "DATABASE_POOL_SIZE": "1"}
	_, err := localstack.Start(t.Context(), localstack.ReadSettings(bad.get).InFolder(t.TempDir()), localstack.Standalone, slog.New(slog.DiscardHandler))
	for name := range bad {
		assert.ErrorContains(t, err, name)
	}
}

func TestADataFolderReplacesTheServersAndNothingElse(t *testing.T) {
	t.Parallel()
	others := environment{"MAX_BROWSERS": "2", "SCRAPINGBEE_API_KEY": "key", "SERPAPI_BASE_URL": "http://127.0.0.1:3"}
	all := environment{"DATABASE_URL": "postgres:///other", "REDIS_URL": "redis://127.0.0.1:1", "PUBSUB_EMULATOR_HOST": "127.0.0.1:1", "STORAGE_EMULATOR_HOST": "127.0.0.1:2"}
	maps.Copy(all, others)
	want := localstack.ReadSettings(others.get)
	want.DataDir = "data"
	assert.Equal(t, want, localstack.ReadSettings(all.get).InFolder("data"))
	assert.Equal(t, fleet.Settings{MaxBrowsers: 2}, want.Fleet)
}

func TestServersLogJSONAndClientCommandsOnlyWarnings(t *testing.T) {
	t.Parallel()
	logged := func(role localstack.Role, env environment) string {
		var text strings.Builder
		log, err := localstack.NewLogger(&text, role, env.get)
		require.NoError(t, err)
		log.Info("news")
		return text.String()
	}
	assert.Contains(t, logged(localstack.Function, nil), `"msg":"news"`)
	assert.Empty(t, logged(localstack.Crawler, nil))
	assert.Contains(t, logged(localstack.Crawler, environment{"LOG_LEVEL": "INFO"}), "msg=news")

	_, err := localstack.NewLogger(io.Discard, localstack.Function, environment{"LOG_FORMAT": "xml"}.get)
	assert.ErrorContains(t, err, "LOG_FORMAT")
}

func TestAServerThatCannotBeReachedIsNamedByItsVariable(t *testing.T) {
	t.Parallel()
	dir := servertest.TempDir(t)
	postgres, err := servers.StartThrowawayPostgres(t.Context(), filepath.Join(dir, "postgres"))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, postgres.Stop()) })

	for variable, databaseURL := range map[string]string{"DATABASE_URL": "postgres:///trawl?host=" + dir, "REDIS_URL": postgres.URL()} {
		settings := localstack.Settings{DataDir: t.TempDir(), DatabaseURL: databaseURL, RedisURL: "unix://" + dir + "/absent"}
		_, err := localstack.Start(t.Context(), settings, localstack.Admin, slog.New(slog.DiscardHandler))
		assert.ErrorContains(t, err, "check "+variable)
	}
}
