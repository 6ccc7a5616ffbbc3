package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAGeneratedTypeScriptClientCreatesListsAndFollowsAJob(t *testing.T) {
	modules := os.Getenv("TRAWL_NODE_MODULES")
	if modules == "" {
		t.Skip("make test-typescript runs this")
	}
	t.Parallel()
	dir := t.TempDir()
	tool := func(name string, args ...string) string {
		var complaints strings.Builder
		cmd := exec.CommandContext(patiently(t), name, args...)
		cmd.Dir, cmd.Stderr = dir, &complaints
		printed, err := cmd.Output()
		require.NoError(t, err, "%s: %s%s", name, printed, &complaints)
		return string(printed)
	}
	require.NoError(t, os.Symlink(modules, filepath.Join(dir, "node_modules")))
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/typescript")))
	template := fmt.Sprintf(`{"version": "v2", "plugins": [{"local": %q, "out": "gen", "opt": "target=ts,import_extension=js"}]}`,
		filepath.Join(modules, ".bin", "protoc-gen-es"))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "package.json"), []byte(`{"type": "module"}`), 0o600))
	tool("buf", "generate", "--template", template, must(filepath.Abs(moduleRoot+"/shared/proto")))
	tool(filepath.Join(modules, ".bin", "tsc"), "--strict", "--skipLibCheck", "--target", "es2022", "--module", "nodenext", "client.mts")

	s := sharedKeyed(t)
	who := s.newTenant(t)
	saw := answer{body: tool("node", "client.mjs", s.url, who.key, serve(t, hub(2)).url)}
	id := saw.text("id")
	assert.Equal(t, "Unauthenticated", saw.at("refusal"))
	assert.Equal(t, []any{map[string]any{"id": id, "status": "COMPLETED", "stored": 3.0}}, saw.at("listed"))
	assert.Contains(t, saw.column("logs", "message"), "Job created")
	assert.Equal(t, who.get(t, "/api/v1/jobs/"+id+"/logs").column("data.logs", "message"), saw.column("logs", "message"))
}
