package heal

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/outbox"
)

var (
	// ErrNotFound says that there is no such repair, or that it has lapsed or is another tenant's.
	ErrNotFound = errors.New("no such repair")
	// ErrEdited says that a repair was made for an earlier version of its website.
	ErrEdited = errors.New("the website was edited after the repair was worked out; heal it again")
)

// Repair is a row of repairs, which describes each column.
type Repair struct {
	ID, Tenant, Website uuid.UUID
	Version             int32
	GoodJob             uuid.UUID
	BrokenJob           *uuid.UUID
	Archived            bool
	Summary             string
	Proposal            Proposal
	CreatedAt           time.Time
	AppliedAt           *time.Time
	RecoveryJob         *uuid.UUID
}

const repairColumns = `id, tenant_id, website_id, version, good_job, broken_job, archived, summary, proposal::json, created_at, applied_at, recovery_job`

// Proposal is a new config, with the case for it. It is stored as JSON. Its values come from records and
// samples, which hold no secret.
type Proposal struct {
	Config  string   `json:"config"`
	Changes []Change `json:"changes"`
	// Before and After are lists of a few rows.
	Before     json.RawMessage `json:"before"`
	After      json.RawMessage `json:"after"`
	Remembered int             `json:"remembered"`
	Reproduced int             `json:"reproduced"`
	Dropped    []string        `json:"dropped"`
	Warnings   []string        `json:"warnings"`
}

// Change is one value of a config, before and after, each as JSON or empty.
type Change struct {
	Path   string `json:"path"`
	Before string `json:"before"`
	After  string `json:"after"`
}

func (r *Repair) data() *outbox.Repair {
	return &outbox.Repair{ID: r.ID, WebsiteID: r.Website, GoodJobID: r.GoodJob, BrokenJobID: r.BrokenJob, RecoveryJobID: r.RecoveryJob, Summary: r.Summary}
}

func (r *Repair) raise(ctx context.Context, tx pgx.Tx, event outbox.Type) error {
	return outbox.Raise(ctx, tx, outbox.Event{Type: event, Tenant: r.Tenant, Website: &r.Website, Data: r.data()})
}

func (r *Repair) finding() Finding {
	if r.AppliedAt != nil {
		return Finding{State: Applied, Message: "A repair has been applied. " + r.Summary, Repair: r}
	}
	return Finding{State: Proposed, Message: "A repair is ready. " + r.Summary, Repair: r}
}

// findRepair returns nil if there is none.
func findRepair(ctx context.Context, q database.Querier, where string, args ...any) (*Repair, error) {
	repairs, err := database.All[Repair](ctx, q, `SELECT `+repairColumns+` FROM repairs WHERE `+where, args...)
	if len(repairs) == 0 {
		return nil, err
	}
	return &repairs[0], err
}

// Standing returns the repair that could be applied to a website, or nil.
func (s *Service) Standing(ctx context.Context, site website.Website) (*Repair, error) {
	return findRepair(ctx, s.DB, `website_id = $1 AND version = $2 AND applied_at IS NULL`, site.ID, site.Version)
}

// propose makes r its website's standing repair. If the same one stands already, r takes its id.
func (s *Service) propose(ctx context.Context, r *Repair) error {
	proposal, err := json.Marshal(r.Proposal)
	if err != nil {
		return err
	}
	return pgx.BeginFunc(ctx, s.DB, func(tx pgx.Tx) error {
		if err := lockWebsite(ctx, tx, r); err != nil {
			return err
		}
		old, err := findRepair(ctx, tx, `website_id = $1`, r.Website)
		switch {
		case err != nil:
			return err
		case old != nil && old.AppliedAt != nil && old.RecoveryJob == nil:
			return ErrEdited
		case old != nil && old.Version == r.Version && old.Proposal.Config == r.Proposal.Config:
			r.ID = old.ID
		default:
			r.ID = uuid.New()
			if err := r.raise(ctx, tx, outbox.RepairProposed); err != nil {
				return err
			}
		}
		if _, err := tx.Exec(ctx, `DELETE FROM repairs WHERE website_id = $1`, r.Website); err != nil {
			return err
		}
		return tx.QueryRow(ctx, `
			INSERT INTO repairs (id, tenant_id, website_id, version, good_job, broken_job, archived, summary, proposal)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING created_at`,
			r.ID, r.Tenant, r.Website, r.Version, r.GoodJob, r.BrokenJob, r.Archived, database.Text(r.Summary), string(proposal)).Scan(&r.CreatedAt)
	})
}

// lockWebsite holds a website at the version that r changes, until tx ends. If only comments or layout
// have changed since, r moves on to that version.
func lockWebsite(ctx context.Context, tx pgx.Tx, r *Repair) error {
	site, err := database.One[struct{ Version int32 }](ctx, tx, website.ErrNotFound,
		`SELECT version FROM websites WHERE id = $1 AND status <> 'deleted' FOR NO KEY UPDATE`, r.Website)
	if err != nil || site.Version == r.Version {
		return err
	}
	var meanings int
	if err := tx.QueryRow(ctx, `SELECT count(DISTINCT (name, base_url, config::text)) FROM website_versions WHERE website_id = $1 AND version >= $2`,
		r.Website, r.Version).Scan(&meanings); err != nil {
		return err
	} else if meanings != 1 {
		return ErrEdited
	}
	r.Version = site.Version
	return nil
}

// keep makes a finding's repair the standing one. If it has none, the one that stood no longer fits the site.
func (s *Service) keep(ctx context.Context, site website.Website, found Finding) error {
	if found.Repair != nil {
		return s.propose(ctx, found.Repair)
	}
	_, err := s.DB.Exec(ctx, `DELETE FROM repairs WHERE website_id = $1 AND version <= $2 AND applied_at IS NULL`, site.ID, site.Version)
	return err
}
