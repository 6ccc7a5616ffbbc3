package e2e

import (
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const recipeOrigin = "https://example.com"

var (
	// recipePage matches what a recipe's site sends: the form that it wants, the path, the language and the text.
	recipePage   = regexp.MustCompile("(?:Sent `(.*?)`, t|T)he \\w+ `(/.*?)` \\w+:\n\n```(\\w+)\n((?s:.*?))```")
	recipeConfig = regexp.MustCompile("(?s)```yaml\n(.*?)```\n\n```jsonl\n(.*?)```")
	recipeTypes  = map[string]string{"html": "text/html; charset=utf-8", "xml": "application/rss+xml", "json": "application/json", "csv": "text/csv"}
)

// serveRecipe answers with the last of a recipe's pages that fits the request.
func serveRecipe(t *testing.T, recipe string) *origin {
	return serve(t, site{"*": func(w http.ResponseWriter, r *http.Request) {
		var found []string
		for _, page := range recipePage.FindAllStringSubmatch(recipe, -1) {
			fits := page[2] == r.RequestURI && (page[1] != "") == (r.Method == http.MethodPost)
			for name, values := range must(url.ParseQuery(page[1])) {
				fits = fits && r.PostFormValue(name) == values[0]
			}
			if fits {
				found = page
			}
		}
		if found == nil {
			http.NotFound(w, r)
			return
		}
		text := strings.ReplaceAll(found[4], recipeOrigin, "http://"+r.Host)
		if w.Header().Set("Content-Type", recipeTypes[found[3]]); found[3] == "http" {
			var head string
			head, text, _ = strings.Cut(text, "\n\n")
			for line := range strings.SplitSeq(head, "\n") {
				name, value, _ := strings.Cut(line, ": ")
				w.Header().Set(name, value)
			}
		}
		_, _ = io.WriteString(w, text)
	}})
}

func TestEachRecipeGivesItsRows(t *testing.T) {
	c := newCLI(t)
	c.up("--allow-net", allowedNet)
	sections := strings.Split(string(must(os.ReadFile(filepath.Join(moduleRoot, "docs/guides/recipes.md")))), "\n## ")
	for _, recipe := range sections[1 : len(sections)-1] {
		title, _, _ := strings.Cut(recipe, "\n")
		t.Run(title, func(t *testing.T) {
			parts := recipeConfig.FindStringSubmatch(recipe)
			require.NotNil(t, parts)
			o, file := serveRecipe(t, recipe), filepath.Join(t.TempDir(), "recipe.yaml")
			require.NoError(t, os.WriteFile(file, []byte(parts[1]), 0o644))
			rows := c.start("crawl", "--config", file, o.url+"/", "--rows", "--rps", "0").exitsWith(t, 0).stdout.String()
			assert.Equal(t, parts[2], strings.ReplaceAll(rows, o.url, recipeOrigin))
		})
	}
}
