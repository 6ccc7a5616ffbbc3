package fleet

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func read(env map[string]string) (Settings, error) {
	return ReadSettings(func(name string) string { return env[name] })
}

func TestSettingsComeFromTheEnvironment(t *testing.T) {
	t.Parallel()
	none, err := read(nil)
	require.NoError(t, err)
	assert.Equal(t, Settings{MaxBrowsers: 5, ContextsPerBrowser: 15, Drain: 5 * time.Minute}, none.withDefaults())

	all, err := read(map[string]string{
		"MAX_BROWSERS": "1", "CONTEXTS_PER_BROWSER": "3", "BROWSER_DRAIN_SECONDS": "7",
		"BROWSER_PATH": "chrome", "BROWSER_CDP_URL": "wss://browser.test/?token=x", "BROWSER_NO_SANDBOX": "1",
	})
	require.NoError(t, err)
	assert.Equal(t, Settings{1, 3, "chrome", "wss://browser.test/?token=x", true, 7 * time.Second}, all.withDefaults())
	assert.Equal(t, 3, all.tabs(), "no more tasks than the cap has tabs for")
}

func TestEveryBadSettingIsNamedAndNoTokenIsQuoted(t *testing.T) {
	t.Parallel()
	env := map[string]string{
		"MAX_BROWSERS": "0", "CONTEXTS_PER_BROWSER": "many", "BROWSER_DRAIN_SECONDS": "-1",
		"BROWSER_CDP_URL": "browser.test?token=hunter2", "BROWSER_NO_SANDBOX": "perhaps",
	}
	_, err := read(env)
	for name := range env {
		require.ErrorContains(t, err, name)
	}
	assert.NotContains(t, err.Error(), "hunter2")
}
