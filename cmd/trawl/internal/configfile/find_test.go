package configfile

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFolderGivesEachVisibleConfigOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{"in/a.yaml", "in/B.YML", "in/deep/c.json", "in/.d.yaml", "in/.github/e.yml", "in/notes.md", "out/f.yaml", "bare/.keep"} {
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, nil, 0o600))
	}
	require.NoError(t, os.Symlink("../out", "in/link"))
	require.NoError(t, os.Symlink("..", "in/deep/loop"))

	files, err := Find([]string{"in", "./in/a.yaml"})
	require.NoError(t, err)
	assert.Equal(t, []string{"in/B.YML", "in/a.yaml", "in/deep/c.json", "in/link/f.yaml"}, files)

	_, err = Find([]string{"in", "bare", "typo"})
	assert.EqualError(t, err, "bare: holds no .yaml, .yml or .json file\ntypo: no such file or directory")
}
