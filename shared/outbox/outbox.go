// Package outbox records events for a tenant's webhooks, in the transaction that they tell of. So an
// event exists exactly if that transaction committed; a control plane delivers it afterwards.
//
// A new kind of event needs a Type in Types, and a call to Raise.
package outbox

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/database"
)

// Channel is notified when there is something new in the outbox.
const Channel = "trawl_outbox"

// Type names a kind of event. Receivers depend on it, so it is never changed or reused.
type Type string

// The types of event.
const (
	JobCompleted Type = "job.completed"
	JobFailed    Type = "job.failed"
	JobCancelled Type = "job.cancelled"
	JobDrifted   Type = "job.drifted"
	JobChanged   Type = "job.changed"
	DailyReport  Type = "report.daily"
	// WebsiteFailing is an alert of the error log.
	WebsiteFailing Type = "website.failing"
	RepairProposed Type = "repair.proposed"
	RepairApplied  Type = "repair.applied"
	// Test is sent only when it is asked for.
	Test Type = "webhook.test"
)

// Types lists what a webhook may subscribe to.
var Types = []Type{JobCompleted, JobFailed, JobCancelled, JobDrifted, JobChanged, DailyReport, WebsiteFailing, RepairProposed, RepairApplied}

// Event is something that happened to a tenant.
type Event struct {
	Type   Type
	Tenant uuid.UUID
	// Website is nil if the event concerns none, and then a webhook for one website does not get it.
	Website *uuid.UUID
	// Webhook, if set, is the only one that may get the event.
	Webhook *uuid.UUID
	// HeldFor, if set, is the job whose repair the event waits for: see Release.
	HeldFor *uuid.UUID
	// Data is marshalled as JSON. It should stay small, and name what the API can tell more of.
	Data any
}

// Payload returns the body of the event's requests, in the shape that Standard Webhooks recommends.
func (e Event) Payload() (string, error) {
	body, err := json.Marshal(struct {
		Type      Type      `json:"type"`
		Timestamp time.Time `json:"timestamp"`
		Data      any       `json:"data"`
	}{e.Type, time.Now().UTC(), e.Data})
	if err != nil {
		return "", fmt.Errorf("write the event %s: %w", e.Type, err)
	}
	return database.Text(string(body)), nil
}

// Raise has the event delivered to each webhook that wants it, if and when tx commits.
func Raise(ctx context.Context, tx pgx.Tx, event Event) error {
	payload, err := event.Payload()
	if err != nil {
		return err
	}
	// The lock passes over a webhook that is being deleted, whose foreign key would fail tx.
	_, err = tx.Exec(ctx, `
		WITH raised AS (
			INSERT INTO deliveries (webhook_id, event, payload, held_for, next_attempt_at)
			SELECT id, $2, $5, $7::uuid, now() + CASE WHEN $7 IS NULL THEN interval '0' ELSE $8::interval END FROM webhooks w
			WHERE tenant_id = $1 AND webhook_wants(w, $2, $3) AND id = coalesce($4, id) FOR KEY SHARE
			RETURNING 1)
		SELECT pg_notify($6, '') FROM raised LIMIT 1`, event.Tenant, event.Type, event.Website, event.Webhook, payload, Channel, event.HeldFor, longestHold)
	return err
}
