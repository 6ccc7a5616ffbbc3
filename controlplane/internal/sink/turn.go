package sink

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/pgtable"
	"github.com/trawl/trawl/shared/secrets"
)

const (
	// lease is how long a feeder's death delays its sink. Less would take sinks from feeders that are only busy.
	lease = 6 * time.Second
	// The pause after a failure doubles from firstPause to longestPause.
	firstPause   = time.Second
	longestPause = 5 * time.Minute
)

// turn is one process's hold on a sink.
type turn struct {
	Website, Tenant, Holder uuid.UUID
	Variable, Table         string
	Asked                   int64
	Failures                int
}

// claim takes a sink that nobody holds and that meets a condition on $2, or returns nil.
func (s *Service) claim(ctx context.Context, condition string, arg any) (*turn, error) {
	turns, err := database.All[turn](ctx, s.DB, `
		UPDATE sinks SET holder = gen_random_uuid(), busy_until = now() + $1::interval WHERE website_id = (
			SELECT website_id FROM sinks WHERE busy_until <= now() AND `+condition+` ORDER BY busy_until LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED)
		RETURNING website_id, tenant_id, holder, variable, table_name, asked, failures`, lease, arg)
	if len(turns) == 0 {
		return nil, err
	}
	return &turns[0], err
}

// take feeds the sink, notes how that went and gives it up. failure is empty if it went well or was cut short.
func (s *Service) take(ctx context.Context, t *turn) (failure string, err error) {
	held, lose := context.WithCancel(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() { defer lose(); s.renew(held, t) })
	result, err := s.feed(held, t)
	cutShort := held.Err() != nil
	lose()
	renewing.Wait()

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lease)
	defer cancel()
	set, args := "", []any{t.Website, t.Holder, website.SinkChannel}
	switch {
	case err == nil:
		set = `, fed = $4, fed_at = now(), live_rows = $5, unfit_rows = $6, failures = 0, failing_since = NULL, error = '', next_attempt_at = 'epoch'`
		args = append(args, t.Asked, result.Rows, result.Unfit)
	case !cutShort:
		// What was asked meanwhile may be the remedy, such as a new address.
		set = `, failures = failures + 1, failing_since = coalesce(failing_since, now()), error = $4,
			next_attempt_at = CASE WHEN asked = $5 THEN now() + $6::interval ELSE now() END`
		failure = database.Text(err.Error())
		args = append(args, failure, t.Asked, min(firstPause<<min(t.Failures, 16), longestPause))
	}
	_, err = s.DB.Exec(ctx, `UPDATE sinks SET holder = NULL, busy_until = now()`+set+` WHERE website_id = $1 AND holder = $2 RETURNING pg_notify($3, '')`, args...)
	return failure, err
}

// renew returns when ctx ends, or the sink is no longer this turn's.
func (s *Service) renew(ctx context.Context, t *turn) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(lease / 3):
		}
		tag, err := s.DB.Exec(ctx, `UPDATE sinks SET busy_until = now() + $3::interval WHERE website_id = $1 AND holder = $2`, t.Website, t.Holder, lease)
		if err == nil && tag.RowsAffected() == 0 {
			return
		}
	}
}

// feed fails with words that are fit for the tenant.
func (s *Service) feed(ctx context.Context, t *turn) (result pgtable.Result, err error) {
	values, err := s.Secrets.Values(ctx, t.Tenant, []string{t.Variable})
	if err != nil {
		return result, s.ownFailure(ctx, t, err)
	} else if values[t.Variable] == "" {
		return result, fmt.Errorf("ENV.%s is not set; set it in the console's Settings, or with `trawl env set %[1]s`", t.Variable)
	}
	address, err := pgtable.GuardedAddress(values[t.Variable], s.Dialer)
	if err != nil {
		return result, fmt.Errorf("ENV.%s: %w", t.Variable, err)
	}
	table, err := pgtable.New(address, t.Table)
	if err != nil {
		return result, err
	}
	empty, err := table.IsEmpty(ctx)
	if err != nil {
		return result, err
	}
	return table.Write(ctx, func(ctx context.Context, w io.Writer) error {
		return s.ownFailure(ctx, t, s.export(ctx, t.Tenant, t.Website, empty, w))
	})
}

// ownFailure keeps for the operator's log an error that may describe Trawl's own database.
func (s *Service) ownFailure(ctx context.Context, t *turn, err error) error {
	if _, isFault := errors.AsType[fault.List](err); err == nil || isFault || errors.Is(err, secrets.ErrNoKey) || errors.Is(err, secrets.ErrWrongKey) {
		return err
	} else if ctx.Err() == nil {
		s.Log.Warn("could not read a sink's rows or address", "website", t.Website, "error", err)
	}
	return errors.New("the rows could not be read from Trawl's own database")
}
