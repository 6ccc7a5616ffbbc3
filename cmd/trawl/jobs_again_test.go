package main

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

func TestARetryDoesNotOverwriteRecords(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "rows.jsonl")
	require.NoError(t, os.WriteFile(file, []byte("{}\n"), 0o600))
	root := newRootCommand(terminal.NewConsole(io.Discard))
	root.SetArgs([]string{"jobs", "retry", "last", "-o", file, "--data", filepath.Join(t.TempDir(), "data")})

	err := execute(t.Context(), root)
	assert.ErrorContains(t, err, ">> ")
	status, _ := exit.Status(err)
	assert.Equal(t, exit.WrongUsage, status)
	kept, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, "{}\n", string(kept))
}

func TestHintsKeepTheNetworksThatWereAllowed(t *testing.T) {
	t.Parallel()
	f := foreground{target: &target{allowNet: []string{"127.0.0.2", "10.0.0.0/8"}}}
	assert.Equal(t, " --allow-net 127.0.0.2 --allow-net 10.0.0.0/8", f.crawl(nil, output.Stdout(nil)).Networks)
}
