package search

import (
	"cmp"
	"fmt"
	"log/slog"
	"testing"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/search/words"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/localstack/test/servertest"
	"github.com/trawl/trawl/shared/database"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// store is a database whose jobs and records are written by SQL.
type store struct {
	testing.TB
	Index
}

func newStore(t testing.TB) store {
	return store{t, Index{DB: servertest.Pool(t), Log: slog.New(slog.DiscardHandler)}}
}

func (s store) exec(sql string, args ...any) {
	s.Helper()
	_, err := s.DB.Exec(s.Context(), sql, args...)
	require.NoError(s, err)
}

func (s store) count(from string) (n int) {
	s.Helper()
	require.NoError(s, s.DB.QueryRow(s.Context(), `SELECT count(*) FROM `+from).Scan(&n))
	return n
}

// page is a record to be stored. Its name is its URL's path, and its key.
type page struct{ name, host, lang, title, fields, text, documents string }

// crawl stores a completed job of a history.
func (s store) crawl(memory uuid.UUID, pages ...page) *frontier.Job {
	s.Helper()
	job := &frontier.Job{History: memory, LastRecord: int64(len(pages))}
	require.NoError(s, s.DB.QueryRow(s.Context(), `
		INSERT INTO jobs (id, tenant_id, job_type, status, priority, config, metadata, variables, family, retry_count, memory, payer, mode,
			max_pages, request_interval, concurrency, burst, steps, last_record, completed_at)
		VALUES ($1, $2, 'one_time', 'completed', 5, '{}', '{}', '{}', $1, 0, $3, $1, 'list', 0, '0', 1, 1, '[]', $4, now()) RETURNING num`,
		uuid.New(), database.DefaultTenant, memory, len(pages)).Scan(&job.Num))
	var columns [7][]string
	for _, p := range pages {
		for i, value := range []string{p.name, cmp.Or(p.host, "a.test"), p.lang, p.title, cmp.Or(p.fields, "{}"), p.text, cmp.Or(p.documents, "[]")} {
			columns[i] = append(columns[i], value)
		}
	}
	s.exec(`
		WITH pages AS MATERIALIZED (
			SELECT *, gen_random_uuid() AS id, md5(name)::uuid AS key, md5(title || fields || text || documents)::uuid AS print
			FROM unnest($4::text[], $5::text[], $6::text[], $7::text[], $8::text[], $9::text[], $10::text[])
				WITH ORDINALITY AS p (name, host, lang, title, fields, text, documents, seq)),
		v AS (INSERT INTO versions SELECT print, title, text FROM pages ON CONFLICT DO NOTHING),
		a AS (INSERT INTO annexes SELECT md5(lang)::uuid, json_build_object('lang', lang) FROM pages ON CONFLICT DO NOTHING),
		r AS (INSERT INTO records (job, depth, seq, id, key, print, version, previous, crawled_at, step, reused, change, url, parent_url, metadata, documents, insight, size)
			SELECT $1, 0, seq, id, key, print, print, (SELECT record FROM last_records WHERE memory = $2 AND key = pages.key), now(), 0, false, 'changed',
				'http://' || host || '/' || name, '', fields::json, documents::json, md5(lang)::uuid, octet_length(text) FROM pages)
		INSERT INTO last_records (memory, key, record, print, version, exact, seen_at, sim, sketch, tenant_id, url_id, host, hostname, lang)
		SELECT $2, key, id, print, print, print, now(), 0, '', $3, md5(name), host, host, lang FROM pages
		ON CONFLICT (memory, key) DO UPDATE SET record = excluded.record, print = excluded.print, version = excluded.version, seen_at = excluded.seen_at`,
		job.Num, memory, database.DefaultTenant, columns[0], columns[1], columns[2], columns[3], columns[4], columns[5], columns[6])
	return job
}

func (s store) batch(queue func(*pgx.Batch)) {
	s.Helper()
	var batch pgx.Batch
	queue(&batch)
	require.NoError(s, s.DB.SendBatch(s.Context(), &batch).Close())
}

// find repeats a search until the index has caught up.
func (s store) find(text string, req Request) Result {
	s.Helper()
	query, err := words.Parse(text)
	require.NoError(s, err, text)
	req.Query, req.Tenant, req.Limit = query, cmp.Or(req.Tenant, database.DefaultTenant), cmp.Or(req.Limit, 100)
	for {
		res, err := s.Find(s.Context(), req)
		require.NoError(s, err, text)
		if res.Behind == 0 {
			return res
		}
	}
}

// names returns the names of the pages that a search finds, in order.
func (s store) names(text string, scope Scope) (names []string) {
	s.Helper()
	for _, hit := range s.find(text, Request{Scope: scope}).Hits {
		names = append(names, hit.URL[len("http://a.test/"):])
	}
	return names
}

// marked returns a snippet with its matches in brackets.
func marked(s Snippet) (text string) {
	letters, at := []rune(s.Text), 0
	for _, m := range s.Matches {
		text, at = text+fmt.Sprintf("%s[%s]", string(letters[at:m.Start]), string(letters[m.Start:m.End])), m.End
	}
	return text + string(letters[at:])
}
