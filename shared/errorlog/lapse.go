package errorlog

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// Lapse is a run that gave nothing though no URL failed: it did not start, or it found nothing.
type Lapse struct {
	Tenant uuid.UUID
	// Website and Job are nil if there is none.
	Website, Job *uuid.UUID
	Rule         Rule
	// Message must be fit to store.
	Message string
}

// Log enters the lapse in the error log, with its rule as its type, if and when tx commits.
func (l Lapse) Log(ctx context.Context, tx pgx.Tx) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO errors (tenant_id, job_id, website_id, type, message, url, tier, headers, stack, http_status, attempt, final)
		VALUES ($1, $2, $3, $4, $5, '', '', '{}', '', 0, 1, true) RETURNING pg_notify($6, '')`,
		l.Tenant, orZero(l.Job), l.Website, l.Rule, l.Message, Channel)
	if err != nil {
		return fmt.Errorf("write the error log: %w", err)
	}
	return nil
}

// Alert raises the lapse as an alert, if and when tx commits.
func (l Lapse) Alert(ctx context.Context, tx pgx.Tx) error {
	return alert{l.Website, l.Job, l.Rule, l.Message}.raise(ctx, tx, l.Tenant)
}

// orZero is for the log's columns that are never null, where the zero id stands for none.
func orZero(id *uuid.UUID) uuid.UUID {
	if id == nil {
		return uuid.Nil
	}
	return *id
}
