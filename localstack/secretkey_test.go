package localstack

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCommandsThatRaceOnANewFolderShareOnePrivateKey(t *testing.T) {
	t.Parallel()
	dir, keys := t.TempDir(), make([]string, 8)
	var commands sync.WaitGroup
	for i := range keys {
		commands.Go(func() {
			var err error
			keys[i], err = folderKey(dir)
			assert.NoError(t, err)
		})
	}
	commands.Wait()
	require.Len(t, slices.Compact(keys), 1)
	assert.Len(t, keys[0], 64)

	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, files, 1)
	info, err := files[0].Info()
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
}

func TestAnEmptiedKeyIsReportedAndNotReplaced(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, keyFileName), nil, 0o600))
	_, err := folderKey(dir)
	assert.ErrorContains(t, err, "secret.key is empty")
}
