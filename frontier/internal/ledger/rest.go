package ledger

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/config"
)

// credentialOf returns a digest that is equal for two jobs of a tenant which a site takes for the
// same client. It is never shown.
func credentialOf(job *config.Job) string {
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

// RestOf returns the rest that keeps a job from a host. If there is none, it ends now.
func (l *Ledger) RestOf(ctx context.Context, job int32, host string) (rest Rest, err error) {
	var wait time.Duration
	err = l.db.QueryRow(ctx, `SELECT coalesce(max(not_before) - clock_timestamp(), '0'), coalesce(max(cause), '') FROM rest_of($1, $2)`,
		job, host).Scan(&wait, &rest.Cause)
	rest.Until = time.Now().Add(wait)
	return rest, err
}

// stageRest keeps a rest that one of the job's requests has earned, in place of the host's ended ones.
func (c *change) stageRest(host string, rest Rest) {
	if rest.ForCredential {
		c.statements.Queue(`
			DELETE FROM credential_rests WHERE ctid = ANY(ARRAY(
				SELECT ctid FROM credential_rests WHERE host = $1 AND not_before < $2 FOR UPDATE SKIP LOCKED))`, host, c.now())
		c.statements.Queue(`
			INSERT INTO credential_rests (host, not_before, cause, tenant_id, credential) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (host, tenant_id, credential) DO UPDATE SET not_before = $2, cause = $3 WHERE credential_rests.not_before < $2`,
			host, c.at(rest.Until), rest.Cause, c.job.TenantID, c.plan.Credential)
		return
	}
	c.statements.Queue(`
		INSERT INTO hosts (host, not_before, cause, tenant_id) VALUES ($1, $2, $3, $4)
		ON CONFLICT (host) DO UPDATE SET not_before = $2, cause = $3, tenant_id = $4 WHERE hosts.not_before < $2`,
		host, c.at(rest.Until), rest.Cause, c.job.TenantID)
}

// HostRest is a rest as a tenant sees it.
type HostRest struct {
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
func (l *Ledger) Rests(ctx context.Context, f RestFilter) ([]HostRest, error) {
	return collect(ctx, l.db, pgx.RowToStructByPos[HostRest], `
		SELECT * FROM (
			SELECT host, not_before, cause, credential, true FROM credential_rests WHERE tenant_id = $1
			UNION ALL
			SELECT host, not_before, cause, NULL, coalesce(tenant_id = $1, false) FROM hosts h WHERE $3 OR $2 <> '' OR tenant_id = $1
				OR EXISTS (SELECT FROM lanes JOIN jobs ON num = job WHERE lanes.host = h.host AND jobs.tenant_id = $1)
		) rests WHERE not_before > now() AND $2 IN ('', host) ORDER BY not_before DESC, host LIMIT $4`, f.Tenant, f.Host, f.AllHosts, maxRests)
}

// DropRest forgets one of the rests that Rests gave a tenant, and lets the jobs that wait for it go on.
func (l *Ledger) DropRest(ctx context.Context, tenant uuid.UUID, rest HostRest) (err error) {
	if rest.Credential == nil {
		_, err = l.db.Exec(ctx, `DELETE FROM hosts WHERE host = $1`, rest.Host)
	} else {
		_, err = l.db.Exec(ctx, `DELETE FROM credential_rests WHERE host = $1 AND tenant_id = $2 AND credential = $3`, rest.Host, tenant, rest.Credential)
	}
	if err != nil {
		return err
	}
	jobs, err := collect(ctx, l.db, pgx.RowTo[int32], `
		SELECT DISTINCT job FROM lanes JOIN jobs ON num = job
		WHERE host = $1 AND ($3::text IS NULL OR tenant_id = $2 AND credential = $3)`, rest.Host, tenant, rest.Credential)
	if err != nil {
		return err
	}
	for _, job := range jobs {
		if _, err := l.update(ctx, job, func(c *change) error { c.wakeHost(rest); return nil }); err != nil {
			return err
		}
	}
	return nil
}

// wakeHost makes due what the job had put off until a rest's end. The retry of the URL that earned
// the rest may be due a moment after that.
func (c *change) wakeHost(rest HostRest) {
	if c.job.Status.Final() {
		return
	}
	c.statements.Queue(`UPDATE lanes SET ready_at = least(ready_at, $3) WHERE host = $2 AND job = $1`, c.job.Num, rest.Host, c.now())
	c.statements.Queue(`
		UPDATE delays SET due_at = $3 WHERE job = $1 AND due_at > $3 AND due_at < $4 AND (SELECT host FROM tasks WHERE id = task) = $2`,
		c.job.Num, rest.Host, c.now(), rest.Until.Add(time.Minute))
	c.job.dropWait(aRest)
	c.log(levelInfo, "The rest of %s was lifted", rest.Host)
}
