package output_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/cmd/trawl/internal/output"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/shared/exportformat"
)

func TestAnExportReplacesItsFileOnlyOnceItIsWhole(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	path, link := filepath.Join(dir, "pages.jsonl"), filepath.Join(dir, "latest.jsonl")
	export := func(path, text string, failure error) {
		out, err := output.OpenExport(path, "", terminal.NewConsole(io.Discard))
		require.NoError(t, err)
		require.NoError(t, out.Begin())
		assert.Equal(t, failure, out.(*output.Whole).Fill(func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			require.NoError(t, err)
			return failure
		}))
		if failure == nil {
			require.NoError(t, out.Commit())
		}
		require.NoError(t, out.Close())
	}

	export(path, "half", io.ErrUnexpectedEOF)
	assert.NoFileExists(t, path)
	export(path, "first", nil)
	require.NoError(t, os.Symlink(path, link))
	export(link, "second", nil)
	export(path, "half", io.ErrUnexpectedEOF)

	content, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "second", string(content))
	assert.NoFileExists(t, path+".partial")
}

func TestTheFormatIsTheExtensionsOrTheFlags(t *testing.T) {
	t.Parallel()
	dir, console := t.TempDir(), terminal.NewConsole(io.Discard)
	for given, want := range map[[2]string]exportformat.Format{
		{"a.CSV"}: exportformat.CSV, {"a.warc.gz"}: exportformat.WARCGz, {"a.warc", "warc"}: exportformat.WARC,
		{"a.txt", "csv"}: exportformat.CSV, {"a.ndjson"}: exportformat.JSONL, {"a"}: exportformat.JSONL,
	} {
		out, err := output.OpenExport(filepath.Join(dir, given[0]), given[1], console)
		require.NoError(t, err)
		assert.Equal(t, want, out.(*output.Whole).Format)
		require.NoError(t, out.Close())
	}
	for given, cause := range map[[2]string]string{{"a.csv", "parquet"}: "says csv", {"a", "parket"}: `"parquet"`, {"", "csv"}: "Markdown"} {
		_, err := output.Open(filepath.Join(dir, given[0]), given[1], console)
		assert.ErrorContains(t, err, cause)
	}
}
