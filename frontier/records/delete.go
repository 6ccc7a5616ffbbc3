package records

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Purge deletes a job's records, and all that they and its tasks point at, whether or not it is shared.
func Purge(batch *pgx.Batch, job int32, firstTask, lastTask int64) {
	batch.Queue(`DELETE FROM responses WHERE id = ANY(ARRAY(SELECT response FROM tasks WHERE id BETWEEN $1 AND $2))`, firstTask, lastTask)
	batch.Queue(`WITH gone AS (DELETE FROM records WHERE job = $1 RETURNING version, insight, markdown, response),
		answered AS (DELETE FROM responses WHERE id = ANY(ARRAY(SELECT response FROM gone))),
		annexed AS (DELETE FROM annexes WHERE id = ANY(ARRAY(SELECT unnest(ARRAY[insight, markdown]) FROM gone)))
		DELETE FROM versions WHERE id = ANY(ARRAY(SELECT version FROM gone))`, job)
}

// Forget empties a history.
func Forget(ctx context.Context, db *pgxpool.Pool, history uuid.UUID) error {
	var batch pgx.Batch
	batch.Queue(`DELETE FROM last_responses WHERE memory = $1`, history)
	batch.Queue(`DELETE FROM last_records WHERE memory = $1`, history)
	batch.Queue(`DELETE FROM latest_blocks WHERE website = $1`, history)
	return db.SendBatch(ctx, &batch).Close()
}

// Release makes a loose end of a response that a task no longer points at, if there was one.
func Release(batch *pgx.Batch, history uuid.UUID, response *Key) {
	if response != nil {
		batch.Queue(`INSERT INTO loose_ends (memory, id) VALUES ($1, $2) ON CONFLICT DO NOTHING`, history, response)
	}
}
