package heal

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/trawl/trawl/controlplane/internal/background"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/outbox"
)

const (
	// checksAtOnce keeps one slow site from holding up the others' repairs.
	checksAtOnce = 4
	// adoptAfter is how long a recovery is left to the process that applied its repair.
	adoptAfter = 10 * time.Second
)

// Run carries out the checks of broken runs, and starts the recoveries that a crash kept from starting,
// until ctx ends. Any number of processes may run it.
func (s *Service) Run(ctx context.Context) {
	var duties sync.WaitGroup
	defer duties.Wait()
	recoveries := database.NewBell()
	duties.Go(func() { background.Repeat(ctx, s.Log, "start a repair's recovery", recoveries, s.adoptRecoveries) })
	bells := []database.Bell{recoveries}
	for range checksAtOnce {
		checks := database.NewBell()
		bells = append(bells, checks)
		duties.Go(func() { background.Repeat(ctx, s.Log, "look for a repair", checks, s.checkDue) })
	}
	database.Listen(ctx, s.DB, outbox.RepairChannel, bells...)
}

// owed is work that some control plane must do, after Wait.
type owed struct {
	Tenant, ID uuid.UUID
	Wait       time.Duration
}

// doDue does the work that is due, and returns how long the next must wait, or 0 if there is none.
func doDue(work []owed, do func(owed) error) (sleep time.Duration, err error) {
	for _, w := range work {
		if w.Wait <= 0 {
			err = errors.Join(err, do(w))
		}
		// What was due is looked at again, since another process may have taken it and then die.
		if wait := max(w.Wait, time.Second); sleep == 0 || wait < sleep {
			sleep = wait
		}
	}
	return sleep, err
}

func (s *Service) checkDue(ctx context.Context) (time.Duration, error) {
	work, err := database.All[owed](ctx, s.DB, `
		SELECT tenant_id, id, greatest(busy_until, now()) - now() FROM repair_checks JOIN jobs ON num = job ORDER BY job`)
	if err != nil {
		return 0, err
	}
	return doDue(work, func(w owed) error {
		job, err := s.Frontier.Job(ctx, w.Tenant, w.ID)
		if err != nil {
			return err
		}
		return s.check(ctx, job)
	})
}

func (s *Service) adoptRecoveries(ctx context.Context) (time.Duration, error) {
	work, err := database.All[owed](ctx, s.DB, `
		SELECT tenant_id, id, greatest(applied_at + $1::interval, now()) - now() FROM repairs WHERE applied_at IS NOT NULL AND recovery_job IS NULL`, adoptAfter)
	if err != nil {
		return 0, err
	}
	return doDue(work, func(w owed) error {
		_, _, err := s.Apply(ctx, w.Tenant, w.ID)
		if isRefusal(err) {
			s.Log.Warn("a repair was applied, and its recovery cannot start", "repair", w.ID, "error", err)
			_, err = s.DB.Exec(ctx, `DELETE FROM repairs WHERE id = $1`, w.ID)
		}
		return err
	})
}

// isRefusal reports whether err says that a config cannot run, which no further attempt will change.
func isRefusal(err error) bool {
	_, refused := errors.AsType[fault.List](err)
	return refused
}
