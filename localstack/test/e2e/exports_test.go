package e2e

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nlnwa/gowarc/v3"
	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func productPage(name, price string) string {
	return fmt.Sprintf(`<html lang="en"><title>%[1]s</title><meta name="description" content="A kettle for every day.">
		<script type="application/ld+json">{"@type": "Product", "name": %[1]q, "offers": {"price": %[2]q, "priceCurrency": "EUR"}}</script>
		<main><h1>%[1]s</h1><p class="price">%[2]s</p><p>%[3]s</p><button>Add to cart</button></main>`,
		name, price, strings.Repeat("This kettle boils a litre of water in three minutes, and switches itself off when it is dry. ", 8))
}

// websiteWithSteps stores a website with the given steps, in which BASE stands for the origin's URL.
func (a api) websiteWithSteps(t testing.TB, o *origin, steps string) (id string) {
	t.Helper()
	return a.addWebsite(t, o, `{`+noRateLimit+`, "steps": [`+strings.ReplaceAll(steps, "BASE", o.url)+`]}`)
}

func (a api) triggerToEnd(t testing.TB, id string) (job string) {
	t.Helper()
	return a.watch(t, a.post(t, "/api/v1/jobs/trigger/"+id, "").at("data.id").(string), ended).Id
}

// csvColumn returns the cells under a heading.
func csvColumn(t testing.TB, file, name string) (cells []string) {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(file, "\uFEFF"))).ReadAll()
	require.NoError(t, err)
	require.Contains(t, rows[0], name)
	return each(rows[1:], func(row []string) string { return row[slices.Index(rows[0], name)] })
}

func parquetTitles(t testing.TB, file string) []string {
	t.Helper()
	type row struct {
		Title string `parquet:"title,optional"`
	}
	rows, err := parquet.Read[row](strings.NewReader(file), int64(len(file)))
	require.NoError(t, err)
	return each(rows, func(r row) string { return r.Title })
}

// warcTargets returns the URL of each response.
func warcTargets(t testing.TB, file string) (urls []string) {
	t.Helper()
	reader, err := gowarc.NewWarcFileReaderFromStream(strings.NewReader(file), 0, gowarc.WithStrictValidation())
	require.NoError(t, err)
	defer reader.Close()
	for record, err := range reader.Records() {
		require.NoError(t, err)
		if record.WarcRecord.Type() == gowarc.Response {
			urls = append(urls, record.WarcRecord.WarcHeader().Get(gowarc.WarcTargetURI))
		}
		require.NoError(t, record.Close())
	}
	return urls
}

const itemSteps = `{"name": "list", "type": "crawl", "output": {"key_field": "name"}, "config": {"url": "BASE/",
	"extraction": {"item_selector": "li", "fields": {"name": {"selector": "b"}, "change": {"selector": "i"}}}}}`

func TestAJobAndAWebsiteAreExportedInEveryFormat(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{"/": inTurn(
			html(`<meta charset="utf-8"><li><b>=1+1</b><i>-5.5</i><li><b>Théière</b><i>1</i><li><b>Cup</b><i>2</i>`),
			html(`<meta charset="utf-8"><li><b>Théière</b><i>7</i><li><b>Jug</b><i>3</i>`))})
		website := s.websiteWithSteps(t, o, itemSteps)
		first := s.triggerToEnd(t, website)
		s.triggerToEnd(t, website)

		job := "/api/v1/jobs/" + first + "/export?format="
		table := s.get(t, job+"csv")
		assert.Equal(t, "text/csv; charset=utf-8", table.header.Get("Content-Type"))
		assert.Regexp(t, `^attachment; filename=\w+-\d{4}-\d\d-\d\d-\d{4}\.csv$`, table.header.Get("Content-Disposition"))
		assert.Equal(t, []string{"'=1+1", "Théière", "Cup"}, csvColumn(t, table.body, "metadata_name"))
		assert.Equal(t, []string{"-5.5", "1", "2"}, csvColumn(t, table.body, "metadata_change"))
		assert.Equal(t, table.body, s.get(t, job+"csv&follow=true").body)
		assert.Len(t, parquetTitles(t, s.get(t, job+"parquet").body), 3)
		assert.Equal(t, []string{o.url + "/"}, warcTargets(t, s.get(t, job+"warc").body), "three items, of one response")
		s.get(t, job+"xlsx").is(t, 400, map[string]any{"error.code": "INVALID_REQUEST"})
		s.get(t, job+"csv&cursor=1").is(t, 400, nil)

		latest := "/api/v1/websites/" + website + "/export?format="
		assert.ElementsMatch(t, []string{"7", "3"}, csvColumn(t, s.get(t, latest+"csv").body, "metadata_change"))
		assert.Len(t, warcTargets(t, s.get(t, latest+"warc").body), 1)
		latest = strings.Replace(latest, "?", "?include_gone=true&", 1)
		assert.ElementsMatch(t, []string{"-5.5", "7", "2", "3"}, csvColumn(t, s.get(t, latest+"csv").body, "metadata_change"))
		assert.Len(t, titlesIn(t, s.get(t, latest).body), 4)
		assert.Len(t, warcTargets(t, s.get(t, latest+"warc.gz").body), 2, "four items, of two responses")

		s.send(t, http.MethodDelete, "/api/v1/websites/"+website, "").is(t, 200, nil)
		s.get(t, latest+"csv").is(t, 404, map[string]any{"error.code": "WEBSITE_NOT_FOUND"})
	})
}

func TestACrawlLeavesAWholeParquetFileWhenInterruptedAndWhenResumed(t *testing.T) {
	c, g := newCLI(t), newGate()
	o := serve(t, hub(5).gated(g, "/p3"))
	path := filepath.Join(c.dir, "pages.parquet")
	content := func(path string) string { return string(must(os.ReadFile(path))) }
	_, server := c.up()

	crawl := c.start("crawl", o.url, "--rps", "0", "-o", path)
	var job string
	until(t, "the job to be made", func() bool {
		items, _ := server.get(t, "/api/v1/jobs").at("data.items").([]any)
		if len(items) > 0 {
			job = items[0].(map[string]any)["id"].(string)
		}
		return job != ""
	})
	server.watch(t, job, hasStored(5))
	assert.NoFileExists(t, path)
	crawl.interrupt(t)
	assert.Contains(t, crawl.exitsWith(t, 130).stderr.String(), "-o "+path)
	assert.Len(t, parquetTitles(t, content(path)), 5)

	g.open()
	c.run(0, "crawl", "--resume", "-o", path)
	assert.ElementsMatch(t, titlesOf(5), parquetTitles(t, content(path)))
	assert.ElementsMatch(t, titlesOf(5), csvColumn(t, c.run(0, "jobs", "export", "last", "--format", "csv").stdout.String(), "title"))
	assert.Contains(t, c.run(0, "pages", "--host", o.host(), "--limit", "2").stderr.String(), "--cursor")

	archived := filepath.Join(c.dir, "pages.warc.gz")
	c.run(0, "jobs", "export", "last", "-o", archived)
	whole := content(archived)
	assert.Len(t, warcTargets(t, whole), 6)
	require.NoError(t, os.Remove(must(filepath.Glob(filepath.Join(c.data, "archive/*/*", job, "*")))[0]))
	assert.Contains(t, c.run(1, "jobs", "export", "last", "-o", archived).stderr.String(), "not in this server's archive")
	assert.Equal(t, whole, content(archived), "a failed export leaves the last one")
}
