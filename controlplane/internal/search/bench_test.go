package search

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/database"
)

const (
	modelPages = 10_000
	pageWords  = 60
	websites   = 10
	target     = 300 * time.Millisecond
)

// BenchmarkSearch indexes generated pages, copies them by SQL up to TRAWL_BENCH_RECORDS, and times searches with their snippets.
func BenchmarkSearch(b *testing.B) {
	size, err := strconv.Atoi(cmp.Or(os.Getenv("TRAWL_BENCH_RECORDS"), "1000000"))
	require.NoError(b, err)
	for b.Loop() {
		s, pages := newStore(b), newCorpus()
		var memories []uuid.UUID
		for site := range websites {
			memories = append(memories, uuid.New())
			s.crawl(memories[site], pages[site*modelPages/websites:(site+1)*modelPages/websites]...)
		}
		began := time.Now()
		s.find("start", Request{})
		fmt.Printf("Indexed %.0f records a second\n", modelPages/time.Since(began).Seconds())
		s.multiply(size / modelPages)
		fmt.Printf("Filled to %d records in %.0f s\n", s.count(`search_entries`), time.Since(began).Seconds())

		lately := time.Now().Add(-time.Duration(size/modelPages/20+1) * 24 * time.Hour)
		common := func(i int) string { return spell(i % 20) }
		kinds := []struct {
			name string
			ask  func(i int) (string, Scope)
		}{
			{"rare word", func(i int) (string, Scope) { return pages[i*37].title, Scope{} }},
			{"code", func(i int) (string, Scope) { return "KT-" + strconv.Itoa(i*41), Scope{} }},
			{"common word", func(i int) (string, Scope) { return common(i), Scope{} }},
			{"two words", func(i int) (string, Scope) { return common(i) + " " + spell(100+i*7), Scope{} }},
			{"phrase", func(i int) (string, Scope) {
				return `"` + strings.Join(strings.Fields(pages[i*50+1].text)[10:13], " ") + `"`, Scope{}
			}},
			{"Chinese", func(i int) (string, Scope) { return string([]rune(pages[i*50].text)[10 : 11+i%4]), Scope{} }},
			{"website", func(i int) (string, Scope) { return spell(i * 5), Scope{Website: &memories[i%websites]} }},
			{"host, language", func(i int) (string, Scope) { return spell(i * 5), Scope{Hostname: pages[i*10+1].host, Lang: "en"} }},
			{"time", func(i int) (string, Scope) { return spell(i * 5), Scope{Since: &lately} }},
		}
		out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(out, "Query\tp50 ms\tp95 ms\tMost ms\tPostgres CPU p95 ms")
		report := func(name string, times, cpu []time.Duration) time.Duration {
			slices.Sort(times)
			slices.Sort(cpu)
			p95 := (len(times) - 1) * 95 / 100
			fmt.Fprintf(out, "%s\t%d\t%d\t%d\t%d\n", name, times[len(times)/2].Milliseconds(), times[p95].Milliseconds(), times[len(times)-1].Milliseconds(), cpu[p95].Milliseconds())
			return times[p95]
		}
		var all, allCPU []time.Duration
		for _, kind := range kinds {
			var times, cpu []time.Duration
			for i := range 20 {
				text, scope := kind.ask(i)
				used, began := s.serverTime(), time.Now()
				res := s.find(text, Request{Scope: scope, Limit: 10})
				times, cpu = append(times, time.Since(began)), append(cpu, s.serverTime()-used)
				require.NotEmpty(b, res.Hits, "%s: %s", kind.name, text)
			}
			all, allCPU = append(all, times...), append(allCPU, cpu...)
			report(kind.name, times, cpu)
		}
		p95 := report("all", all, allCPU)
		require.NoError(b, out.Flush())
		require.Less(b, p95, target)
	}
	b.ReportMetric(0, "ns/op")
}

