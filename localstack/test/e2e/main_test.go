package e2e

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/test/servertest"
)

const (
	moduleRoot = "../../.."
	// patience bounds a wait for what must happen. It is no measure of speed.
	patience = 90 * time.Second
)

func TestMain(m *testing.M) {
	// The tests mostly wait, so more can run at once than there are cores. -parallel overrides this.
	if err := flag.Set("test.parallel", "12"); err != nil {
		panic(err)
	}
	servertest.Main(m)
}

// binary returns the path of the trawl command, which is built once.
var binary = servertest.Shared(func(dir string) (string, func() error, error) {
	path := filepath.Join(dir, "trawl")
	build := exec.Command("go", "build", "-buildvcs=false", "-o", path, "./cmd/trawl")
	build.Dir = moduleRoot
	if output, err := build.CombinedOutput(); err != nil {
		return "", nil, fmt.Errorf("build trawl: %w\n%s", err, output)
	}
	return path, func() error { return nil }, dependOnSources()
})

// dependOnSources makes go test drop its cached result when the product changes. The cache knows
// of the files that a test looks at, but not of those that its child processes read.
func dependOnSources() error {
	return filepath.WalkDir(moduleRoot, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == moduleRoot:
			return err
		case entry.IsDir() && strings.HasPrefix(entry.Name(), "."):
			return filepath.SkipDir
		}
		_, _ = os.Stat(path)
		return nil
	})
}

func await(t testing.TB, event <-chan struct{}, what string) {
	t.Helper()
	select {
	case <-event:
	case <-time.After(patience):
		t.Fatal("gave up waiting for " + what)
	}
}

// until waits for a condition that gives no signal.
func until(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for giveUp := time.Now().Add(patience); !holds(); time.Sleep(50 * time.Millisecond) {
		require.True(t, time.Now().Before(giveUp), "gave up waiting for "+what)
	}
}

func each[T, U any](items []T, part func(T) U) []U {
	parts := make([]U, len(items))
	for i, item := range items {
		parts[i] = part(item)
	}
	return parts
}
