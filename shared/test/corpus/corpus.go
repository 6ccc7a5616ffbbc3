// Package corpus finds the public test data that is kept outside the repository.
package corpus

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns the place of name under the folder in TRAWL_TESTDATA. It skips the test when that
// variable is unset.
func Path(t testing.TB, name string) string {
	t.Helper()
	root := os.Getenv("TRAWL_TESTDATA")
	if root == "" {
		t.Skipf("TRAWL_TESTDATA is unset, so %s is not available", name)
	}
	return filepath.Join(root, filepath.FromSlash(name))
}