// serverTime returns the CPU time that the database's backends have used, which a busy machine does not stretch.
func (s store) serverTime() (total time.Duration) {
	backends, err := database.All[struct{ PID int }](s.Context(), s.DB, `SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'`)
	require.NoError(s, err)
	for _, backend := range backends {
		stats, err := os.ReadFile(fmt.Sprintf("/proc/%d/schedstat", backend.PID))
		require.NoError(s, err, "CPU time is read from Linux's /proc")
		used, err := time.ParseDuration(strings.Fields(string(stats))[0] + "ns")
		require.NoError(s, err)
		total += used
	}
	return total
}

// spell returns the word of a rank.
func spell(rank int) (word string) {
	const consonants, vowels = "bdfgkmnprt", "aeiou"
	for n := rank + 50; n > 0; n /= 50 {
		word += string(consonants[n%10]) + string(vowels[n/10%5])
	}
	return word + "k"
}

// newCorpus draws words by Zipf's law, so that the commonest are on nearly every page. A tenth of the pages are Chinese, and a tenth German.
func newCorpus() (pages []page) {
	random := rand.New(rand.NewPCG(1, 2))
	word, character := rand.NewZipf(random, 1.05, 2, 100_000), rand.NewZipf(random, 1.05, 5, 3000)
	for i := range modelPages {
		p := page{name: strconv.Itoa(i), host: fmt.Sprintf("h%d.test", i/10%20), lang: "en", fields: fmt.Sprintf(`{"sku": "KT-%d"}`, i)}
		p.title = spell(200_000+i) + " " + spell(int(word.Uint64()))
		for range pageWords {
			if i%10 == 0 {
				p.lang, p.text = "zh", p.text+string(rune(0x4E00+character.Uint64()))
			} else {
				p.text += spell(int(word.Uint64())) + " "
			}
		}
		if i%10 == 5 {
			p.lang = "de"
		}
		pages = append(pages, p)
	}
	return pages
}

// multiply makes copies of every page, dated a day apart and stored oldest first. A copy has its own record,
// last record and entry, and shares its text. The indexes are built afterwards, which is many times quicker.
func (s store) multiply(times int) {
	indexes, err := database.All[struct{ Name, Definition string }](s.Context(), s.DB, `
		SELECT indexname::text, indexdef FROM pg_indexes WHERE tablename IN ('records', 'last_records', 'search_entries') AND indexdef NOT LIKE '%UNIQUE%'`)
	require.NoError(s, err)
	for _, index := range indexes {
		s.exec(`DROP INDEX ` + index.Name)
	}
	const copies = ` generate_series($1::int - 1, 1, -1) n, LATERAL (SELECT *, overlay(key::text PLACING lpad(to_hex(n), 8, '0') FROM 1)::uuid AS id2 FROM `
	s.exec(`INSERT INTO records (job, depth, seq, id, key, print, version, crawled_at, step, reused, change, url, parent_url, metadata, documents, insight)
		SELECT job, 0, seq + n * 100000, id2, id2, print, version, crawled_at, 0, false, 'new', url || '-' || n, '', metadata, documents, insight
		FROM `+copies+`records) r`, times)
	s.exec(`INSERT INTO last_records (memory, key, record, print, version, exact, seen_at, sim, sketch, tenant_id, url_id, host, hostname, lang)
		SELECT memory, id2, id2, print, version, exact, seen_at - n * interval '1 day', 0, '', tenant_id, id2::text, host, hostname, lang
		FROM `+copies+`last_records) l`, times)
	s.exec(`INSERT INTO search_entries (memory, key, tenant_id, print, source, long, has_fields, host, title, words)
		SELECT memory, id2, tenant_id, print, source, long, has_fields, host, title, words FROM `+copies+`search_entries) e`, times)
	for _, index := range indexes {
		s.exec(`SET maintenance_work_mem = '512MB'; ` + index.Definition)
	}
	s.exec(`VACUUM ANALYZE records, last_records, search_entries`)
}
