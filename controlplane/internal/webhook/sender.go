package webhook

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/database"
)

const (
	// maxPosts is how many endpoints a process waits on at once. Each costs a socket and no more.
	maxPosts = 512
	// turn is how long a sender has an endpoint, and so how long its death delays that endpoint.
	turn = 2 * timeout
	// shortestSleep lets another process finish claiming what is due.
	shortestSleep = 50 * time.Millisecond
)

// sender gives each endpoint that has something due a goroutine of its own.
type sender struct {
	*Service
	wake    database.Bell
	posts   sync.WaitGroup
	posting atomic.Int32
}

// round starts what is due. It returns how long to sleep, or 0 to wait until it is woken.
func (s *sender) round(ctx context.Context) (time.Duration, error) {
	room := int(maxPosts - s.posting.Load())
	hooks, err := database.All[Webhook](ctx, s.DB, `
		UPDATE webhooks SET busy_until = now() + $2::interval WHERE id = ANY(ARRAY(
			SELECT id FROM webhooks w WHERE busy_until <= now()
				AND EXISTS (SELECT FROM deliveries WHERE webhook_id = w.id AND status = 'pending' AND next_attempt_at <= now())
			LIMIT $1 FOR NO KEY UPDATE SKIP LOCKED))
		RETURNING `+webhookColumns, room, turn)
	for _, hook := range hooks {
		s.posting.Add(1)
		s.posts.Go(func() {
			defer s.wake.Ring()
			defer s.posting.Add(-1)
			if err := s.deliver(ctx, hook); err != nil && ctx.Err() == nil {
				s.Log.Warn("could not keep track of a webhook's delivery; it will be sent again", "webhook", hook.ID, "error", err)
			}
		})
	}
	if err != nil || len(hooks) == room {
		return 0, err
	}
	var sleep *time.Duration
	err = s.DB.QueryRow(ctx, `
		SELECT min(greatest(next_attempt_at, busy_until)) - now() FROM webhooks w, LATERAL (
			SELECT next_attempt_at FROM deliveries WHERE webhook_id = w.id AND status = 'pending' ORDER BY 1 LIMIT 1) first`).Scan(&sleep)
	if err != nil || sleep == nil {
		return 0, err
	}
	return max(*sleep, shortestSleep), nil
}

// deliver makes one attempt at the delivery that has been due longest, and gives up the endpoint.
func (s *sender) deliver(ctx context.Context, hook Webhook) error {
	d, err := database.One[Delivery](ctx, s.DB, pgx.ErrNoRows, `
		SELECT `+deliveryColumns+` FROM deliveries WHERE webhook_id = $1 AND status = 'pending' AND next_attempt_at <= now()
		ORDER BY next_attempt_at, num LIMIT 1`, hook.ID)
	var a answer
	if err == nil {
		a = s.post(ctx, hook, d)
	}
	// An attempt that this process's stopping cut short is not held against the endpoint.
	attempted := err == nil && (a.status != 0 || ctx.Err() == nil)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	if attempted {
		return s.record(ctx, d, a)
	}
	if errors.Is(err, pgx.ErrNoRows) {
		err = nil
	}
	_, released := s.DB.Exec(ctx, `UPDATE webhooks SET busy_until = 'epoch' WHERE id = $1`, hook.ID)
	return errors.Join(err, released)
}
