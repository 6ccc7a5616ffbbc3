package e2e

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

// BenchmarkFilters fills a website's job with a million rows, or TRAWL_BENCH_RECORDS, and times filtered lists of them.
func BenchmarkFilters(b *testing.B) {
	records, err := strconv.Atoi(cmp.Or(os.Getenv("TRAWL_BENCH_RECORDS"), "1000000"))
	require.NoError(b, err)
	for b.Loop() {
		t := newRowTable(b, records)
		job, website := "jobs/"+t.job+"/pages?", "websites/"+t.website+"/pages?rows=true&"
		fmt.Printf("\n%-46s %9s %7s\n", fmt.Sprintf("List, of %d records", records), "First ms", "p95 ms")
		for _, list := range []struct{ name, path string }{
			{"job: price>=10", job + "where=price>=10"},
			{"job: price=777.77, rare", job + "where=price=777.77"},
			{"job: by -price", job + "sort=-price"},
			{"job: name~kettle, by price", job + "where=name~kettle&sort=price"},
			{"job: by name", job + "sort=name"},
			{"job: tags=red and closes<2025-01-01, by -price", job + "where=tags=red&where=closes<2025-01-01&sort=-price"},
			{"job: by -crawled_at", job + "sort=-crawled_at"},
			{"website: price>=10, by -price", website + "where=price>=10&sort=-price"},
			{"website: name~kettle", website + "where=name~kettle"},
		} {
			var took []time.Duration
			for cursor := ""; len(took) <= 40; {
				began := time.Now()
				got := t.get(t, "/api/v1/"+list.path+"&limit=100&cursor="+cursor)
				took = append(took, time.Since(began))
				require.Equal(t, http.StatusOK, got.status, got.body)
				cursor, _ = got.at("data.next_cursor").(string)
			}
			first, ms := took[0], p95(b, took[1:])
			if fmt.Printf("%-46s %9d %7.0f\n", list.name, first.Milliseconds(), ms); ms > float64(readLimit.Milliseconds()) {
				b.Errorf("%s: %.0f ms at p95", list.name, ms)
			}
		}
		cost := t.export("websites/" + t.website + "/export?rows=true&where=name~kettle&sort=-price")
		fmt.Printf("A sorted export of a tenth: %.0f MB in %.1f s, at a peak of %.0f MB\n", cost.size, cost.took.Seconds(), cost.peak)
	}
	b.ReportMetric(0, "ns/op")
}

// newRowTable crawls a list of one item, and adds the others by SQL. They share its text and its response.
func newRowTable(b *testing.B, records int) *bigTable {
	s := own(b, split(1))
	db, err := pgx.Connect(b.Context(), s.postgres.URL())
	require.NoError(b, err)
	t := &bigTable{B: b, stack: s, db: db, records: records}
	t.website = t.websiteWithSteps(b, serve(b, site{"/": html(`<li><b>Cup</b><i>1</i><time>2025-01-01</time><u>red</u>`)}), `
		{"name": "list", "type": "crawl", "config": {"url": "BASE/", "extraction": {"item_selector": "li", "fields": {"name": "b",
			"price": {"selector": "i", "as": "price"}, "closes": {"selector": "time", "as": "date"}, "tags": {"selector": "u", "type": "array"}}}}}`)
	t.job = t.triggerToEnd(b, t.website)
	_, err = db.Exec(b.Context(), `
		WITH r AS (
			INSERT INTO records (job, depth, seq, id, key, print, version, response, crawled_at, step, reused, change, url, parent_url, metadata, documents, size)
			SELECT job, 0, n, lpad(to_hex(n), 32, '0')::uuid, md5(n::text)::uuid, print, version, response, crawled_at + n * interval '1 ms', 0, false, 'new', url, '',
				json_build_object('name', initcap(left(md5(n::text), 10)) || CASE WHEN n % 10 = 0 THEN ' steel kettle' ELSE ' china teapot' END,
					'price', round(n::bigint * 7919 % 100003 / 100.0, 2), 'closes', date '2024-01-01' + n % 731,
					'tags', ARRAY[(ARRAY['red', 'green', 'blue'])[n % 3 + 1], 'sale']), '[]', size
			FROM records, generate_series(2, $1::int) n RETURNING id, key, print, version, crawled_at),
		l AS (INSERT INTO last_records (memory, key, record, print, version, exact, seen_at, sim, sketch)
			SELECT $2, key, id, print, version, id, crawled_at, 0, repeat('x', 64)::bytea FROM r)
		UPDATE jobs SET last_record = $1`, records, t.website)
	require.NoError(b, err)
	_, err = db.Exec(b.Context(), `VACUUM ANALYZE`) // as autovacuum would, but not while the clock runs
	require.NoError(b, err)
	return t
}
