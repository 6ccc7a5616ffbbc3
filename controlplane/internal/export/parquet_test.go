package export_test

import (
	"bytes"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/exportformat"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// longPages are more than one row group holds.
func longPages() []*trawlv1.Page {
	text := strings.Repeat("tea ", 1<<18)
	return slices.Repeat([]*trawlv1.Page{{ExtractedContent: text, Headings: []string{text[:1<<15]}}}, 70)
}

func TestParquetRowGroupsAndFooterAreBounded(t *testing.T) {
	t.Parallel()
	data := table(t, exportformat.Parquet, longPages()...)
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	assert.EqualValues(t, 70, file.NumRows())
	assert.Len(t, file.RowGroups(), 2)
	assert.Less(t, binary.LittleEndian.Uint32(data[len(data)-8:]), uint32(20_000), "the footer's size")
}

// duckdb returns the rows of a query on the file "export" as a list in JSON.
func duckdb(t *testing.T, format exportformat.Format, pages []*trawlv1.Page, query string) string {
	t.Helper()
	return queryFile(t, table(t, format, pages...), query)
}

func queryFile(t *testing.T, file []byte, query string) string {
	t.Helper()
	program := os.Getenv("TRAWL_DUCKDB")
	if program == "" {
		t.Skip("`make test-exports` runs this, with DuckDB")
	}
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "export"), file, 0o600))
	cmd := exec.CommandContext(t.Context(), program, "-noheader", "-list", "-c",
		"SET autoinstall_known_extensions = false; SELECT to_json(list(q)) FROM ("+query+") q")
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

func TestDuckDBReadsParquetWithItsTypes(t *testing.T) {
	t.Parallel()
	ask := func(pages []*trawlv1.Page, query string) string { return duckdb(t, exportformat.Parquet, pages, query) }
	assert.JSONEq(t, `[
		{"title": "Théière, \"big\"", "extracted_content": "one\r\ntwo\nthree", "http_status": 200, "micros": 1767225600123456,
			"is_duplicate": true, "similarity_score": 0.97, "topics": ["kettle", "tea"], "json_ld": ["{\"@type\":\"Product\"}"],
			"product_price": 24.5, "product_gtin": "00012345678905", "product_images": ["https://shop.test/k.png"]},
		{"title": "", "extracted_content": "", "http_status": 0, "micros": null, "is_duplicate": false, "similarity_score": null,
			"topics": [], "json_ld": [], "product_price": null, "product_gtin": "", "product_images": []},
		{"title": "", "extracted_content": "", "http_status": 0, "micros": null, "is_duplicate": false, "similarity_score": null,
			"topics": [], "json_ld": [], "product_price": null, "product_gtin": null, "product_images": null}]`,
		ask(shop(), `SELECT title, extracted_content, http_status, epoch_us(crawled_at) AS micros, is_duplicate, similarity_score,
			topics, json_ld, product_price, product_gtin, product_images FROM read_parquet('export')`))
	assert.JSONEq(t, `[
		{"exact": true, "metadata_change": -2.5, "metadata_sale": true, "metadata_tags": ["a", "b"], "metadata_code": "007",
			"metadata_mixed": "1", "metadata_huge": "12345678901234567890123"},
		{"exact": null, "metadata_change": 3, "metadata_sale": null, "metadata_tags": [], "metadata_code": null,
			"metadata_mixed": "one", "metadata_huge": null}]`,
		ask(shop(), `SELECT metadata_stock % 10 = 3 AS exact, metadata_change, metadata_sale, metadata_tags, metadata_code,
			metadata_mixed, metadata_huge FROM read_parquet('export') WHERE url LIKE 'https:%'`))
	assert.JSONEq(t, `[{"n": 70, "size": 73400320}]`,
		ask(longPages(), `SELECT count(*) AS n, sum(length(extracted_content))::bigint AS size FROM read_parquet('export')`))
	assert.JSONEq(t, `[{"n": 0}]`, ask(nil, `SELECT count(url) AS n FROM read_parquet('export')`))
}

func TestDuckDBReadsCSVWithNoHint(t *testing.T) {
	t.Parallel()
	assert.JSONEq(t, `[{"id": null, "title": "Théière, \"big\"", "extracted_content": "one\r\ntwo\nthree", "product_price": 24.5, "metadata_change": -2.5}]`,
		duckdb(t, exportformat.CSV, shop(), `SELECT id, title, extracted_content, product_price, metadata_change FROM read_csv('export') LIMIT 1`))
}
