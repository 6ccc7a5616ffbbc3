package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/demo"
)

func TestEveryExampleConfigRunsOnTheDemoSite(t *testing.T) {
	c := newCLI(t)
	c.up() // It keeps the folder's servers running between commands.
	address, err := start(t, "demo", "--serve", "--listen", "127.0.0.1:0").listening()
	require.NoError(t, err)
	c.run(0, "env", "set", "SHOP_TOKEN", demo.Token)

	products := []string{"Gooseneck kettle", "Cast-iron teapot", "Stoneware cups", "Smoked black tea", "Spring green tea"}
	examples := map[string]struct {
		titles []string
		// last is what the record with the last title holds.
		last []string
	}{
		"next-button.yaml":  {products, []string{`"price":11.40`, `"currency":"EUR"`, `"sku":"TE-420"`, `"extracted_content":"The year's first picking`}},
		"page-based.yaml":   {products, []string{`"category":"Tea"`, `"sku":"TE-420"`}},
		"offset-based.json": {products, []string{`"sku":"TE-420"`, `"price":11.4`}},
		"cursor-based.yaml": {products, []string{`"id":9007199254740993005`, `"quantity":5`}},
		"load-more.yaml": {
			[]string{"First flush", "Roasted oolongs", "Tea and cheese", "Cold brewing", "Aged pu-erh"},
			[]string{`"day":"Friday"`},
		},
		"url-pattern.json": {
			[]string{"Brewing green tea", "Brewing oolong", "Brewing black tea"},
			[]string{`"name":"black.csv"`, `"size_bytes":35`},
		},
	}
	folder := filepath.Join(moduleRoot, "docs", "examples")
	files, err := os.ReadDir(folder)
	require.NoError(t, err)
	require.ElementsMatch(t, append(slices.Collect(maps.Keys(examples)), "catalog"), each(files, os.DirEntry.Name))

	for name, want := range examples {
		t.Run(name, func(t *testing.T) {
			c.t = t
			text, err := os.ReadFile(filepath.Join(folder, name))
			require.NoError(t, err)
			config := c.write(name, strings.ReplaceAll(string(text), "http://"+demo.ExampleAddress, address))
			assert.Empty(t, run(t, 0, "validate", config).stderr.String())

			p := c.run(0, "crawl", "--config", config, "--rps", "0")
			titles := titlesIn(t, p.stdout.String())
			require.ElementsMatch(t, want.titles, titles)
			for line := range strings.Lines(p.stdout.String()) {
				if titlesIn(t, line)[0] != want.titles[len(want.titles)-1] {
					continue
				}
				for _, part := range want.last {
					assert.Contains(t, line, part)
				}
			}
			assert.NotRegexp(t, `Warning|(?m)^\s+failed|Failed|matched nothing`, p.stderr.String())
			assert.NotContains(t, p.stdout.String()+p.stderr.String(), demo.Token)
		})
	}
}

// write puts a file beside the data folder, and returns its path.
func (c cli) write(name, text string) string {
	c.t.Helper()
	path := filepath.Join(c.dir, name)
	require.NoError(c.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}
