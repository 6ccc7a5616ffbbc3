package obstacle_test

import (
	"compress/gzip"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/functions/internal/html/obstacle"
	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/shared/test/corpus"
	"github.com/trawl/trawl/shared/weburl"
)

func TestRealPagesAreNoObstacles(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob(corpus.Path(t, "corpora/*/html/*.html.gz"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, name := range files {
		read := page.Read([]byte(unzip(t, name)), "text/html; charset=utf-8", weburl.MustParse("http://site.test/"), page.Options{})
		shown := obstacle.Page{Status: http.StatusOK, Tree: read.Tree, Title: read.Title, Text: read.Text}
		kind, sign := obstacle.Detect(shown)
		assert.Equal(t, obstacle.None, kind, "%s: %s: %.300q", name, sign, read.Text)
		assert.Equal(t, obstacle.None, obstacle.Notice(shown), "%s: %.300q", name, read.Text)
		read.Release()
	}
}

func unzip(t *testing.T, name string) string {
	t.Helper()
	file, err := os.Open(name)
	require.NoError(t, err)
	defer file.Close()
	reader, err := gzip.NewReader(file)
	require.NoError(t, err)
	html, err := io.ReadAll(reader)
	require.NoError(t, err)
	return string(html)
}
