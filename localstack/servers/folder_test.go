package servers_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/servers"
	"github.com/trawl/trawl/localstack/test/servertest"
)

func folderWith(t *testing.T, files map[string]string) string {
	dir := servertest.TempDir(t)
	for name, text := range files {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return dir
}

func TestUnsuitableFoldersAreRefusedWithAWayOut(t *testing.T) {
	t.Parallel()
	const ours = `{"format":1}`
	for name, test := range map[string]struct {
		files        map[string]string
		data, reason string
	}{
		"a file":           {map[string]string{"f": ""}, "f", "a file is in its place"},
		"under a file":     {map[string]string{"f": ""}, "f/data", "a file is in its place"},
		"someone's files":  {map[string]string{"thesis.tex": ""}, ".", `not Trawl's.*"thesis.tex"`},
		"someone's folder": {map[string]string{"archive/2024.txt": ""}, ".", `not Trawl's.*"archive"`},
		"a foreign marker": {map[string]string{"trawl.json": `{"steps":[]}`}, ".", "not written by Trawl"},
		"a newer format":   {map[string]string{"trawl.json": `{"format":2}`}, ".", "format 2.*upgrade"},
		"another Postgres": {map[string]string{"trawl.json": ours, "postgres/data/PG_VERSION": "99\n"}, ".", "needs Postgres 99"},
		"a broken cluster": {map[string]string{"trawl.json": ours, "postgres/data/base": ""}, ".", "no readable PG_VERSION"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(folderWith(t, test.files), test.data)
			_, err := servers.Join(t.Context(), servers.Options{DataDir: dir, Postgres: true})
			require.ErrorContains(t, err, "--data")
			require.Regexp(t, test.reason, err.Error())
		})
	}
}

func TestAFolderMayHoldACrawlsInputAndOutput(t *testing.T) {
	t.Parallel()
	dir := folderWith(t, map[string]string{"urls.txt": "", "pages.jsonl.gz": "", "lost+found/1": "", ".gitignore": ""})
	lease, err := servers.Join(t.Context(), servers.Options{DataDir: dir})
	require.NoError(t, err)
	require.NoError(t, lease.Close())
	require.FileExists(t, filepath.Join(dir, "urls.txt"))
}
