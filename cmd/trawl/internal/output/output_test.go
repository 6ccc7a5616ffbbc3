package output_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/output"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
)

func open(t *testing.T, path string) output.Records {
	t.Helper()
	out, err := output.Open(path, "", terminal.NewConsole(io.Discard))
	require.NoError(t, err)
	return out
}

func TestACommandThatNeverBeginsLeavesNoFile(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "pages")
	require.NoError(t, open(t, path+"/").Close())
	assert.NoDirExists(t, path)
	require.NoError(t, open(t, path).Close())
	assert.NoFileExists(t, path)
}

func TestAnUnusablePathIsWrongUsage(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	file := filepath.Join(dir, "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	for path, cause := range map[string]string{
		filepath.Join(dir, "pages.xls"):           "not written as .xls",
		filepath.Join(dir, "none", "pages.jsonl"): "does not exist",
		file + "/": "not a directory",
	} {
		_, err := output.Open(path, "", terminal.NewConsole(io.Discard))
		assert.ErrorContains(t, err, cause)
		status, _ := exit.Status(err)
		assert.Equal(t, exit.WrongUsage, status)
	}
}

func TestTheListIsRecognisedUnderAnotherName(t *testing.T) {
	t.Parallel()
	list, err := os.Create(filepath.Join(t.TempDir(), "list.txt"))
	require.NoError(t, err)
	defer list.Close()
	link := filepath.Join(t.TempDir(), "pages.jsonl")
	require.NoError(t, os.Symlink(list.Name(), link))

	out := open(t, link)
	defer out.Close()
	assert.True(t, out.Overwrites(list))
}
