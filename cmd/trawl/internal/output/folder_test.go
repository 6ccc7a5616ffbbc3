package output_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/trawl/trawl/cmd/trawl/internal/output"
)

func record(job, id, path string) map[string]any {
	return map[string]any{"job_id": job, "id": id, "url": "https://a.test" + path, "markdown": job + id}
}

func write(t *testing.T, dir string, keep bool, records ...map[string]any) error {
	t.Helper()
	out := open(t, dir+"/")
	defer out.Close()
	if keep {
		require.True(t, out.Keep())
	}
	require.NoError(t, out.Begin())
	for _, r := range records {
		if err := json.NewEncoder(out).Encode(r); err != nil {
			return err
		}
	}
	return out.Commit()
}

// bodies returns the last line of each regular file of the host a.test.
func bodies(t *testing.T, dir string) map[string]string {
	t.Helper()
	files, host := map[string]string{}, os.DirFS(filepath.Join(dir, "a.test"))
	require.NoError(t, fs.WalkDir(host, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := fs.ReadFile(host, name)
		body := strings.TrimSpace(string(text))
		files[name] = body[strings.LastIndex(body, "\n")+1:]
		return err
	}))
	return files
}

func TestEachRecordHasAFileThatOnlyItsPageReplaces(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "a.test"), 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a.test", "notes.md"), []byte("mine"), 0o600))
	for _, job := range []string{"x", "x", "y"} {
		require.NoError(t, write(t, dir, false, record(job, "1", "/a"), record(job, "2", "/a/b"), record(job, "3", "/a"), record(job, "4", "/notes")))
		assert.Equal(t, map[string]string{"a.md": job + "1", "a/b.md": job + "2", "a~~2.md": job + "3", "notes.md": "mine", "notes~~2.md": job + "4"}, bodies(t, dir))
	}
	require.NoError(t, write(t, dir, true, record("retry", "1", "/a")))
	assert.Subset(t, bodies(t, dir), map[string]string{"a.md": "y1", "a~~3.md": "retry1"})
}

func TestAJobThatDoesNotCompleteReplacesNoFileOfAFolder(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, write(t, dir, false, record("x", "1", "/a")))
	require.NoError(t, os.Chmod(filepath.Join(dir, "a.test", "a.md"), 0o640))
	begin := func(job string) output.Records {
		out := open(t, dir+"/")
		require.NoError(t, out.Begin())
		require.NoError(t, json.NewEncoder(out).Encode(record(job, "1", "/a")))
		return out
	}
	failing, completing := begin("y"), begin("z")

	placed, err := failing.SetAside(true)
	require.NoError(t, err)
	assert.Equal(t, output.Placed{KeptEarlier: true}, placed)
	require.NoError(t, failing.Close())
	assert.Equal(t, map[string]string{"a.md": "x1"}, bodies(t, dir))

	require.NoError(t, os.MkdirAll(filepath.Join(dir, ".trawl-partial-KILLED", "a.test"), 0o700))
	require.NoError(t, write(t, dir, false))
	require.NoError(t, completing.Commit())
	require.NoError(t, completing.Close())
	assert.Equal(t, map[string]string{"a.md": "z1"}, bodies(t, dir))
	assert.Equal(t, fs.FileMode(0o640), modeOf(t, filepath.Join(dir, "a.test", "a.md")))
	assert.Equal(t, []string{"a.test"}, namesIn(t, dir))
}

func TestNoSymbolicLinkLeadsOutOfTheFolder(t *testing.T) {
	t.Parallel()
	dir, outside := t.TempDir(), t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "a.test"), 0o755))
	require.NoError(t, os.Symlink(filepath.Join(outside, "file"), filepath.Join(dir, "a.test", "a.md")))
	require.NoError(t, os.Symlink(outside, filepath.Join(dir, "a.test", "b")))
	assert.ErrorContains(t, write(t, dir, false, record("x", "1", "/a"), record("x", "2", "/b/c")), "https://a.test/b/c")
	assert.Equal(t, map[string]string{"a~~2.md": "x1"}, bodies(t, dir))
	leaked, err := os.ReadDir(outside)
	require.NoError(t, err)
	assert.Empty(t, leaked)
}

func TestFrontMatterIsYAMLWhateverTheTitle(t *testing.T) {
	t.Parallel()
	dir, r := t.TempDir(), record("x", "1", "/")
	r["title"], r["crawled_at"], r["metadata"] = "a: \"b\" \\ #\n---\n\x1b\u0085\ufeff語", "2026-01-02T03:04:05Z", map[string]any{"price": "1.50"}
	delete(r, "markdown")
	r["extracted_content"] = "Plain text"
	require.NoError(t, write(t, dir, false, r))
	text, err := os.ReadFile(filepath.Join(dir, "a.test", "index.md"))
	require.NoError(t, err)
	head, body, _ := strings.Cut(string(text), "\n---\n")
	var read map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(head), &read))
	delete(r, "extracted_content")
	assert.Equal(t, r, read)
	assert.Equal(t, "\nPlain text\n", body)
}
