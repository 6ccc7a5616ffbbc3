package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/exportformat"
)

const pricedSteps = `{"name": "list", "type": "crawl", "output": {"key_field": "name"}, "config": {"url": "BASE/",
	"extraction": {"item_selector": "li", "fields": {"name": "b", "price": {"selector": "i", "as": "price"}}}}}`

const (
	firstPrices  = `<li><b>Cup, small</b><i>9.50</i><li><b>Kettle</b><i>100</i><li><b>Jug</b><i>12</i><li><b>Pot</b><i>12</i><li><b>Lid</b>`
	secondPrices = `<li><b>Cup, small</b><i>9.50</i><li><b>Kettle</b><i>8</i><li><b>Pot</b><i>12</i><li><b>Lid</b>`
)

func TestRecordsAreFilteredAndSortedInListsAndExports(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		website := s.websiteWithSteps(t, serve(t, site{"/": inTurn(html(firstPrices), html(secondPrices))}), pricedSteps)
		ofJob, ofWebsite := "/api/v1/jobs/"+s.triggerToEnd(t, website), "/api/v1/websites/"+website
		listed := func(path, member string) (names []string) {
			for cursor, more := "", true; more; {
				got := s.get(t, path+"&limit=2&cursor="+cursor)
				require.Equal(t, http.StatusOK, got.status, got.body)
				for _, item := range got.at("data.items").([]any) {
					names = append(names, item.(map[string]any)[member].(map[string]any)["name"].(string))
				}
				cursor, more = got.at("data.next_cursor").(string)
			}
			return names
		}
		exported := func(of, query string) []string {
			return csvColumn(t, s.get(t, of+"/export?format=csv&rows=true&"+query).body, "name")
		}
		assert.Equal(t, []string{"Kettle", "Jug", "Pot", "Cup, small", "Lid"}, listed(ofJob+"/pages?sort=-price", "metadata"))
		assert.Equal(t, []string{"Kettle", "Jug", "Pot"}, listed(ofJob+"/pages?where=price>=10", "metadata"))
		assert.Equal(t, []string{"Pot", "Jug", "Kettle"}, listed(ofWebsite+"/pages?rows=true&where=price>=10&sort=price,-name", "fields"))
		assert.Equal(t, []string{"Cup, small"}, exported(ofJob, "where="+url.QueryEscape("name=Cup, small")))
		assert.Equal(t, `{"name":"Pot"}`+"\n"+`{"name":"Jug"}`+"\n", s.get(t, ofJob+"/export?columns=name&where=price=12.0&sort=-name&follow=true").body)
		assert.Len(t, warcTargets(t, s.get(t, ofWebsite+"/export?format=warc&where=price=12").body), 1)

		s.triggerToEnd(t, website)
		assert.Equal(t, []string{"Pot"}, exported(ofWebsite, "where=price>=10"))
		assert.Equal(t, []string{"Jug"}, exported(ofWebsite, "where=change=gone&include_gone=true"))
		assert.Equal(t, []string{"Kettle", "Jug", "Pot"}, exported(ofJob, "where=price>=10"))

		for path, want := range map[string]string{
			ofJob + "/pages?where=prise>1":           "prise",
			ofJob + "/pages?sort=price&cursor=12":    "no cursor",
			ofJob + "/export?sort=price&format=warc": "sort jsonl",
			ofWebsite + "/pages?sort=weight":         "weight",
			ofWebsite + "/export?where=price>cheap":  "cheap",
		} {
			got := s.get(t, path)
			assert.Equal(t, http.StatusBadRequest, got.status, path)
			assert.Contains(t, got.body, want, path)
		}
	})
}

