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
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/trawl/trawl/localstack/test/servertest"
)

func monitoringFile(name string) []byte {
	return must(os.ReadFile(filepath.Join(moduleRoot, "infra/monitoring", name)))
}

// alertQueries returns each alert's query by its name.
func alertQueries(t *testing.T) map[string]string {
	var file struct {
		Groups []struct {
			Rules []struct{ Alert, Expr string }
		}
	}
	require.NoError(t, yaml.Unmarshal(monitoringFile("alerts.yml"), &file))
	queries := map[string]string{}
	for _, group := range file.Groups {
		for _, rule := range group.Rules {
			queries[rule.Alert] = rule.Expr
		}
	}
	require.NotEmpty(t, queries)
	return queries
}

// panelQueries returns what the dashboards ask of Prometheus, as Grafana would fill it in.
func panelQueries(t *testing.T) (queries []string) {
	files := must(filepath.Glob(filepath.Join(moduleRoot, "infra/monitoring/dashboards/*.json")))
	require.Len(t, files, 6)
	fill := strings.NewReplacer("$__rate_interval", "1m", "$__range", "1h", "$website", ".*")
	for _, file := range files {
		var dashboard struct {
			Panels []struct {
				Datasource struct{ Type string }
				Targets    []struct{ Expr string }
			}
		}
		require.NoError(t, json.Unmarshal(must(os.ReadFile(file)), &dashboard), file)
		for _, panel := range dashboard.Panels {
			for _, target := range panel.Targets {
				if panel.Datasource.Type != "loki" {
					queries = append(queries, fill.Replace(target.Expr))
				}
			}
		}
	}
	return queries
}

func TestEveryAlertHasARuleTestAndARunbookLine(t *testing.T) {
	t.Parallel()
	runbook, tests := string(must(os.ReadFile(filepath.Join(moduleRoot, "docs/operate/runbook.md")))), string(monitoringFile("alerts_test.yml"))
	for name := range alertQueries(t) {
		assert.Contains(t, runbook, "\n| `"+name+"` | ")
		assert.Contains(t, tests, "alertname: "+name+"\n")
	}
}

var (
	groupings = regexp.MustCompile(`\b(?:by|on|group_left) \(([^)]*)\)`)
	selectors = regexp.MustCompile(`\b([a-z_]\w*)(\{[^}]*\})?(\s*\()?`)
)

type prometheus struct{ api }

func (p prometheus) ask(t *testing.T, route, key, value string) answer {
	return p.get(t, "/api/v1/"+route+"?"+url.Values{key: {value}}.Encode())
}

// faultsOf runs a query. Prometheus answers one about what does not exist with nothing, so each of its selectors
// and labels is looked up too.
func (p prometheus) faultsOf(t *testing.T, query string) (faults []string) {
	if reply := p.ask(t, "query", "query", query); reply.status != http.StatusOK {
		return []string{reply.body}
	}
	var series string
	for _, match := range selectors.FindAllStringSubmatch(groupings.ReplaceAllString(query, ""), -1) {
		if isCall := match[3] != ""; isCall || slices.Contains([]string{"and", "or", "unless"}, match[1]) {
			continue
		}
		reply := p.ask(t, "series", "match[]", match[0])
		if series += reply.body; reply.at("data.0") == nil {
			faults = append(faults, "no series is "+match[0])
		}
	}
	for _, match := range groupings.FindAllStringSubmatch(query, -1) {
		for label := range strings.SplitSeq(match[1], ", ") {
			if !strings.Contains(series, `"`+label+`":`) {
				faults = append(faults, "no series has the label "+label)
			}
		}
	}
	return faults
}

func TestDashboardsAndAlertsFindTheirMetricsOnARealPrometheus(t *testing.T) {
	program := os.Getenv("TRAWL_PROMETHEUS")
	if program == "" {
		t.Skip("`make check-monitoring` runs this, with Prometheus")
	}
	c := compose(t, backing{database: servertest.Database(t), archive: t.TempDir()}, "controlplane", "function", "fleet")
	dir := t.TempDir()
	config := strings.NewReplacer("controlplane:", c.host+":1", "alertmanager:", c.host+":1", "15s", "1s").Replace(string(monitoringFile("prometheus.yml")))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "prometheus.yml"), []byte(config), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "alerts.yml"), monitoringFile("alerts.yml"), 0o600))
	server := must(launch(exec.Command(program, "--config.file", dir+"/prometheus.yml", "--storage.tsdb.path", dir+"/data", "--web.listen-address", c.host+":19090")))
	t.Cleanup(server.kill)
	must(server.says("ready to receive web requests"))
	p := prometheus{apiAt("http://" + c.host + ":19090")}
	awaitValue := func(query, want string) {
		until(t, fmt.Sprint(query, " to be ", want), func() bool { return p.ask(t, "query", "query", query).at("data.result.0.value.1") == want })
	}

	o := serve(t, site{"/list": linkList("/1", "/2", "/gone"), "/1": priced("Kettle", "1"), "/2": priced("Whisk", "2"), "/gone": status(http.StatusNotFound)})
	website := c.storeWebsite(t, o.url, pricedFlow(o.url, ".price"))
	awaitValue(`count(website_info)`, "1")
	c.watch(t, c.triggerWebsite(t, website), ended)
	c.watch(t, c.post(t, "/api/v1/jobs/submit-seed", `{"website_id": %q, "seed_url": %q, "force": true}`, website, o.url+"/list").createdID(t), ended)
	c.finish(t, c.post(t, "/api/v1/jobs", `{"urls": [%q], "method": "browser"}`, o.url+"/1").createdID(t))
	awaitValue(`sum(crawl_pages_total)`, "5")
	awaitValue(`sum(dead_letters_total{error_type="http_4xx"})`, "2")
	awaitValue(`sum(crawl_jobs_total{status="completed"})`, "3")
	awaitValue(`count(ALERTS{alertname="LowFetchSuccess"})`, "1")

	queries := panelQueries(t)
	for _, query := range alertQueries(t) {
		queries = append(queries, query)
	}
	for _, query := range queries {
		assert.Empty(t, p.faultsOf(t, query), query)
	}
	t.Logf("Ran %d queries.", len(queries))
	assert.Equal(t, []string{"no series is crawl_page_total"}, p.faultsOf(t, `sum(rate(crawl_page_total[1m]))`))
	assert.Equal(t, []string{"no series has the label site"}, p.faultsOf(t, `sum by (site) (crawl_pages_total)`))
}
