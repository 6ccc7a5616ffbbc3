package chromium_test

import (
	"bufio"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/fleet/internal/chromium"
	"github.com/trawl/trawl/fleet/test/browsertest"
)

const patience = time.Minute

func TestMain(m *testing.M) {
	if os.Getenv("BE_OWNER") != "" {
		own()
		return
	}
	browsertest.Main(m)
}

// own is a process with a browser. It lists the browser's processes for each line that it reads.
func own() {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGINT, syscall.SIGTERM)
	browser, err := chromium.Start(context.Background(), browsertest.Options())
	if err != nil {
		panic(err)
	}
	defer browser.Stop()
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		_, _ = browser.NewPage()
		pids, _ := browser.Ping(context.Background())
		_ = json.NewEncoder(os.Stdout).Encode(pids)
	}
}

func requireGone(t *testing.T, pids []int) {
	t.Helper()
	require.Eventually(t, func() bool { return !slices.ContainsFunc(pids, browsertest.Lives) }, patience, 20*time.Millisecond)
}

func TestABrowserOutlivesSignalsToItsOwnersGroupButNotItsOwner(t *testing.T) {
	t.Parallel()
	temp, err := os.MkdirTemp("", "own") // short enough for Chromium's sockets
	require.NoError(t, err)
	defer os.RemoveAll(temp)
	abandoned, fresh := filepath.Join(temp, "trawl-browser-1"), filepath.Join(temp, "trawl-browser-2")
	require.NoError(t, os.Mkdir(abandoned, 0o700))
	require.NoError(t, os.Mkdir(fresh, 0o700))
	require.NoError(t, os.Chtimes(abandoned, time.Time{}, time.Now().Add(-time.Hour)))

	owner := exec.CommandContext(t.Context(), os.Args[0])
	owner.Env = append(os.Environ(), "BE_OWNER=1", "TMPDIR="+temp)
	owner.Stderr, owner.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Setpgid: true}
	in, err := owner.StdinPipe()
	require.NoError(t, err)
	out, err := owner.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, owner.Start())
	answers := json.NewDecoder(out)
	processes := func() (pids []int) {
		_, err := in.Write([]byte("\n"))
		require.NoError(t, err)
		require.NoError(t, answers.Decode(&pids))
		require.NotEmpty(t, pids, "the browser answers")
		return pids
	}

	processes()
	require.NoError(t, syscall.Kill(-owner.Process.Pid, syscall.SIGINT))
	require.NoError(t, syscall.Kill(-owner.Process.Pid, syscall.SIGTERM))
	pids := processes()

	require.NoError(t, owner.Process.Kill())
	require.Error(t, owner.Wait())
	requireGone(t, pids)
	left, err := filepath.Glob(filepath.Join(temp, "*"))
	require.NoError(t, err)
	assert.Equal(t, []string{fresh}, left, "only a folder that another process may be about to lock is left")
}

func TestStopLeavesNothingOfAFrozenBrowserAndDriver(t *testing.T) {
	t.Parallel()
	browser, err := chromium.Start(t.Context(), browsertest.Options())
	require.NoError(t, err)
	pids, err := browser.Ping(t.Context())
	assert.NoError(t, err)
	assert.Subset(t, pids, []int{browser.PID, browser.DriverPID()})
	for _, pid := range []int{browser.PID, browser.DriverPID()} {
		assert.NoError(t, syscall.Kill(pid, syscall.SIGSTOP))
	}
	browser.Stop()
	requireGone(t, pids)
}