func TestEveryFieldOfARecordIsFilteredAsItIsExported(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{"/": html(productPage("Kettle", "24.50"))})
		export := "/api/v1/jobs/" + s.crawl(t, &newJob{SeedUrls: []string{o.url + "/"}, Markdown: true}).Id + "/export?"
		for _, name := range exportformat.ColumnNames(config.Columns{}) {
			line := s.get(t, export+"columns="+name).body
			var row map[string]json.RawMessage
			require.NoError(t, json.Unmarshal([]byte(line), &row), line)
			condition := name + "=" + string(row[name])
			switch value := string(row[name]); {
			case value == `""` || value == "[]" || value == "{}":
				condition = name + "=null"
			case strings.ContainsAny(value, `[{\`):
				condition = name + "!=null"
			}
			assert.Equal(t, line, s.get(t, export+"columns="+name+"&where="+url.QueryEscape(condition)).body, condition)
		}
	})
}

func TestTheFiltersGuideGoesAsItSays(t *testing.T) {
	c := newCLI(t)
	c.follow("docs/guides/filters.md")

	for _, sql := range []string{
		`SELECT * FROM secrets`, `SELECT * FROM api_keys`, `SELECT * FROM sessions`, `SELECT * FROM signing_seed`, `SELECT * FROM webhooks`,
		`SELECT * FROM cookies`, `SELECT * FROM gate_cookies`, `SELECT config FROM jobs`, `SELECT config FROM websites`, `SELECT * FROM pg_authid`,
		`SELECT pg_read_file('PG_VERSION')`, `SELECT pg_ls_dir('.')`, `SET ROLE trawl`, `SELECT lo_create(0)`, `SELECT pg_advisory_lock(1)`,
		`CREATE TABLE mine ()`, `CREATE TEMP TABLE mine ()`, `BEGIN READ WRITE; UPDATE versions SET title = ''; COMMIT`,
	} {
		assert.Contains(t, c.run(1, "sql", sql).stderr.String(), "permission denied", sql)
	}
	const values = `SELECT 9223372036854775807 AS n, true AS b, NULL AS none, '=1+1' AS t, timestamptz '2026-01-01 02:00+02' AS at, as_jsonb('["a\u0000\ud83d\ude00\ud83d"]') AS j`
	assert.Equal(t, `{"n":9223372036854775807,"b":true,"none":null,"t":"=1+1","at":"2026-01-01T00:00:00Z","j":["a😀"]}`+"\n", c.run(0, "sql", "--json", values).stdout.String())
	assert.Equal(t, "n,b,none,t,at,j\n9223372036854775807,t,,'=1+1,2026-01-01T00:00:00Z,\"[\"\"a😀\"\"]\"\n", c.run(0, "sql", "--csv", values).stdout.String())
	assert.Equal(t, "count\n5\n", c.run(0, "sql", "SELECT count(description) FROM page_latest").stdout.String())
	assert.Contains(t, c.run(2, "sql", "--server", "http://127.0.0.1:1", "SELECT 1").stderr.String(), "--server")
}

func TestAFilteredExportLeavesAFoldersOtherFiles(t *testing.T) {
	c := newCLI(t)
	o := serve(t, site{"/": inTurn(html(firstPrices), html(secondPrices))})
	c.run(0, "websites", "create", c.write("shop.json", fmt.Sprintf(`{"name": "shop", "base_url": %q, %s, "steps": [%s]}`, o.url, noRateLimit, strings.ReplaceAll(pricedSteps, "BASE", o.url))))
	folder, host := t.TempDir(), must(url.Parse(o.url)).Hostname()
	texts := func() []string {
		return each(must(filepath.Glob(folder+"/*/*.md")), func(name string) string { return string(must(os.ReadFile(name))) })
	}
	c.run(0, "websites", "trigger", "shop", "--allow-net", host, "-o", folder)
	before := texts()
	require.Len(t, before, 5)
	c.run(0, "websites", "trigger", "shop", "--allow-net", host)
	c.run(0, "websites", "export", "shop", "--where", "price=12", "-o", folder)
	c.run(0, "jobs", "export", "last", "--where", "price=12", "-o", folder)
	assert.Subset(t, texts(), before)
	assert.Len(t, texts(), 6)
}

func TestTheGuidesPythonAndDuckDBReadRows(t *testing.T) {
	duckdb := os.Getenv("TRAWL_DUCKDB")
	if duckdb == "" {
		t.Skip("`make test-exports` runs this, with DuckDB and Python")
	}
	guide := string(must(os.ReadFile(filepath.Join(moduleRoot, "docs/guides/filters.md"))))
	block := func(language string) string {
		return regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(guide)[1]
	}
	s, dir := own(t, split(1)), t.TempDir()
	var list, want strings.Builder
	for price := 120; price > 0; price-- {
		if fmt.Fprintf(&list, "<li><b>Cup %d</b><i>%[1]d.50</i>", price); price >= 10 {
			fmt.Fprintf(&want, "Cup %d %[1]d.50\n", price)
		}
	}
	website := s.websiteWithSteps(t, serve(t, site{"/": html(list.String())}), pricedSteps)
	s.triggerToEnd(t, website)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "shop.parquet"), []byte(s.get(t, "/api/v1/websites/"+website+"/export?format=parquet&rows=true&where=price>=117").body), 0o600))
	output := func(program string, args ...string) string {
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir, cmd.Env = dir, []string{"TRAWL_SERVER=" + s.url, "HOME=" + dir}
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
		return string(out)
	}
	assert.Equal(t, want.String(), output("python3", "-c", block("python"), website))
	assert.Equal(t, "Cup 120|120.500000000\nCup 119|119.500000000\n", output(duckdb, "-noheader", "-list", "-c", "SET autoinstall_known_extensions = false; "+block("sql")))
}
