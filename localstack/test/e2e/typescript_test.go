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

	"github.com/trawl/trawl/localstack/demo"
)

// typeScriptProject copies sources to a folder that has the npm packages, and returns what runs a program there.
func typeScriptProject(t *testing.T, sources string) (modules string, tool func(name string, args ...string) string) {
	if modules = os.Getenv("TRAWL_NODE_MODULES"); modules == "" {
		t.Skip("make test-typescript runs this")
	}
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.Symlink(modules, filepath.Join(dir, "node_modules")))
	require.NoError(t, os.CopyFS(dir, os.DirFS(sources)))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "package.json"), []byte(`{"type": "module"}`), 0o600))
	return modules, func(name string, args ...string) string {
		var complaints strings.Builder
		cmd := exec.CommandContext(patiently(t), name, args...)
		cmd.Dir, cmd.Stderr = dir, &complaints
		printed, err := cmd.Output()
		require.NoError(t, err, "%s: %s%s", name, printed, &complaints)
		return string(printed)
	}
}

func TestAGeneratedTypeScriptClientCreatesListsAndFollowsAJob(t *testing.T) {
	modules, tool := typeScriptProject(t, "testdata/typescript")
	template := fmt.Sprintf(`{"version": "v2", "plugins": [{"local": %q, "out": "gen", "opt": "target=ts,import_extension=js"}]}`,
		filepath.Join(modules, ".bin", "protoc-gen-es"))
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

func TestATypeScriptAgentLearnsCrawlsAndSearchesTheDemoShop(t *testing.T) {
	modules, tool := typeScriptProject(t, "testdata/mcp")
	tool(filepath.Join(modules, ".bin", "tsc"), "--strict", "--skipLibCheck", "--target", "es2022", "--module", "nodenext", "agent.mts")
	s := sharedKeyed(t)
	shop := newOrigin(t, listenAllowed(t), site{"*": demo.Handler().ServeHTTP}).start().url + "/"
	for _, transport := range [][]string{
		{"stdio", binary(t), "mcp", "--data", filepath.Join(ownFolder(t), "data"), "--allow-net", allowedNet},
		{"http", s.url + "/mcp", s.newTenant(t).key},
	} {
		saw := answer{body: tool("node", append([]string{"agent.mjs", shop}, transport...)...)}
		t.Log(transport[0], saw.body)
		assert.Contains(t, saw.at("markdown"), "Gooseneck kettle")
		assert.Equal(t, "completed", saw.at("job.status"))
		assert.Subset(t, saw.column("rows", "name"), []any{"Gooseneck kettle", "Cast-iron teapot"})
		prices := each(saw.column("rows", "price"), func(price any) float64 { return price.(float64) })
		assert.Greater(t, len(prices), 2, "the rows of the list's later pages")
		assert.EqualValues(t, saw.at("job.records"), len(prices))
		assert.IsNonDecreasing(t, prices)
		assert.Contains(t, saw.at("found"), "teapot")
		assert.Positive(t, saw.at("notices"))
		assert.Empty(t, saw.at("faults"))
	}
}
