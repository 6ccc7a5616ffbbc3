// Package spend records the cost of paid calls, and holds them to their budgets.
//
// A call is reserved before it is made, at the most that it can cost, under a lock that all of its
// tenant's calls take. So no number of workers can pass a limit, and a call whose worker dies counts.
package spend

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Service names who is paid. It is stored, and public.
type Service string

// The services.
const (
	SerpAPI     Service = "serpapi"
	ScrapingBee Service = "scrapingbee"
	Extraction  Service = "extraction_service"
	OpenAI      Service = "openai"
)

// settleWithin bounds a correction, which goes ahead even if its caller has been cancelled.
const settleWithin = 5 * time.Second

// Store reads and writes costs and budgets.
type Store struct{ db *pgxpool.Pool }

// New returns the store in db.
func New(db *pgxpool.Pool) *Store { return &Store{db} }

// Reservation is the cost that is set aside for a call that is yet to be answered.
type Reservation struct {
	num    int64
	amount Amount
	day    time.Time
	account
}

// account is whom a job's calls are put down to.
type account struct {
	tenant, payer uuid.UUID
	website       *uuid.UUID
}

// Reserve enters a call of the job's at the most that it can cost. It returns a *LimitError if a
// budget has less left than that.
func (s *Store) Reserve(ctx context.Context, job uuid.UUID, service Service, most Amount) (Reservation, error) {
	r := Reservation{amount: most}
	var limit *LimitError
	err := pgx.BeginFunc(ctx, s.db, func(tx pgx.Tx) error {
		err := tx.QueryRow(ctx, `
			INSERT INTO daily_costs (tenant_id, day, amount) SELECT tenant_id, `+today+`, 0 FROM jobs WHERE id = $1
			ON CONFLICT (tenant_id, day) DO UPDATE SET amount = daily_costs.amount RETURNING day`, job).Scan(&r.day)
		if err != nil {
			return err
		}
		budget, err := Read(ctx, tx, job)
		if err != nil {
			return err
		}
		r.account = budget.account
		if limit = budget.refuse(most); limit != nil {
			_, err = tx.Exec(ctx, `INSERT INTO budgets (payer, wanted) VALUES ($1, $2) ON CONFLICT (payer) DO UPDATE SET wanted = $2`, r.payer, most)
			return err
		}
		var batch pgx.Batch
		r.add(&batch, most)
		batch.Queue(`INSERT INTO costs (tenant_id, job_id, payer, website_id, service, amount) VALUES ($1, $2, $3, $4, $5, $6) RETURNING num`,
			r.tenant, job, r.payer, r.website, service, most).QueryRow(func(row pgx.Row) error { return row.Scan(&r.num) })
		return tx.SendBatch(ctx, &batch).Close()
	})
	if err != nil {
		return Reservation{}, fmt.Errorf("reserve a call to %s: %w", service, err)
	} else if limit != nil {
		return Reservation{}, limit
	}
	return r, nil
}

// Settle corrects a reservation to what the call cost. Call it, or Refund, at most once.
func (s *Store) Settle(ctx context.Context, r Reservation, cost Amount) error {
	return s.correct(ctx, r, cost, `UPDATE costs SET amount = $2, settled = true WHERE num = $1`, r.num, cost)
}

// Refund removes a reservation whose call was never made, or was not charged for.
func (s *Store) Refund(ctx context.Context, r Reservation) error {
	return s.correct(ctx, r, 0, `DELETE FROM costs WHERE num = $1`, r.num)
}

func (s *Store) correct(ctx context.Context, r Reservation, cost Amount, sql string, args ...any) error {
	if r.num == 0 {
		return errors.New("settle a call: it was not reserved")
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleWithin)
	defer cancel()
	var batch pgx.Batch // which is one transaction
	if cost != r.amount {
		r.add(&batch, cost-r.amount)
	}
	batch.Queue(sql, args...)
	if err := s.db.SendBatch(ctx, &batch).Close(); err != nil {
		return fmt.Errorf("settle a call: %w", err)
	}
	return nil
}

// add moves the two sums that budgets are held against.
func (r *Reservation) add(batch *pgx.Batch, amount Amount) {
	batch.Queue(`UPDATE daily_costs SET amount = amount + $3 WHERE tenant_id = $1 AND day = $2`, r.tenant, r.day, amount)
	batch.Queue(`INSERT INTO budgets (payer, spent) VALUES ($1, $2) ON CONFLICT (payer) DO UPDATE SET spent = budgets.spent + $2`, r.payer, amount)
}
