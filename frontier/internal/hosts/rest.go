package hosts

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/config"
)

// Rest is a time for which a host is left alone, after Retry-After or by its breaker.
type Rest struct {
	Until time.Time
	Cause string
	// ForCredential is set if it binds only the tenant's jobs that have the same credentials.
	ForCredential bool
	// Recalled is set if it was read from the ledger, which is not to store it again: it may have been lifted.
	Recalled bool
}

// CredentialOf returns a digest that is equal for two jobs of a tenant which a site takes for the
// same client. It is never shown.
func CredentialOf(job *config.Job) string {
	global := job.Global
	parts := []any{global.Authentication, global.Headers, global.Cookies, global.Proxy}
	for _, step := range job.Steps {
		if own := step.Config; own.Authentication != nil || len(own.Headers) > 0 {
			parts = append(parts, own.Authentication, own.Headers)
		}
	}
	text, _ := json.Marshal(parts) // they were read from JSON
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:12])
}

// RestList reads the rests that bind jobs.
type RestList struct{ DB *pgxpool.Pool }

// RestOf returns the rest that keeps a job from a host. If there is none, it ends now.
func (l RestList) RestOf(ctx context.Context, job int32, host string) (rest Rest, err error) {
	var wait time.Duration
	err = l.DB.QueryRow(ctx, `SELECT coalesce(max(not_before) - clock_timestamp(), '0'), coalesce(max(cause), '') FROM rest_of($1, $2)`,
		job, host).Scan(&wait, &rest.Cause)
	rest.Until = time.Now().Add(wait)
	return rest, err
}

// SaveRest keeps a rest that one of the job's requests has earned, in place of the host's ended ones.
func (c Commit) SaveRest(host string, rest Rest) {
	until := c.Now.Add(time.Until(rest.Until)) // by the database's clock
	if rest.ForCredential {
		c.Statements.Queue(`
			DELETE FROM credential_rests WHERE ctid = ANY(ARRAY(
				SELECT ctid FROM credential_rests WHERE host = $1 AND not_before < $2 FOR UPDATE SKIP LOCKED))`, host, c.Now)
		c.Statements.Queue(`
			INSERT INTO credential_rests (host, not_before, cause, tenant_id, credential) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (host, tenant_id, credential) DO UPDATE SET not_before = $2, cause = $3 WHERE credential_rests.not_before < $2`,
			host, until, rest.Cause, c.Tenant, c.Credential)
		return
	}
	c.Statements.Queue(`
		INSERT INTO hosts (host, not_before, cause, tenant_id) VALUES ($1, $2, $3, $4)
		ON CONFLICT (host) DO UPDATE SET not_before = $2, cause = $3, tenant_id = $4 WHERE hosts.not_before < $2`,
		host, until, rest.Cause, c.Tenant)
}

// ListedRest is a rest as a tenant sees it.
type ListedRest struct {
	Host  string
	Until time.Time
	Cause string
	// Credential is nil for a rest that binds every job.
	Credential *string
	// Earned is set if one of the tenant's own requests brought it on.
	Earned bool
}

// RestFilter selects rests. Without Host or AllHosts, it selects only those that the tenant earned
// or has a job waiting for, since the others tell what other tenants crawl.
type RestFilter struct {
	Tenant   uuid.UUID
	Host     string
	AllHosts bool
}

// maxRests bounds a list of rests.
const maxRests = 1000

// Rests returns rests that bind a tenant's jobs, the longest first.
func (l RestList) Rests(ctx context.Context, f RestFilter) ([]ListedRest, error) {
	return pg.Collect(ctx, l.DB, pgx.RowToStructByPos[ListedRest], `
		SELECT * FROM (
			SELECT host, not_before, cause, credential, true FROM credential_rests WHERE tenant_id = $1
			UNION ALL
			SELECT host, not_before, cause, NULL, coalesce(tenant_id = $1, false) FROM hosts h WHERE $3 OR $2 <> '' OR tenant_id = $1
				OR EXISTS (SELECT FROM lanes JOIN jobs ON num = job WHERE lanes.host = h.host AND jobs.tenant_id = $1)
		) rests WHERE not_before > now() AND $2 IN ('', host) ORDER BY not_before DESC, host LIMIT $4`, f.Tenant, f.Host, f.AllHosts, maxRests)
}

// DeleteRest forgets one of the rests that Rests gave a tenant.
func DeleteRest(ctx context.Context, db *pgxpool.Pool, tenant uuid.UUID, rest ListedRest) (err error) {
	if rest.Credential == nil {
		_, err = db.Exec(ctx, `DELETE FROM hosts WHERE host = $1`, rest.Host)
	} else {
		_, err = db.Exec(ctx, `DELETE FROM credential_rests WHERE host = $1 AND tenant_id = $2 AND credential = $3`, rest.Host, tenant, rest.Credential)
	}
	return err
}

// Tidy deletes what only a job that has ended needed, and the rests that are over.
func Tidy(batch *pgx.Batch, job int32, now time.Time) {
	batch.Queue(`DELETE FROM robots WHERE job = $1`, job)
	batch.Queue(`DELETE FROM hosts WHERE ctid = ANY(ARRAY(SELECT ctid FROM hosts WHERE not_before < $1 FOR UPDATE SKIP LOCKED))`, now)
}
