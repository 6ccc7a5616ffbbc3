package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheWarehouseGetsEachRowOnceThroughAnOutageAndALostReply(t *testing.T) {
	c, warehouse := newCLI(t), newClickHouse(t)
	c.env = warehouse.env
	warehouse.down.Store(true)
	warehouse.loseReply.Store(true)
	o := serve(t, site{
		"/":  page("Home", "/a", "/dead"),
		"/a": html(`<html lang="fr"><title>Café "A"</title><meta property="og:type" content="2026-01-02"><h1>Un</h1><h2>Deux</h2><p>Du texte.</p>`),
	})
	crawl := c.run(0, "crawl", "--rps", "0", o.url)
	assert.Len(t, titlesIn(t, crawl.stdout.String()), 2)
	assert.Contains(t, crawl.stderr.String(), "not in the warehouse yet")

	server, a := c.up()
	health := func() answer { return a.get(t, "/api/v1/health") }
	until(t, "health to tell of the outage", func() bool { return health().at("data.warehouse.status") == "unhealthy" })
	health().is(t, 200, map[string]any{"data.status": "healthy", "data.warehouse.pending_rows": 3.0})

	warehouse.down.Store(false)
	until(t, "the rows to be sent", func() bool { return health().at("data.warehouse.pending_rows") == 0.0 })
	assert.False(t, warehouse.loseReply.Load(), "no reply was lost")
	rows := warehouse.rows(t)
	require.Len(t, rows, 3)
	rows[o.url+"/a"].is(t, 0, map[string]any{
		"title": `Café "A"`, "lang": "fr", "h1": "Un", "h2": []any{"Deux"}, "og.type": "2026-01-02",
		"http_status": 200.0, "attempt": 1.0, "ingest_source": "spider", "error": "",
	})
	rows[o.url+"/dead"].is(t, 0, map[string]any{"http_status": 404.0, "error": "http_404", "record_id": nil})
	assert.NotContains(t, crawl.String()+server.String()+health().body, warehousePassword)
}

func TestALocalCrawlFeedsTheWarehouseBeforeItEnds(t *testing.T) {
	c, warehouse := newCLI(t), newClickHouse(t)
	c.env = warehouse.env
	pages, odd := hub(20), "<title>\x00\xff \\ \u2028 😀</title>"
	for _, name := range []string{"", "a", "a.b", "a:b", "a..b", ".", "a%2Eb", "`", "\\", "é"} {
		odd += `<meta property="og:` + name + `" content="1">`
	}
	pages["/p1"] = html(odd)
	crawl := c.run(0, "crawl", "--rps", "0", serve(t, pages).url)
	assert.NotContains(t, crawl.stderr.String(), "warehouse")
	assert.Len(t, warehouse.rows(t), 21)
}

func TestARowThatTheWarehouseRefusesWaitsAloneUntilItIsTaken(t *testing.T) {
	c, warehouse := newCLI(t), newClickHouse(t)
	c.env = warehouse.env
	c.run(0, "crawl", "--rps", "0", serve(t, hub(0)).url)
	warehouse.ask(t, `ALTER TABLE page_metadata ADD CONSTRAINT picky CHECK title != 'Unwelcome'`)
	pages := hub(20)
	pages["/p7"], pages["/p8"] = page("Unwelcome"), status(404)
	o := serve(t, pages)
	assert.Contains(t, c.run(0, "crawl", "--rps", "0", o.url).stderr.String(), "refuses some of a job's rows")
	c.run(0, "crawl", "--rps", "0", serve(t, hub(0)).url)
	assert.Len(t, warehouse.rows(t), 22)
	assert.NotContains(t, warehouse.rows(t), o.url+"/p7")

	_, a := c.up()
	health := func() answer { return a.get(t, "/api/v1/health") }
	until(t, "health to tell of the row", func() bool { return health().at("data.warehouse.error") == "rows that ClickHouse refuses: 1" })
	health().is(t, 200, map[string]any{"data.warehouse.pending_rows": 1.0})
	warehouse.ask(t, `ALTER TABLE page_metadata DROP CONSTRAINT picky`)
	until(t, "the row to be taken", func() bool { return health().at("data.warehouse.status") == "healthy" })
	assert.Len(t, warehouse.rows(t), 23)
}

func TestDeletingAWebsitesDataDeletesItsWarehouseRowsEvenAfterAnOutage(t *testing.T) {
	c, warehouse := newCLI(t), newClickHouse(t)
	c.env = warehouse.env
	urls := map[string]string{}
	for _, name := range []string{"first", "second", "kept"} {
		urls[name] = serve(t, site{"/": page("Home", "/dead")}).url
		c.run(0, "websites", "create", c.write("site.json", fmt.Sprintf(`{"name": %q, "base_url": %q, %s}`, name, urls[name], noRateLimit)))
		c.run(0, "websites", "trigger", name, "--allow-net", allowedNet)
	}
	require.Len(t, warehouse.rows(t), 6)

	c.run(0, "websites", "delete", "first", "--delete-data")
	assert.Len(t, warehouse.rows(t), 4)
	warehouse.down.Store(true)
	assert.Contains(t, c.run(0, "websites", "delete", "second", "--delete-data").stderr.String(), "still in the warehouse")
	warehouse.down.Store(false)
	c.up()
	until(t, "the rows to be deleted", func() bool { return len(warehouse.rows(t)) == 2 })
	assert.Contains(t, warehouse.rows(t), urls["kept"]+"/dead")
}

func TestTheRealWarehouseKeepsDigestsAndMustRememberBatches(t *testing.T) {
	if os.Getenv("TRAWL_CHDB") == "" {
		t.Skip("make test-warehouse runs this")
	}
	c, warehouse := newCLI(t), newClickHouse(t)
	c.env = warehouse.env
	crawl := c.run(0, "crawl", "--rps", "0", serve(t, site{"/": html(`<title>A</title><p>Some text to hash.</p>`)}).url)
	text, _ := answer{body: crawl.stdout.String()}.at("extracted_content").(string)
	assert.Equal(t, fmt.Sprintf("%X\t1", sha256.Sum256([]byte(text))),
		warehouse.ask(t, `SELECT hex(content_sha256), yyyymm = toYYYYMM(fetch_ts) FROM page_metadata`))

	warehouse.ask(t, `ALTER TABLE page_metadata MODIFY SETTING non_replicated_deduplication_window = 0`)
	crawl = c.run(0, "crawl", "--rps", "0", serve(t, hub(0)).url)
	assert.Contains(t, crawl.stderr.String(), "MODIFY SETTING")
	assert.Len(t, warehouse.rows(t), 1)
}
