package records

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/outcome"
)

const (
	websiteBatch  = 256
	metadataBatch = 5000
)

// WebsiteRows selects a website's pages and items.
type WebsiteRows struct {
	Website     uuid.UUID
	IncludeGone bool
	// WithPast has EachOfWebsite set each record's Past, at the cost of reading its earlier records.
	WithPast bool
}

// Past is what the records that are still kept say of a page or an item.
type Past struct{ FirstSeen, LastChanged time.Time }

// past gives the two times of a Past for the record l.record, if $6 is set. It last changed with the
// earliest record that only ones with its print have followed.
const past = `
	WITH kept AS (
		SELECT e.crawled_at, e.job, e.print <> latest.print AS differs
		FROM (SELECT job, print FROM records WHERE id = l.record LIMIT 1) latest, records e
		WHERE $6 AND e.key = l.key AND e.job <= latest.job AND (SELECT website_id = $1 AND mode <> 'preview' FROM jobs WHERE num = e.job))
	SELECT min(crawled_at) AS first_seen, min(crawled_at) FILTER (WHERE job > (SELECT coalesce(max(job), 0) FROM kept WHERE differs)) AS last_changed FROM kept`

// selected is true of the rows of last_records that the WebsiteRows in $1 and $2 selects.
const selected = `memory = $1 AND ($2 OR NOT coalesce(gone_at > seen_at, false))`

// EachOfWebsite calls each with the latest record of every page and item of a website. It goes in
// the order of their keys, so a page comes once even if a job stores it anew meanwhile.
func (s *Reader) EachOfWebsite(ctx context.Context, of WebsiteRows, each func(Record) error) error {
	type keyed struct {
		Record
		Key    uuid.UUID
		Gone   *time.Time
		Shares bool

		FirstSeen, LastChanged *time.Time
	}
	for after := uuid.Nil; ; {
		batch, err := pg.Collect(ctx, s.db, pgx.RowToStructByPos[keyed], `
			SELECT whole.*, l.key, l.gone, EXISTS (SELECT FROM last_records WHERE listing = l.listing AND key < l.key AND `+selected+` OFFSET 0), past.*
			FROM (
				SELECT key, record, listing, CASE WHEN gone_at > seen_at THEN gone_at END AS gone, sum(size) OVER (ORDER BY key) - size AS before
				FROM last_records CROSS JOIN LATERAL (SELECT size FROM records WHERE id = record LIMIT 1) r
				WHERE `+selected+` AND key > $3 ORDER BY key LIMIT $4) l
			CROSS JOIN LATERAL (SELECT `+recordColumns+fromRecords+`WHERE r.id = l.record LIMIT 1) whole
			CROSS JOIN LATERAL (`+past+`) past
			WHERE before < $5 ORDER BY l.key`, of.Website, of.IncludeGone, after, websiteBatch, textBudget, of.WithPast)
		if err != nil || len(batch) == 0 {
			return err
		}
		for _, r := range batch {
			if after, r.SharesResponse, r.GoneAt = r.Key, r.Shares, r.Gone; r.Gone != nil {
				r.Change = string(outcome.ChangeGone)
			}
			if r.FirstSeen != nil && r.LastChanged != nil {
				r.Past = Past{*r.FirstSeen, *r.LastChanged}
			}
			if err := each(r.Record); err != nil {
				return err
			}
		}
	}
}

// EachMetadataOfWebsite is EachOfWebsite for metadata alone. each must be quick.
func (s *Reader) EachMetadataOfWebsite(ctx context.Context, of WebsiteRows, each func(string)) error {
	var (
		after    uuid.UUID
		metadata string
	)
	for {
		rows, _ := s.db.Query(ctx, `
			SELECT key, metadata::text FROM last_records CROSS JOIN LATERAL (SELECT metadata FROM records WHERE id = record LIMIT 1) r
			WHERE `+selected+` AND key > $3 ORDER BY key LIMIT $4`, of.Website, of.IncludeGone, after, metadataBatch)
		read, err := pgx.ForEachRow(rows, []any{&after, &metadata}, func() error { each(metadata); return nil })
		if err != nil || read.RowsAffected() < metadataBatch {
			return err
		}
	}
}

// EachMetadata calls each, which must be quick, with the metadata of a job's records up to a seq.
func (s *Reader) EachMetadata(ctx context.Context, job int32, upTo int64, each func(string)) error {
	var metadata string
	for after := int64(0); after < upTo; after += metadataBatch {
		rows, _ := s.db.Query(ctx, `SELECT metadata::text FROM records WHERE job = $1 AND seq > $2 AND seq <= $3 ORDER BY seq`,
			job, after, min(after+metadataBatch, upTo))
		if _, err := pgx.ForEachRow(rows, []any{&metadata}, func() error { each(metadata); return nil }); err != nil {
			return err
		}
	}
	return nil
}

// Fetch is a record as a warehouse takes it: with the size and hash of its text in place of the text.
type Fetch struct {
	ID                uuid.UUID
	URL, FinalURL     string
	At                time.Time
	HTTPStatus        int
	ContentType       string
	ContentLen        int
	ContentSHA256     []byte
	Title, StorageURI string
	Attempts          int
	// Insight is the JSON of an insight.Page.
	Insight []byte
}

// EachFetch goes through a job's records after one seq and up to another. It leaves out what was reused,
// which was no fetch, and what a retry recovered, which is that retry's.
func EachFetch(ctx context.Context, conn *pgx.Conn, job int32, after, upTo int64, each func(Fetch) error) error {
	// LIMIT keeps each of these a look-up, whatever the planner thinks of the table's size.
	rows, _ := conn.Query(ctx, `
		SELECT r.id, r.url, coalesce(p.final_url, r.url), r.crawled_at, coalesce(p.http_status, 0), coalesce(p.content_type, ''),
			octet_length(v.content), sha256(convert_to(v.content, 'UTF8')), v.title, coalesce(p.storage_uri, ''),
			least(greatest((SELECT attempts FROM tasks WHERE job = r.job AND key = r.key), 1), 255),
			coalesce((SELECT body FROM annexes WHERE id = r.insight), '{}')
		FROM records r CROSS JOIN LATERAL (SELECT * FROM versions WHERE id = r.version LIMIT 1) v
		LEFT JOIN LATERAL (SELECT * FROM responses WHERE id = r.response LIMIT 1) p ON true
		WHERE r.job = $1 AND r.seq > $2 AND r.seq <= $3 AND NOT r.reused AND r.original IS NULL ORDER BY r.seq`, job, after, upTo)
	var f Fetch
	_, err := pgx.ForEachRow(rows, []any{
		&f.ID, &f.URL, &f.FinalURL, &f.At, &f.HTTPStatus, &f.ContentType, &f.ContentLen, &f.ContentSHA256, &f.Title, &f.StorageURI, &f.Attempts, &f.Insight,
	}, func() error { return each(f) })
	return err
}
