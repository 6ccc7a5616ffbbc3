package outbox

import (
	"context"
	"encoding/json"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/database"
)

const (
	// RepairChannel is notified when there is a run to find a repair for.
	RepairChannel = "trawl_repairs"
	// longestHold is how long an event waits for a repair. A later one comes as RepairProposed alone.
	longestHold = 10 * time.Second
)

// Repair is the data of a repair's events.
type Repair struct {
	ID            uuid.UUID  `json:"repair_id"`
	WebsiteID     uuid.UUID  `json:"website_id"`
	GoodJobID     uuid.UUID  `json:"good_job_id"`
	BrokenJobID   *uuid.UUID `json:"broken_job_id"`
	RecoveryJobID *uuid.UUID `json:"recovery_job_id"`
	Summary       string     `json:"summary"`
}

// AskForRepair has a control plane look for a repair of a job's website, if and when tx commits.
func AskForRepair(ctx context.Context, tx pgx.Tx, job int32) error {
	_, err := tx.Exec(ctx, `WITH asked AS (INSERT INTO repair_checks (job) VALUES ($1) RETURNING 1) SELECT pg_notify($2, '') FROM asked`, job, RepairChannel)
	return err
}

// Release sends the events that wait for a job's repair, with that repair unless it is nil. One that has
// been sent meanwhile stays as it is, since every attempt has the same body.
func Release(ctx context.Context, tx pgx.Tx, job uuid.UUID, repair *Repair) error {
	end := "}}" // of data, which comes last, and of the event
	if repair != nil {
		text, err := json.Marshal(repair)
		if err != nil {
			return err
		}
		end = `,"repair":` + database.Text(string(text)) + end
	}
	_, err := tx.Exec(ctx, `
		WITH released AS (
			UPDATE deliveries SET payload = left(payload, -2) || $2, next_attempt_at = now(), held_for = NULL
			WHERE held_for = $1 AND attempts = 0 AND next_attempt_at > clock_timestamp() RETURNING 1)
		SELECT pg_notify($3, '') FROM released LIMIT 1`, job, end, Channel)
	return err
}
