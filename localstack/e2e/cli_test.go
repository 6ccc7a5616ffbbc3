package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// cli is a user with a data folder of their own.
type cli struct {
	t         *testing.T
	dir, data string
}

func newCLI(t *testing.T) cli {
	t.Parallel()
	binary(t)
	dir := ownFolder(t)
	return cli{t: t, dir: dir, data: filepath.Join(dir, "data")}
}

func (c cli) start(args ...string) *process {
	c.t.Helper()
	return start(c.t, append(args, "--data", c.data)...)
}

func (c cli) run(status int, args ...string) *process {
	c.t.Helper()
	return run(c.t, status, append(args, "--data", c.data)...)
}

// up starts trawl up on the folder.
func (c cli) up(flags ...string) (*process, api) {
	c.t.Helper()
	p := c.start(append([]string{"up", "--listen", "127.0.0.1:0"}, flags...)...)
	url, err := p.listening()
	require.NoError(c.t, err)
	return p, apiAt(url)
}

// start starts trawl, and stops it when the test ends.
func start(t *testing.T, args ...string) *process {
	t.Helper()
	p, err := launch(command(binary(t), nil, args...))
	require.NoError(t, err)
	t.Cleanup(func() {
		if p.stop(); t.Failed() {
			t.Log(p)
		}
	})
	return p
}

// run runs trawl to its end, which must have the given exit status.
func run(t *testing.T, status int, args ...string) *process {
	t.Helper()
	p := start(t, args...)
	require.Equal(t, status, p.status(t), "the exit status of trawl %v", args)
	return p
}

func titlesInFile(t *testing.T, path string) []string {
	t.Helper()
	lines, err := os.ReadFile(path)
	require.NoError(t, err)
	return titlesIn(t, string(lines))
}
