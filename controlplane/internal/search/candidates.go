package search

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/database"
)

const (
	// maxCandidates is how many matches are ranked, and maxTitles how many more that match by their title alone.
	// Each costs a read of its entry and two look-ups.
	maxCandidates = 2000
	maxTitles     = 1000
	// fewRows is how many rows may be read in vain, where the index cannot narrow a search.
	fewRows = 4000
)

// These select entries e. LIMIT and OFFSET fix the order of the steps, since the planner knows little of how common a word is.
const (
	byWords = `(SELECT * FROM search_entries WHERE words @@ @loose::text::tsquery OFFSET 0) e`
	byTitle = `(SELECT * FROM search_entries WHERE title @@ @titled::text::tsquery OFFSET 0) e`
	byPlace = `(SELECT * FROM search_entries WHERE ctid = ANY(@places::text::tid[]) OFFSET 0) e`
	byJob   = `(SELECT found.* FROM records r, LATERAL (SELECT * FROM search_entries WHERE memory = @memory AND key = r.key LIMIT 1) found
		WHERE r.job = @job AND words @@ @loose::text::tsquery OFFSET 0) e`
	// Only whole pages are indexed by time.
	byTime = `(SELECT found.* FROM (
			SELECT memory, key FROM last_records WHERE tenant_id = @tenant AND url_id IS NOT NULL AND ` + inPeriod + `
				AND (@memory::uuid IS NULL OR memory = @memory) AND (@hostname = '' OR hostname = @hostname) AND (@lang = '' OR lang = @lang)
			ORDER BY seen_at DESC OFFSET 0) l,
			LATERAL (SELECT * FROM search_entries WHERE memory = l.memory AND key = l.key LIMIT 1) found WHERE words @@ @loose::text::tsquery
		UNION ALL SELECT * FROM search_entries WHERE words @@ @items::text::tsquery OFFSET 0) e`

	inPeriod = `(@since::timestamptz IS NULL OR seen_at >= @since) AND (@until::timestamptz IS NULL OR seen_at < @until)`

	// superseded is true if another history of the tenant has read the page or item l since. For a page that is
	// the rule of page_latest. A search of one job overlooks a later reading that is the same.
	superseded = `CASE WHEN l.url_id IS NOT NULL THEN EXISTS (
			SELECT FROM last_records newer WHERE newer.url_id = l.url_id AND newer.tenant_id = l.tenant_id
				AND (newer.seen_at, newer.record) > (l.seen_at, l.record) AND (@job::integer IS NULL OR newer.print <> l.print) OFFSET 0)
		ELSE EXISTS (
			SELECT FROM records own, LATERAL (SELECT * FROM records WHERE key = own.key AND job > own.job AND url = own.url OFFSET 0) later,
				LATERAL (SELECT * FROM jobs WHERE num = later.job LIMIT 1) j
			WHERE own.id = l.record AND j.tenant_id = e.tenant_id AND j.memory <> e.memory AND (@job::integer IS NULL OR later.print <> l.print)
				AND EXISTS (SELECT FROM last_records WHERE memory = j.memory AND key = e.key AND seen_at >= l.seen_at OFFSET 0) OFFSET 0) END`
)

// Position is a match's place among those of a search.
type Position struct {
	Score float32
	Key   uuid.UUID
	Entry int64
}

func (p Position) compare(other Position) int {
	return cmp.Or(cmp.Compare(other.Score, p.Score), slices.Compare(p.Key[:], other.Key[:]), cmp.Compare(p.Entry, other.Entry))
}

// candidate is a current record that matches.
type candidate struct {
	Position
	Memory, Record, Print uuid.UUID
	// Page is the id of the URL where its redirects ended, or "" for a listed item.
	Page       string
	Redirected bool
	SeenAt     time.Time
}

// finder gathers the candidates of one search.
type finder struct {
	tx    pgx.Tx
	scope Scope
	args  pgx.NamedArgs
	check string
}

func newFinder(tx pgx.Tx, s Scope, q query) finder {
	var marks string
	mark := func(sign, text string) {
		if text != "" {
			marks += " & " + quote(q.lex.lexeme(sign, text))
		}
	}
	if memory := s.memory(); memory != nil {
		mark(memorySign, memory.String())
	}
	mark(hostSign, s.Hostname)
	mark(langSign, s.Lang)
	loose := "(" + q.loose() + " | " + quote(q.lex.lexeme(overflowSign, "")) + ")" + marks
	args := pgx.NamedArgs{
		"tenant": s.Tenant, "memory": s.memory(), "job": nil, "of_website": s.Website != nil || s.Job != nil && s.Job.WebsiteID != nil,
		"host": s.Host, "hostname": s.Hostname, "lang": s.Lang, "since": s.Since, "until": s.Until, "few": fewRows,
		"loose": loose, "items": loose + " & " + quote(q.lex.lexeme(itemSign, "")), "titled": q.exact() + marks, "ranking": q.ranking(),
	}
	if s.Job != nil {
		args["job"] = s.Job.Num
	}
	return finder{tx, s, args, q.check(args)}
}

