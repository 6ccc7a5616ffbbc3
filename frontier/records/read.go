package records

import (
	"context"
	"errors"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/database"
)

// ErrNoRecord says that there is no such record, or that it is another tenant's.
var ErrNoRecord = errors.New("no such record")

// textBudget is the text after which a read of records stops short of its limit.
const textBudget = 4 << 20

// Reader reads records. Each call is one short query of bounded size, so that a long export holds
// neither memory nor a snapshot.
type Reader struct{ db *pgxpool.Pool }

// NewReader returns a Reader of db.
func NewReader(db *pgxpool.Pool) *Reader { return &Reader{db} }

// Records returns the first of a job's records that are after one seq and up to another: all of
// them, unless their text is large.
func (s *Reader) Records(ctx context.Context, job int32, after, upTo int64) ([]Record, error) {
	return pg.Collect(ctx, pg.Pinned(s.db), pgx.RowToStructByPos[Record], `
		SELECT `+recordColumns+fromRecords+`WHERE r.job = $1 AND r.seq > $2 AND r.seq <= (
			SELECT max(seq) FROM (
				SELECT seq, sum(size) OVER (ORDER BY seq) - size AS before FROM records WHERE job = $1 AND seq > $2 AND seq <= $3) sizes
			WHERE before < $4)
		ORDER BY r.seq`, job, after, upTo, textBudget)
}

// Visits is Records without the content.
func (s *Reader) Visits(ctx context.Context, job int32, after, upTo int64) ([]Visit, error) {
	return pg.Collect(ctx, s.db, pgx.RowToStructByPos[Visit], `SELECT `+visitColumns+fromRecords+`WHERE r.job = $1 AND r.seq > $2 AND r.seq <= $3 ORDER BY r.seq`,
		job, after, upTo)
}

// Record returns one of a tenant's records.
func (s *Reader) Record(ctx context.Context, tenant, id uuid.UUID) (Record, error) {
	return database.One[Record](ctx, s.db, ErrNoRecord, `SELECT `+recordColumns+fromRecords+`WHERE r.id = $1 AND j.tenant_id = $2`, id, tenant)
}

// IDOfTask is SQL for the id of the record of a row of tasks, or of the task that it redirects to.
const IDOfTask = `(SELECT coalesce(r.original, r.id) FROM records r WHERE r.job = tasks.job
			AND seq = coalesce(nullif(record, 0), (SELECT t.record FROM tasks t WHERE t.id = tasks.target)))`

// EachLackingDocuments calls each for a job's records that have a document or screenshot which was not stored.
func EachLackingDocuments(ctx context.Context, tx pgx.Tx, job int32, each func(url, documents, screenshot string)) error {
	var url, list, screenshot string
	rows, _ := tx.Query(ctx, `
		SELECT url, documents::text, coalesce(screenshot::text, '') FROM records
		WHERE job = $1 AND strpos(concat(documents, screenshot), '"reason"') > 0`, job)
	_, err := pgx.ForEachRow(rows, []any{&url, &list, &screenshot}, func() error {
		each(url, list, screenshot)
		return nil
	})
	return err
}
