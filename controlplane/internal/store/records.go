// Package store reads what jobs have written: records, raw responses and logs. Each call is one
// short query of bounded size, so that a long export holds neither memory nor a snapshot.
package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/shared/archive"
	"github.com/trawl/trawl/shared/warc"
)

// ErrNoRecord says that there is no such record, or that it is another tenant's.
var ErrNoRecord = errors.New("no such record")

// textBudget is the text after which a read of records stops short of its limit.
const textBudget = 4 << 20

// Store reads from the database and the archive.
type Store struct {
	db      *pgxpool.Pool
	archive archive.Archive
}

// New returns a store.
func New(db *pgxpool.Pool, archive archive.Archive) *Store {
	return &Store{db: db, archive: archive}
}

// Visit is the part of a record that says where it was found.
type Visit struct {
	// Seq counts the job's records from 1, with no gaps.
	Seq       int64
	ID        uuid.UUID
	URL       string
	FinalURL  string
	ParentURL string
	Depth     int32
	CrawledAt time.Time
}

// Record is a record with its version.
type Record struct {
	Visit
	JobID       uuid.UUID
	WebsiteID   *uuid.UUID
	WebsiteName *string
	Step        int
	Change      string
	Reused      bool
	DuplicateOf *uuid.UUID
	Similarity  *float64
	// Metadata, Documents and Screenshot are JSON text.
	Metadata    string
	Documents   string
	Screenshot  *string
	HTTPStatus  int32
	ContentType string
	Title       string
	Content     string
	// Insight is the JSON of an insight.Page, or empty.
	Insight  string
	Markdown *string

	StorageURI           string
	RawOffset, RawLength int64
	// GoneAt is set in a website's export if the page has been found gone since.
	GoneAt *time.Time `db:"-"`
	// SharesResponse is set in a website's export if an earlier record of it has the same response.
	SharesResponse bool `db:"-"`
}

const (
	visitColumns  = `r.seq, coalesce(r.original, r.id), r.url, coalesce(p.final_url, r.url), r.parent_url, r.depth, r.crawled_at`
	recordColumns = visitColumns + `, j.id AS job_id, j.website_id, (SELECT name FROM websites WHERE id = j.website_id),
		r.step, r.change, r.reused, r.duplicate_of, r.similarity, r.metadata::text, r.documents::text, r.screenshot::text,
		coalesce(p.http_status, 0), coalesce(p.content_type, ''), v.title, v.content,
		coalesce((SELECT body FROM annexes WHERE id = r.insight), ''), (SELECT body FROM annexes WHERE id = r.markdown),
		coalesce(p.storage_uri, ''), coalesce(p.raw_offset, 0), coalesce(p.raw_length, 0)`
	// LIMIT keeps this a look-up for each record, whatever the planner thinks of the table's size.
	fromRecords = ` FROM records r JOIN jobs j ON j.num = r.job
		CROSS JOIN LATERAL (SELECT * FROM versions WHERE id = r.version LIMIT 1) v
		LEFT JOIN LATERAL (SELECT * FROM responses WHERE id = r.response LIMIT 1) p ON true `
)

// Records returns the first of a job's records that are after one seq and up to another: all of
// them, unless their text is large.
func (s *Store) Records(ctx context.Context, job int32, after, upTo int64) ([]Record, error) {
	rows, _ := s.db.Query(ctx, `
		SELECT `+recordColumns+fromRecords+`WHERE r.job = $1 AND r.seq > $2 AND r.seq <= (
			SELECT max(seq) FROM (
				SELECT seq, sum(size) OVER (ORDER BY seq) - size AS before FROM records WHERE job = $1 AND seq > $2 AND seq <= $3) sizes
			WHERE before < $4)
		ORDER BY r.seq`, job, after, upTo, textBudget)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Record])
}

// Visits is Records without the content.
func (s *Store) Visits(ctx context.Context, job int32, after, upTo int64) ([]Visit, error) {
	rows, _ := s.db.Query(ctx, `SELECT `+visitColumns+fromRecords+`WHERE r.job = $1 AND r.seq > $2 AND r.seq <= $3 ORDER BY r.seq`,
		job, after, upTo)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Visit])
}

// Record returns one of a tenant's records.
func (s *Store) Record(ctx context.Context, tenant, id uuid.UUID) (Record, error) {
	rows, _ := s.db.Query(ctx, `SELECT `+recordColumns+fromRecords+`WHERE r.id = $1 AND j.tenant_id = $2`, id, tenant)
	record, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[Record])
	if errors.Is(err, pgx.ErrNoRows) {
		err = ErrNoRecord
	}
	return record, err
}

// Raw reads a record's response from the archive, by its byte range.
func (s *Store) Raw(ctx context.Context, record Record) (warc.Response, error) {
	if record.StorageURI == "" {
		return warc.Response{}, archive.ErrNotFound
	}
	r, err := s.archive.ReadRange(ctx, record.StorageURI, record.RawOffset, record.RawLength)
	if err != nil {
		return warc.Response{}, fmt.Errorf("read %s: %w", record.StorageURI, err)
	}
	defer r.Close()
	return warc.Decode(r)
}