// candidates returns each match once, best first, and whether there are more than were ranked.
func (f finder) candidates(ctx context.Context) (found []candidate, capped bool, err error) {
	switch s := f.scope; {
	case s.Job != nil && s.Job.LastRecord <= fewRows:
		found, err = f.from(ctx, byJob, "true", fewRows)
		return rank(found), false, err
	case s.Since != nil || s.Until != nil:
		found, err = f.ofPeriod(ctx)
	default:
		found, err = f.from(ctx, byWords, "true", maxCandidates+1)
	}
	if capped = len(found) > maxCandidates; capped && err == nil {
		var titled []candidate
		titled, err = f.from(ctx, byTitle, `e.words @@ @loose::text::tsquery`, maxTitles)
		found = append(found[:maxCandidates], titled...)
	}
	return rank(found), capped, err
}

// ofPeriod goes by the words, unless they are common and most of their pages are outside the period.
func (f finder) ofPeriod(ctx context.Context) ([]candidate, error) {
	var (
		places string
		common bool
	)
	if err := f.tx.QueryRow(ctx, `
		SELECT coalesce(array_agg(ctid), '{}')::text, count(*) = @few
		FROM (SELECT ctid FROM search_entries WHERE words @@ @loose::text::tsquery LIMIT @few) first`, f.args).Scan(&places, &common); err != nil {
		return nil, err
	}
	f.args["places"] = places
	if found, err := f.from(ctx, byPlace, "true", maxCandidates+1); err != nil || !common || len(found) > maxCandidates {
		return found, err
	}
	return f.from(ctx, byTime, "true", maxCandidates+1)
}

// from returns the first entries of a source that match and are current. A website's own fields are
// current even if another job has read their page since. Of two titles that match, the shorter is better.
func (f finder) from(ctx context.Context, source, condition string, limit int) ([]candidate, error) {
	f.args["limit"] = limit
	return database.All[candidate](ctx, f.tx, `
		SELECT ts_rank(e.words, @ranking::text::tsquery) + ts_rank(e.title, @ranking::text::tsquery, 2), e.key, e.id,
			e.memory, l.record, l.print, coalesce(l.final_id, l.url_id, ''), l.final_id IS NOT NULL, l.seen_at
		FROM (SELECT * FROM `+source+` WHERE tenant_id = @tenant AND (@host = '' OR host = @host) AND `+condition+` AND `+f.check+` OFFSET 0) e,
			LATERAL (SELECT * FROM last_records WHERE memory = e.memory AND key = e.key LIMIT 1) l
		WHERE l.print = e.print AND NOT coalesce(gone_at > seen_at, false) AND `+inPeriod+`
			AND (@job::integer IS NULL OR EXISTS (SELECT FROM records WHERE key = e.key AND job = @job AND print = l.print OFFSET 0))
			AND (@of_website OR e.has_fields OR NOT `+superseded+`)
		LIMIT @limit`, f.args)
}

// rank sorts matches, and keeps only the latest of those that are one page or item. Two records of one history
// are that only if one was redirected to the other's URL: steps and forms can read one URL in several ways.
func rank(found []candidate) []candidate {
	slices.SortFunc(found, func(a, b candidate) int { return cmp.Or(b.SeenAt.Compare(a.SeenAt), a.compare(b.Position)) })
	type identity struct {
		page       string
		key, print uuid.UUID
	}
	latest, entries := map[identity]candidate{}, map[int64]bool{}
	found = slices.DeleteFunc(found, func(c candidate) bool {
		id := identity{page: c.Page}
		if c.Page == "" {
			id = identity{key: c.Key, print: c.Print}
		}
		first, known := latest[id]
		if !known {
			latest[id] = c
		}
		repeats := entries[c.Entry] || known && (first.Memory != c.Memory || first.Print == c.Print || first.Redirected != c.Redirected)
		entries[c.Entry] = true
		return repeats
	})
	slices.SortFunc(found, func(a, b candidate) int { return a.compare(b.Position) })
	return found
}
