package search

import (
	"context"
	"errors"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/controlplane/internal/search/words"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/weburl"
)

const (
	// A batch ends at either of these. Larger ones keep a search waiting, and smaller ones stem the same words more often.
	batchRecords = 500
	batchBytes   = 1 << 20

	// The first halves of two advisory locks. A tenant's is held for a whole batch, so that no older reading
	// overwrites a newer. A memory's is shared with the trigger forget_search_entries.
	tenantLock = 0x736561
	memoryLock = 21
)

// errBusy means that another process is indexing the tenant's records.
var errBusy = errors.New("the tenant's index is being written")

// walk is a row of search_cursors, with its job.
type walk struct {
	ID             int64
	Job            int32
	Tenant, Memory uuid.UUID
	At, End        int64
}

// outdated is a page or item whose entry is missing, or is not of its current record.
type outdated struct {
	Seq, Size                  int64
	Key, Record, Print, Source uuid.UUID
	IsItem                     bool
}

// advance indexes the next batch of a walk in one transaction, and returns how far the walk has come.
func (x Index) advance(ctx context.Context, w walk) (reached int64, err error) {
	err = pgx.BeginFunc(ctx, x.DB, func(tx pgx.Tx) error {
		// A batch that a crash loses goes with its cursor's move, so it need not wait for the disk.
		var mine bool
		if err := tx.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock($1, hashtext($2)), set_config('synchronous_commit', 'off', true)`,
			tenantLock, w.Tenant.String()).Scan(&mine, nil); err != nil {
			return err
		} else if !mine {
			return errBusy
		}
		if err := tx.QueryRow(ctx, `SELECT coalesce((SELECT record FROM search_cursors WHERE id = $1), $2)`, w.ID, w.End).Scan(&w.At); err != nil {
			return err
		}
		var pages []outdated
		if pages, reached, err = w.next(ctx, tx); err != nil {
			return err
		}
		var batch pgx.Batch
		batch.Queue(`UPDATE search_cursors SET record = $2 WHERE id = $1`, w.ID, reached)
		batch.Queue(`DELETE FROM search_cursors USING jobs WHERE search_cursors.id = $1 AND num = job AND completed_at IS NOT NULL AND record >= last_record`, w.ID)
		if err := w.queueEntries(ctx, tx, &batch, pages); err != nil {
			return err
		}
		return tx.SendBatch(ctx, &batch).Close()
	})
	return reached, err
}

// next returns what is outdated in the next batch, and where that ends. The job's records only say which
// pages to look at: it is each one's current record that is indexed, whichever job made it.
func (w walk) next(ctx context.Context, tx pgx.Tx) (pages []outdated, end int64, err error) {
	end = max(min(w.At+batchRecords, w.End), w.At)
	pages, err = database.All[outdated](ctx, tx, `
		SELECT seen.seq, r.size + files.size, l.key, l.record, l.print, source, l.url_id IS NULL
		FROM records seen,
			LATERAL (SELECT * FROM last_records WHERE memory = $2 AND key = seen.key LIMIT 1) l,
			LATERAL (SELECT * FROM records WHERE id = l.record LIMIT 1) r,
			LATERAL (
				SELECT coalesce(sum(octet_length(plain)), 0) AS size, string_agg(sha256 || octet_length(plain), '' ORDER BY sha256) AS state
				FROM document_texts WHERE r.documents::text <> '[]' AND tenant_id = $3 AND sha256 = ANY(document_hashes(r.documents))) files,
			LATERAL (SELECT md5(concat(l.print, r.version, r.insight, r.metadata, files.state))::uuid AS source) hashed
		WHERE seen.job = $1 AND seen.seq > $4 AND seen.seq <= $5
			AND source IS DISTINCT FROM (SELECT e.source FROM search_entries e WHERE memory = $2 AND key = l.key)
		ORDER BY seen.seq`, w.Job, w.Memory, w.Tenant, w.At, end)
	var size int64
	for i, page := range pages {
		if size += page.Size; size >= batchBytes {
			return pages[:i+1], page.Seq, err
		}
	}
	return pages, end, err
}

// queueEntries reads the pages' texts, and queues the statements that replace their entries.
func (w walk) queueEntries(ctx context.Context, tx pgx.Tx, batch *pgx.Batch, pages []outdated) error {
	if len(pages) == 0 {
		return nil
	}
	var ids []uuid.UUID
	byRecord := map[uuid.UUID]outdated{}
	for _, page := range pages {
		if _, twice := byRecord[page.Record]; !twice {
			ids, byRecord[page.Record] = append(ids, page.Record), page
		}
	}
	records, err := readRecords(ctx, tx, ids...)
	if err != nil {
		return err
	}
	lex, texts := newLexicon(w.Tenant), make([][]section, len(records))
	for i, r := range records {
		if texts[i], err = r.sections(ctx, tx); err != nil {
			return err
		}
		if lang := r.stemLang(); stemmers[lang] != "" {
			for _, s := range texts[i] {
				for word := range words.Split(s.text) {
					lex.ask(lang, word)
				}
			}
		}
	}
	for lang := range lex.asked {
		batch.Queue(`INSERT INTO search_languages VALUES ($1, $2) ON CONFLICT DO NOTHING`, w.Tenant, lang)
	}
	if err := lex.fetch(ctx, tx); err != nil {
		return err
	}
	var rows entries
	for i, r := range records {
		rows.add(lex, w.Memory, byRecord[r.ID], r, texts[i])
	}
	rows.queue(batch, w)
	return nil
}

// entries holds rows of search_entries and search_parts, by column.
type entries struct {
	keys, prints, sources []uuid.UUID
	long, hasFields       []bool
	hosts, titles, words  []string

	partKeys []uuid.UUID
	parts    []string
}

func (e *entries) add(lex *lexicon, memory uuid.UUID, page outdated, r storedRecord, sections []section) {
	u, _ := weburl.Parse(r.URL) // one that cannot be read is on no host
	lang := r.stemLang()
	marks := quote(lex.lexeme(memorySign, memory.String())) + " " + quote(lex.lexeme(hostSign, u.Hostname())) + " " + quote(lex.lexeme(langSign, r.lang()))
	if page.IsItem {
		marks += " " + quote(lex.lexeme(itemSign, ""))
	}
	var title string
	if len(sections) > 0 && sections[0].place == InTitle {
		title = newVectors(lex, lang, sections[:1]).parts[0] + marks
	}
	v := newVectors(lex, lang, sections)
	e.keys, e.prints, e.sources = append(e.keys, page.Key), append(e.prints, page.Print), append(e.sources, page.Source)
	e.long, e.hasFields = append(e.long, len(v.parts) > 1), append(e.hasFields, r.WebsiteID != nil && len(r.Metadata) > len("null"))
	e.hosts, e.titles, e.words = append(e.hosts, u.Host()), append(e.titles, title), append(e.words, v.whole(lex.lexeme(overflowSign, ""))+marks)
	if len(v.parts) > 1 {
		for _, part := range v.parts {
			e.partKeys, e.parts = append(e.partKeys, page.Key), append(e.parts, part)
		}
	}
}

func (e *entries) queue(batch *pgx.Batch, w walk) {
	batch.Queue(`SELECT pg_advisory_xact_lock($1, hashtext($2))`, memoryLock, w.Memory.String())
	batch.Queue(`DELETE FROM search_entries WHERE ctid = ANY(ARRAY(
		SELECT e.ctid FROM unnest($2::uuid[]) AS wanted, LATERAL (SELECT ctid FROM search_entries WHERE memory = $1 AND key = wanted LIMIT 1) e))`, w.Memory, e.keys)
	batch.Queue(`
		INSERT INTO search_entries (memory, tenant_id, key, print, source, long, has_fields, host, title, words)
		SELECT $1, $2, key, print, source, long, has_fields, host, title::tsvector, words::tsvector
		FROM unnest($3::uuid[], $4::uuid[], $5::uuid[], $6::boolean[], $7::boolean[], $8::text[], $9::text[], $10::text[])
			AS e (key, print, source, long, has_fields, host, title, words)
		WHERE EXISTS (SELECT FROM last_records WHERE memory = $1 AND key = e.key OFFSET 0)`,
		w.Memory, w.Tenant, e.keys, e.prints, e.sources, e.long, e.hasFields, e.hosts, e.titles, e.words)
	batch.Queue(`
		INSERT INTO search_parts SELECT $1, key, part, words::tsvector FROM unnest($2::uuid[], $3::text[]) WITH ORDINALITY AS p (key, words, part)
		WHERE EXISTS (SELECT FROM search_entries WHERE memory = $1 AND key = p.key OFFSET 0)`, w.Memory, e.partKeys, e.parts)
}
