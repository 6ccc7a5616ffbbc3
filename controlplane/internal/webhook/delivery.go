package webhook

import (
	"context"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/outbox"
)

// Status is where a delivery stands.
type Status string

// A failed delivery is not tried again.
const (
	Pending   Status = "pending"
	Delivered Status = "delivered"
	Failed    Status = "failed"
)

const goneFault = "the endpoint answered 410, so the webhook is disabled; a test that gets through enables it again"

// backoff has the wait after each failed attempt but the last. With jitter they come to about a day.
var backoff = []time.Duration{
	2 * time.Second, 10 * time.Second, time.Minute, 5 * time.Minute, 30 * time.Minute, time.Hour, 3 * time.Hour, 6 * time.Hour, 12 * time.Hour,
}

// Delivery is a row of the deliveries table, which describes each column.
type Delivery struct {
	ID            uuid.UUID
	Num           int64
	Webhook       uuid.UUID
	Event         outbox.Type
	Payload       string
	Status        Status
	Attempts      int32
	HTTPStatus    int32
	Error         string
	CreatedAt     time.Time
	LastAttemptAt *time.Time
	NextAttemptAt *time.Time
}

const deliveryColumns = `id, num, webhook_id, event, payload, status, attempts, http_status, error, created_at, last_attempt_at, next_attempt_at`

// next decides what follows an answer to the given attempt, counted from 1. jitter is from 0 to 1.
func (a answer) next(attempt int, jitter float64) (Status, *time.Duration) {
	switch {
	case a.fault == "":
		return Delivered, nil
	case a.status == http.StatusGone || attempt > len(backoff):
		return Failed, nil
	}
	wait := max(backoff[attempt-1], min(a.retryAfter, backoff[len(backoff)-1]))
	return Pending, new(wait + time.Duration(float64(wait)*jitter/10))
}

// record keeps an answer, and gives up the endpoint. A sender that outstayed its turn finds the
// attempt already counted.
func (s *Service) record(ctx context.Context, d Delivery, a answer) error {
	status, wait := a.next(int(d.Attempts)+1, rand.Float64())
	gone := a.status == http.StatusGone
	var batch pgx.Batch // which is one transaction, and locks the webhook first as its deletion does
	batch.Queue(`UPDATE webhooks SET busy_until = 'epoch', disabled = disabled OR $2 WHERE id = $1`, d.Webhook, gone)
	batch.Queue(`
		UPDATE deliveries SET status = $3, attempts = attempts + 1, http_status = $4, error = $5,
			last_attempt_at = now(), next_attempt_at = now() + $6::interval
		WHERE id = $1 AND attempts = $2`, d.ID, d.Attempts, status, a.status, a.fault, wait)
	if gone {
		batch.Queue(`UPDATE deliveries SET status = 'failed', error = $2, next_attempt_at = NULL WHERE webhook_id = $1 AND status = 'pending'`,
			d.Webhook, goneFault)
	}
	return s.DB.SendBatch(ctx, &batch).Close()
}

// Test sends a test event at once, and only once. If it gets through, the webhook is enabled.
func (s *Service) Test(ctx context.Context, hook Webhook) (Delivery, error) {
	payload, err := outbox.Event{Type: outbox.Test, Data: map[string]uuid.UUID{"webhook_id": hook.ID}}.Payload()
	if err != nil {
		return Delivery{}, err
	}
	d := Delivery{ID: uuid.New(), Payload: payload, Status: Delivered}
	a := s.post(ctx, hook, d)
	if a.fault != "" {
		d.Status = Failed
	}
	return database.One[Delivery](ctx, s.DB, ErrNotFound, `
		WITH hook AS (UPDATE webhooks SET disabled = disabled AND $5 <> 'delivered' WHERE id = $2 RETURNING id)
		INSERT INTO deliveries (id, webhook_id, event, payload, status, attempts, http_status, error, last_attempt_at, next_attempt_at)
		SELECT $1, id, $3, $4, $5, 1, $6, $7, now(), NULL FROM hook
		RETURNING `+deliveryColumns, d.ID, hook.ID, outbox.Test, d.Payload, d.Status, a.status, a.fault)
}

// Deliveries returns a webhook's deliveries, newest first. A status or a Num to start before may be zero.
func (s *Service) Deliveries(ctx context.Context, hook Webhook, status Status, before int64, limit int) ([]Delivery, error) {
	return database.All[Delivery](ctx, s.DB, `
		SELECT `+deliveryColumns+` FROM deliveries WHERE webhook_id = $1 AND $2 IN ('', status) AND ($3::bigint = 0 OR num < $3)
		ORDER BY num DESC LIMIT $4`, hook.ID, status, before, limit)
}

// prune deletes the deliveries that are settled and 30 days old. It first gives up those that are being
// retried after 7 days, as an endpoint that hangs can be sent events faster than they use up their attempts.
func (s *Service) prune(ctx context.Context) error {
	_, err := s.DB.Exec(ctx, `
		UPDATE deliveries SET status = 'failed', next_attempt_at = NULL WHERE status = 'pending' AND attempts > 0 AND created_at < now() - interval '7 days';
		DELETE FROM deliveries WHERE status <> 'pending' AND created_at < now() - interval '30 days'`)
	return err
}
