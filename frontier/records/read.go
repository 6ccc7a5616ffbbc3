package records

import (
	"context"

	"github.com/jackc/pgx/v5"
)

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
