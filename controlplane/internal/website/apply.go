package website

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/fault"
)

// ErrStalePlan says that a website has changed since a plan was shown.
var ErrStalePlan = errors.New("a website was changed on the server after the difference was shown, so nothing was applied; apply again")

// ClearingError refuses to restore a website while the Clearer could still cancel its new jobs.
type ClearingError struct {
	ID   uuid.UUID
	Name string
}

func (e *ClearingError) Error() string {
	return fmt.Sprintf("the jobs of the pruned website %q are still being cancelled, so nothing was applied; apply again in a moment", e.Name)
}

// Application asks for a tenant's websites to be made equal to some files.
type Application struct {
	Tenant        uuid.UUID
	Files         []File
	Prune, DryRun bool
	// Token, if set, is that of the only plan that may be carried out.
	Token string
}

// Apply makes all of the changes or none. What is wrong with the files is a fault.List. The websites
// that it prunes are due for the Clearer.
func (s *Store) Apply(ctx context.Context, a Application) (changes Plan, err error) {
	if len(a.Files) == 0 {
		return nil, fault.At("files", "give at least one config")
	}
	err = pgx.BeginFunc(ctx, s.db, func(tx pgx.Tx) error {
		sites, err := lockAll(ctx, tx, a.Tenant)
		if err != nil {
			return err
		}
		var faults fault.List
		if changes, faults = plan(a.Tenant, a.Files, sites, a.Prune); len(faults) > 0 {
			return faults
		}
		if err := checkAllowed(ctx, changes); err != nil || a.DryRun {
			return err
		}
		if a.Token != "" && a.Token != changes.Token() {
			return ErrStalePlan
		}
		for i := range changes {
			if err := s.carryOut(ctx, tx, &changes[i]); err != nil {
				return err
			}
		}
		return nil
	})
	return changes, err
}

// lockAll returns, for each name, the website that has it or last had it.
func lockAll(ctx context.Context, tx pgx.Tx, tenant uuid.UUID) ([]stored, error) {
	if _, err := tx.Exec(ctx, `SELECT FROM websites WHERE tenant_id = $1 ORDER BY id FOR NO KEY UPDATE`, tenant); err != nil {
		return nil, err
	}
	return database.All[stored](ctx, tx, `
		SELECT DISTINCT ON (name) `+columns+`,
			(SELECT v.version FROM website_versions v WHERE v.website_id = w.id AND v.version = w.applied_version
				AND (v.base_url, v.config::text, v.config_text) <> (w.base_url, w.config::text, w.config_text)),
			CASE WHEN NOT delete_data THEN pruned_from END,
			(SELECT json_build_object('ConfigText', v.config_text, 'Config', v.config::text)
				FROM website_versions v WHERE v.website_id = w.id AND v.version = w.applied_version AND v.version < w.repaired_version)
		FROM websites w WHERE tenant_id = $1 ORDER BY name, status = 'deleted', updated_at DESC`, tenant)
}

// checkAllowed finds in a dry run what the caller's key would be refused.
func checkAllowed(ctx context.Context, changes Plan) error {
	for _, c := range changes {
		if c.Action == None || c.Action == Prune {
			continue
		}
		if err := auth.CheckRobots(ctx, c.After.workflow().Global); err != nil {
			return fmt.Errorf("%s: %w", c.Path, err)
		}
	}
	return nil
}

func (s *Store) carryOut(ctx context.Context, tx pgx.Tx, c *Change) (err error) {
	id := c.Before.ID
	switch c.Action {
	case Prune:
		if err := s.deleteIn(ctx, tx, c.Before.Tenant, id, false); err != nil {
			return err
		}
		_, err = tx.Exec(ctx, `UPDATE websites SET pruned_from = $2 WHERE id = $1`, id, c.Before.Status)
		return err
	case Restore:
		tag, err := tx.Exec(ctx, `UPDATE websites SET pruned_from = NULL WHERE id = $1 AND NOT clearing`, id)
		if err != nil {
			return err
		} else if tag.RowsAffected() == 0 {
			return &ClearingError{ID: id, Name: c.Before.Name}
		}
	}
	if c.Action != None {
		if c.After, err = s.save(ctx, tx, c.Before, c.edit); err != nil {
			return err
		}
	}
	if c.KeepsRepair { // the file is still that of the version last applied
		return nil
	}
	_, err = tx.Exec(ctx, `UPDATE websites SET applied_version = version WHERE id = $1 AND applied_version IS DISTINCT FROM version`, id)
	return err
}
