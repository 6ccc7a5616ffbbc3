// Package webhook keeps tenants' endpoints, and sends them what is in the outbox. A delivery is
// signed as Standard Webhooks has it, made at least once, and passes the address guard. Any number
// of processes may send, and an endpoint gets one request at a time from all of them.
package webhook

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/controlplane/internal/store"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/netguard"
	"github.com/trawl/trawl/shared/outbox"
	"github.com/trawl/trawl/shared/secrets"
	"github.com/trawl/trawl/shared/weburl"
)

// maxPerTenant keeps one tenant's slow endpoints from taking all of a process's senders.
const maxPerTenant = 100

// ErrNotFound says that there is no such webhook, or that it is another tenant's.
var ErrNotFound = errors.New("no such webhook")

// Config is what a Service needs.
type Config struct {
	DB       *pgxpool.Pool
	Frontier *frontier.Jobs
	Records  *store.Store
	Secrets  *secrets.Store
	Policy   netguard.Policy
	Log      *slog.Logger
}

// Service keeps webhooks, and while Run runs it delivers their events.
type Service struct {
	Config
	dialer *netguard.Dialer
	client *http.Client
}

// New returns a service that is not yet delivering.
func New(config Config) *Service {
	dialer := netguard.NewDialer(config.Policy, nil)
	return &Service{Config: config, dialer: dialer, client: newClient(dialer)}
}

// Webhook is a row of the webhooks table, which describes each column.
type Webhook struct {
	ID        uuid.UUID
	Tenant    uuid.UUID
	URL       string
	Events    []string
	Website   *uuid.UUID
	Sealed    []byte
	Disabled  bool
	CreatedAt time.Time
}

// Origin returns the scheme, host and port of the webhook's URL.
func (w Webhook) Origin() string {
	u, _ := weburl.Parse(w.URL) // it was checked when it was stored
	return u.Origin()
}

const webhookColumns = `id, tenant_id, url, events, website_id, sealed, disabled, created_at`

// Spec is what a tenant asks for.
type Spec struct {
	Tenant  uuid.UUID
	URL     string
	Events  []string
	Website *uuid.UUID
	// ForAnotherServer says that this process will not deliver, so its guard is no guide to what can be reached.
	ForAnotherServer bool
}

// Create stores a webhook, and returns it with its secret. A bad spec is a fault.List.
func (s *Service) Create(ctx context.Context, spec Spec) (hook Webhook, secret string, err error) {
	target, err := s.check(ctx, spec)
	if err != nil {
		return Webhook{}, "", err
	}
	id, key := uuid.New(), newKey()
	sealed, err := s.Secrets.Seal(spec.Tenant, secretName(id), string(key))
	if err != nil {
		return Webhook{}, "", err
	}
	hook, err = database.One[Webhook](ctx, s.DB, ErrNotFound, `
		INSERT INTO webhooks (id, tenant_id, url, events, website_id, sealed)
		SELECT $1, $2, $3, coalesce($4::text[], '{}'), $5, $6 WHERE (SELECT count(*) FROM webhooks WHERE tenant_id = $2) < $7
		RETURNING `+webhookColumns,
		id, spec.Tenant, target.String(), slices.Compact(slices.Sorted(slices.Values(spec.Events))), spec.Website, sealed, maxPerTenant)
	if errors.Is(err, ErrNotFound) {
		err = fault.At("", "a tenant may have %d webhooks; delete one first", maxPerTenant)
	}
	return hook, key.secret(), err
}

func (s *Service) check(ctx context.Context, spec Spec) (weburl.URL, error) {
	var faults fault.List
	target, err := weburl.ParseTyped(spec.URL)
	if err == nil && !spec.ForAnotherServer {
		err = s.dialer.Check(ctx, target.Hostname())
	}
	if err != nil {
		faults.Add("url", "%v", err)
	}
	var known []string
	for _, t := range outbox.Types {
		known = append(known, string(t))
	}
	for i, event := range spec.Events {
		faults.OneOf(fault.Index("events", i), event, known...)
	}
	return target, faults.Err()
}

// Get returns one of a tenant's webhooks.
func (s *Service) Get(ctx context.Context, tenant, id uuid.UUID) (Webhook, error) {
	return database.One[Webhook](ctx, s.DB, ErrNotFound, `SELECT `+webhookColumns+` FROM webhooks WHERE id = $1 AND tenant_id = $2`, id, tenant)
}

// List returns a tenant's webhooks, oldest first.
func (s *Service) List(ctx context.Context, tenant uuid.UUID) ([]Webhook, error) {
	return database.All[Webhook](ctx, s.DB, `SELECT `+webhookColumns+` FROM webhooks WHERE tenant_id = $1 ORDER BY num`, tenant)
}

// Delete removes a webhook with its deliveries.
func (s *Service) Delete(ctx context.Context, hook Webhook) error {
	_, err := s.DB.Exec(ctx, `DELETE FROM webhooks WHERE id = $1`, hook.ID)
	return err
}

func secretName(webhook uuid.UUID) string { return fmt.Sprint("webhook ", webhook) }
