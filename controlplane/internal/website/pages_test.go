package website_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/frontier/records"
)

// stock gives a website the pages "/1" to "/n", crawled in that order. Every tenth is a duplicate.
func (w *world) stock(site website.Website, n int) {
	_, err := w.db.Exec(w.Context(), `
		WITH pages AS (SELECT n, gen_random_uuid() AS id, now() + n * interval '1 ms' AS at FROM generate_series(1, $2::int) n),
		v AS (INSERT INTO versions (id, title, content) SELECT id, 'Page ' || n, '' FROM pages),
		r AS (INSERT INTO records (job, depth, seq, id, key, print, version, duplicate_of, crawled_at, step, reused, change, url, parent_url, metadata, documents)
			SELECT hashtext($1::uuid::text), 0, n, id, id, id, id, CASE WHEN n % 10 = 0 THEN id END, at, 0, false, 'new', '/' || n, '', '{}', '[]' FROM pages)
		INSERT INTO last_records (memory, key, record, print, version, exact, seen_at, sim, sketch)
		SELECT $1, id, id, id, id, id, at, 0, repeat('x', 128)::bytea FROM pages`, site.ID, n)
	require.NoError(w, err)
}

func TestPagesAreFilteredSortedAndCounted(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	site := w.create(named("shop"))
	w.stock(site, 30)
	w.stock(w.create(named("other")), 30)
	for _, c := range []struct {
		filter records.PageFilter
		total  int64
		urls   []string
	}{
		{records.PageFilter{Limit: 2}, 30, []string{"/30", "/29"}},
		{records.PageFilter{Limit: 2, Offset: 8, OldestFirst: true, Duplicate: new(false)}, 27, []string{"/9", "/11"}},
		{records.PageFilter{Limit: 5, Duplicate: new(true)}, 3, []string{"/30", "/20", "/10"}},
		{records.PageFilter{Limit: 5, Offset: 30}, 30, nil},
	} {
		pages, total, err := records.NewReader(w.db).Summaries(t.Context(), site.ID, c.filter)
		require.NoError(t, err)
		var urls []string
		for _, page := range pages {
			urls = append(urls, page.URL)
		}
		assert.Equal(t, c.total, total)
		assert.Equal(t, c.urls, urls)
	}
}

func BenchmarkPagesOf100000(b *testing.B) {
	w := newWorld(b)
	site := w.create(named("shop"))
	w.stock(site, 100_000)
	_, err := w.db.Exec(b.Context(), `ANALYZE`)
	require.NoError(b, err)
	for name, filter := range map[string]records.PageFilter{
		"first": {Limit: 50}, "last": {Limit: 50, Offset: 99_950}, "originals": {Limit: 50, Duplicate: new(false)}, "duplicates": {Limit: 50, Duplicate: new(true)},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _, err := records.NewReader(w.db).Summaries(b.Context(), site.ID, filter)
				require.NoError(b, err)
			}
		})
	}
}
