package output_test

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/cmd/trawl/internal/output"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
)

// writing returns the output of a job that has written text so far.
func writing(t *testing.T, path, text string) output.Records {
	t.Helper()
	out := open(t, path)
	require.NoError(t, out.Begin())
	_, err := io.WriteString(out, text)
	require.NoError(t, err)
	return out
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func modeOf(t *testing.T, path string) fs.FileMode {
	t.Helper()
	info, err := os.Lstat(path)
	require.NoError(t, err)
	return info.Mode()
}

func namesIn(t *testing.T, dir string) []string {
	t.Helper()
	names, err := fs.Glob(os.DirFS(dir), "*")
	require.NoError(t, err)
	return names
}

func TestOnlyACommitReplacesAFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	path := filepath.Join(dir, "pages.jsonl")
	require.NoError(t, os.WriteFile(path, []byte("yesterday\n"), 0o600))
	require.NoError(t, os.Chmod(path, 0o660))

	out := writing(t, path, "some of today\n")
	placed, err := out.SetAside(true)
	require.NoError(t, err)
	require.NoError(t, out.Close())
	require.NoError(t, open(t, path).Close(), "a command that never begins")
	assert.Equal(t, output.Placed{Path: path + ".partial", KeptEarlier: true}, placed)
	assert.Equal(t, "some of today\n", contentOf(t, placed.Path))

	out = writing(t, path, "today\n")
	assert.Equal(t, "yesterday\n", contentOf(t, path))
	require.NoError(t, out.Commit())
	require.NoError(t, out.Close())
	assert.Equal(t, "today\n", contentOf(t, path))
	assert.Equal(t, fs.FileMode(0o660), modeOf(t, path))
	assert.Equal(t, []string{"pages.jsonl"}, namesIn(t, dir))
}

func TestANewFileCanBeReadAsItGrowsAndIsNotLeftEmptyByAFailure(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	path := filepath.Join(dir, "pages.jsonl")
	require.NoError(t, writing(t, path, "").Close())
	assert.Empty(t, namesIn(t, dir))

	out := writing(t, path, "first\n")
	assert.Equal(t, "first\n", contentOf(t, path))
	placed, err := out.SetAside(true)
	require.NoError(t, err)
	require.NoError(t, out.Close())
	assert.Equal(t, output.Placed{Path: path}, placed)
	assert.Equal(t, []string{"pages.jsonl"}, namesIn(t, dir))
}

func TestAFileHasOneWriterUnderAllItsNames(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	path, link := filepath.Join(dir, "pages.jsonl"), filepath.Join(dir, "latest.jsonl")
	require.NoError(t, os.Symlink("pages.jsonl", link))
	for _, text := range []string{"through a link to nothing\n", "again\n"} {
		out := writing(t, link, text)
		_, err := output.OpenExport(path, "", terminal.NewConsole(io.Discard))
		assert.ErrorContains(t, err, "another trawl command is writing it")
		require.NoError(t, out.Commit())
		require.NoError(t, out.Close())
		assert.Equal(t, text, contentOf(t, path))
		assert.Equal(t, fs.ModeSymlink, modeOf(t, link).Type())
	}
}

func TestAFileBesideWhichNoDraftFitsIsStillReplacedOnlyByACommit(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), strings.Repeat("n", 249)+".jsonl")
	require.NoError(t, os.WriteFile(path, []byte("yesterday\n"), 0o600))
	out := writing(t, path, "today\n")
	_, err := output.Open(path, "", terminal.NewConsole(io.Discard))
	assert.ErrorContains(t, err, "another trawl command is writing it")
	assert.Equal(t, "yesterday\n", contentOf(t, path))
	require.NoError(t, out.Commit())
	require.NoError(t, out.Close())
	assert.Equal(t, "today\n", contentOf(t, path))
}

func TestANamedPipeGetsRecordsAsTheyComeAndStaysAPipe(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "pages.jsonl")
	require.NoError(t, syscall.Mkfifo(path, 0o600))
	reader, err := os.OpenFile(path, os.O_RDWR, 0)
	require.NoError(t, err)
	defer reader.Close()

	out := writing(t, path, "{}\n")
	line := make([]byte, 3)
	_, err = io.ReadFull(reader, line)
	require.NoError(t, err)
	assert.Equal(t, "{}\n", string(line))
	require.NoError(t, out.Commit())
	require.NoError(t, out.Close())
	assert.Equal(t, fs.ModeNamedPipe, modeOf(t, path).Type())
}
