package records

// This file reads records by their places, for those who choose among them by their fields.

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/outcome"
)

// ErrDeleted says that records were deleted between being chosen and being read.
var ErrDeleted = errors.New("the records were deleted while they were being read")

// Place is where a record stands.
type Place struct {
	Job int32
	Seq int64
}

// Parts is a set of a record's parts. Each costs a column or a look-up.
type Parts uint

// The parts of a record. PartRow is all that the others are not.
const (
	PartRow Parts = 1 << iota
	PartMetadata
	PartTitle
	PartContent
	PartMarkdown
	PartInsight
	PartResponse
	PartTexts
)

// Keyed is a record with what its page or item is known by across runs.
type Keyed struct {
	Record
	Key Key
}

// goneAt is when the website $1, if there is one, found the page of the record r gone.
const goneAt = `(SELECT gone_at FROM last_records WHERE memory = $1 AND key = r.key AND record = r.id AND gone_at > seen_at)`

func (r *Record) setGone(at *time.Time) {
	if r.GoneAt = at; at != nil {
		r.Change = string(outcome.ChangeGone)
	}
}

// At returns the records at places, in that order: all of them, or only the first if their text is large.
// Those that the website goneFrom, which may be nil, has found gone say so.
func (s *Reader) At(ctx context.Context, places []Place, goneFrom *uuid.UUID) ([]Record, error) {
	type placed struct {
		Record
		Ordinal int
		Gone    *time.Time
	}
	jobs, seqs := make([]int32, len(places)), make([]int64, len(places))
	for i, place := range places {
		jobs[i], seqs[i] = place.Job, place.Seq
	}
	rows, err := pg.Collect(ctx, s.db, pgx.RowToStructByPos[placed], `
		SELECT whole.*, w.n, w.gone FROM (
			SELECT wanted.*, `+goneAt+` AS gone, sum(size) OVER (ORDER BY n) - size AS before
			FROM unnest($2::integer[], $3::bigint[]) WITH ORDINALITY wanted (job, seq, n),
				LATERAL (SELECT id, key, size FROM records WHERE job = wanted.job AND seq = wanted.seq LIMIT 1) r) w
		CROSS JOIN LATERAL (SELECT `+recordColumns+fromRecords+`WHERE r.job = w.job AND r.seq = w.seq LIMIT 1) whole
		WHERE before < $4 ORDER BY w.n`, goneFrom, jobs, seqs, textBudget)
	if err != nil {
		return nil, err
	} else if n := len(rows); n == 0 && len(places) > 0 || n > 0 && rows[n-1].Ordinal != n {
		return nil, ErrDeleted
	}
	found := make([]Record, len(rows))
	for i, row := range rows {
		row.setGone(row.Gone)
		found[i] = row.Record
	}
	return found, nil
}

// EachPart calls each, which must be quick, with parts of a job's records at rising seqs. goneFrom is as for At.
func (s *Reader) EachPart(ctx context.Context, job int32, seqs []int64, parts Parts, goneFrom *uuid.UUID, each func(*Keyed)) error {
	if len(seqs) == 0 {
		return nil
	}
	var (
		r    Keyed
		gone *time.Time
	)
	columns, into := []string{`r.seq, r.key, CASE WHEN $1::uuid IS NOT NULL THEN ` + goneAt + ` END`}, []any{&r.Seq, &r.Key, &gone}
	add := func(part Parts, sql string, targets ...any) {
		if parts&part != 0 {
			columns, into = append(columns, sql), append(into, targets...)
		}
	}
	add(PartRow, `coalesce(r.original, r.id), r.url, r.parent_url, r.depth, r.crawled_at, r.step, r.change, r.reused, r.duplicate_of, r.similarity,
		r.documents::text, r.screenshot::text, (SELECT id FROM jobs WHERE num = $2), (SELECT website_id FROM jobs WHERE num = $2)`,
		(*Key)(&r.ID), &r.URL, &r.ParentURL, &r.Depth, &r.CrawledAt, &r.Step, &r.Change, &r.Reused, &r.DuplicateOf, &r.Similarity,
		&r.Documents, &r.Screenshot, (*Key)(&r.JobID), &r.WebsiteID)
	add(PartMetadata, `r.metadata::text`, &r.Metadata)
	add(PartTitle, `(SELECT title FROM versions WHERE id = r.version)`, &r.Title)
	add(PartContent, `(SELECT content FROM versions WHERE id = r.version)`, &r.Content)
	add(PartMarkdown, `(SELECT body FROM annexes WHERE id = r.markdown)`, &r.Markdown)
	add(PartInsight, `coalesce((SELECT body FROM annexes WHERE id = r.insight), '')`, &r.Insight)
	add(PartTexts, `(SELECT `+documentTexts+` FROM jobs j WHERE num = $2)`, &r.Texts)
	add(PartResponse, `coalesce(p.final_url, r.url), coalesce(p.http_status, 0), coalesce(p.content_type, ''), coalesce(p.storage_uri, '')`,
		&r.FinalURL, &r.HTTPStatus, &r.ContentType, &r.StorageURI)
	// Postgres leaves out a join to a unique key if none of its columns is wanted.
	rows, _ := s.db.Query(ctx, `SELECT `+strings.Join(columns, ", ")+`
		FROM unnest($3::bigint[]) WITH ORDINALITY wanted (seq, n)
		CROSS JOIN LATERAL (SELECT * FROM records WHERE job = $2 AND seq = wanted.seq LIMIT 1) r
		LEFT JOIN responses p ON p.id = r.response ORDER BY wanted.n`, goneFrom, job, seqs)
	read, err := pgx.ForEachRow(rows, into, func() error {
		r.setGone(gone)
		each(&r)
		r.Texts = nil // or the next row's would be added to these
		return nil
	})
	if err == nil && read.RowsAffected() != int64(len(seqs)) {
		return ErrDeleted
	}
	return err
}

// EachLatestPlace calls each, which must be quick, with the place of the latest record of every page and item of a website.
func (s *Reader) EachLatestPlace(ctx context.Context, website uuid.UUID, each func(at Place, gone bool)) error {
	var (
		at   Place
		gone bool
	)
	rows, _ := s.db.Query(ctx, `
		SELECT r.job, r.seq, coalesce(gone_at > seen_at, false) FROM last_records l JOIN records r ON r.id = l.record WHERE memory = $1`, website)
	_, err := pgx.ForEachRow(rows, []any{&at.Job, &at.Seq, &gone}, func() error { each(at, gone); return nil })
	return err
}
