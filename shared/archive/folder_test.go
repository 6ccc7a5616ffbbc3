package archive_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestURIsSurviveMovingTheFolder(t *testing.T) {
	t.Parallel()
	before, after := filepath.Join(t.TempDir(), "a"), filepath.Join(t.TempDir(), "b")
	uri := put(t, openFolder(t, before), objectName, "data")
	require.NoError(t, os.Rename(before, after))
	requireHolds(t, openFolder(t, after), uri, "data")
}

func TestOnlyTheOwnerCanReadTheFolder(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "archive")
	put(t, openFolder(t, dir), objectName, "data")
	require.NoError(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		require.NoError(t, err)
		require.Zero(t, info.Mode().Perm()&0o077, path)
		return nil
	}))
}

func TestLinksDoNotLeadOutOfTheFolder(t *testing.T) {
	t.Parallel()
	dir, outside := t.TempDir(), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(outside, "file"), []byte("data"), 0o600))
	require.NoError(t, os.Symlink(outside, filepath.Join(dir, "link")))
	folder := openFolder(t, dir)

	_, err := read(t, folder, "archive://link/file", 0, 1)
	require.Error(t, err)
	_, err = folder.Put(t.Context(), "link/new", []byte("data"))
	require.Error(t, err)
}
