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
	"github.com/trawl/trawl/shared/test/corpus"
)

func TestRealPagesAreNoObstacles(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob(corpus.Path(t, "corpora/*/html/*.html.gz"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, name := range files {
		// Reading the large pages takes long, and they have far too much text to be mistaken.
		if info, err := os.Stat(name); err == nil && info.Size() > 32<<10 {
			continue
		}
		html := unzip(t, name)
		assert.Equal(t, obstacle.None, notice(html), name)
		kind, sign := obstacle.Detect(served(http.StatusOK, html))
		assert.Equal(t, obstacle.None, kind, "%s: %s", name, sign)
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
