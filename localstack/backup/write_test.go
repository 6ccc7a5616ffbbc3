package backup

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOfTwoBackupsUnderOneNameTheSecondToEndIsRefused(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "trawl.zip")
	end := func(content string) error {
		draft := filepath.Join(dir, draftPrefix+content)
		require.NoError(t, os.WriteFile(draft, []byte(content), 0o600))
		return publish(draft, file)
	}
	require.NoError(t, end("first"))
	assert.ErrorAs(t, end("second"), new(*RefusedError))
	kept, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, "first", string(kept))
}
