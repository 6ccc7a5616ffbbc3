package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/test/servertest/emulatortest"
	"github.com/trawl/trawl/localstack/test/servertest/mariadbtest"
	"github.com/trawl/trawl/shared/archive"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

const tableRows = 60

// stalledTable serves a table of an origin's pages, of which a reader gets about half until the valve is opened.
func stalledTable(t *testing.T, c *cli) *mariadbtest.Valve {
	home := serve(t, site{"*": func(w http.ResponseWriter, r *http.Request) { page(r.URL.Path)(w, r) }}).url
	valve := mariadbtest.New(t,
		fmt.Sprintf(`CREATE TABLE urls (id INT PRIMARY KEY, url TEXT, note TEXT)
			PARTITION BY RANGE (id) (PARTITION july VALUES LESS THAN (%d), PARTITION later VALUES LESS THAN MAXVALUE)`, tableRows+1),
		fmt.Sprintf(`INSERT INTO urls SELECT seq, CONCAT('%s/', seq), REPEAT('x', 1000) FROM seq_1_to_99`, home)).Valve()
	valve.StallAfter(30_000)
	c.env = []string{"TRAWL_MYSQL_SHOP=" + valve.URL}
	return valve
}

func TestATableIsCrawledWhileItIsReadAndSurvivesAKill(t *testing.T) {
	c := newCLI(t)
	valve := stalledTable(t, &c)
	server, a := c.up("--allow-net", allowedNet)
	a.post(t, "/api/v1/jobs", `{"source": {"mysql": {"connection": "shop", "table": "none"}}}`).is(t, 400, map[string]any{"error.code": "INVALID_SOURCE"})
	created := a.post(t, "/api/v1/jobs", `{"source": {"mysql": {"connection": "shop", "table": "urls", "partition": "july"}}, %s}`, noRateLimit)
	created.is(t, 201, map[string]any{"data.source": "mysql://shop/urls/july", "data.input_open": true})
	id := created.at("data.id").(string)
	assert.Less(t, a.watch(t, id, hasStored(1)).Input.Rows, int64(tableRows))
	a.post(t, "/api/v1/jobs/"+id+"/urls", `{"end": "complete"}`).is(t, 400, map[string]any{"error.code": "INVALID_STATUS"})

	server.kill()
	valve.Open()
	second, a := c.up("--allow-net", allowedNet)
	r := a.finish(t, id)
	assert.False(t, r.Incomplete)
	assert.EqualValues(t, tableRows, r.Input.Rows)
	require.Len(t, r.records, tableRows)
	for _, record := range r.records {
		assert.JSONEq(t, fmt.Sprintf(`{"id": %s, "note": %q}`, filepath.Base(record.Url), strings.Repeat("x", 1000)), record.Metadata)
	}
	assert.NotContains(t, server.String()+second.String()+a.get(t, "/api/v1/jobs/"+id+"/logs").body, mariadbtest.Password)
}

func TestCrawlResumesATableAfterAnInterrupt(t *testing.T) {
	c := newCLI(t)
	valve := stalledTable(t, &c)
	assert.NotContains(t, c.run(2, "crawl", "--urls", valve.URL).stderr.String(), mariadbtest.Password)
	first := c.start("crawl", "--urls", "mysql://shop/urls/july", "--rps", "0")
	until(t, "a record", func() bool { return first.stdout.String() != "" })
	first.interrupt(t)
	first.exitsWith(t, 130)

	valve.Open()
	assert.Len(t, titlesIn(t, c.run(0, "crawl", "--resume").stdout.String()), tableRows)
}

func TestCrawlFetchesAnObjectsListEveryTime(t *testing.T) {
	c := newCLI(t)
	o := serve(t, site{"/a": page("a")})
	c.up()
	require.NoError(t, os.WriteFile(filepath.Join(c.data, "archive", "two.csv"), []byte("link,website\nhttp://127.0.0.1:1/,"+o.url+"/a\n"), 0o600))
	assert.Contains(t, c.run(2, "crawl", "--urls", "archive://two.csv").stderr.String(), "--column")
	for range 2 {
		assert.Equal(t, []string{"a"}, titlesIn(t, c.run(0, "crawl", "--urls", "archive://two.csv", "--column", "website", "--rps", "0").stdout.String()))
	}
	assert.Len(t, o.got("/a"), 2)
}

func TestAListInTheBucketIsCrawledOnceAMonth(t *testing.T) {
	t.Parallel()
	s, o := sharedSplit(t), serve(t, site{"/a": page("a")})
	name := s.env[slices.IndexFunc(s.env, func(pair string) bool { return strings.HasPrefix(pair, "GCS_BUCKET=") })]
	bucket, err := archive.NewGCS(t.Context(), archive.GCSConfig{Bucket: strings.TrimPrefix(name, "GCS_BUCKET="), EmulatorHost: emulatortest.GCS(t)})
	require.NoError(t, err)
	defer bucket.Close()
	uri, err := bucket.Put(t.Context(), "lists/"+o.host()+".csv", []byte("sku;URL\n7;"+o.url+"/a\n8;no url\n"))
	require.NoError(t, err)

	for _, reused := range []bool{false, true} {
		r := s.crawl(t, &newJob{Source: &trawlv1.Source{Object: uri}})
		require.Len(t, r.records, 1)
		assert.JSONEq(t, `{"sku": "7"}`, r.records[0].Metadata)
		assert.Equal(t, reused, r.records[0].Reused)
		assert.EqualValues(t, 1, r.Input.Rejected)
	}
	assert.Len(t, o.got("/a"), 1)
}
