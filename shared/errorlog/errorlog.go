// Package errorlog writes the error log: each failed attempt, each run that gave nothing, and the alerts that they raise.
package errorlog

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/outcome"
)

// Channel is notified when there is a new final failure or alert.
const Channel = "trawl_errors"

const maxHeader, maxStack = 200, 16 << 10

// safeHeaders help to tell why a site refused, and carry no credential or session.
var safeHeaders = []string{
	"Cache-Control", "Cf-Mitigated", "Cf-Ray", "Content-Encoding", "Content-Length", "Content-Type", "Date", "Ratelimit-Limit",
	"Ratelimit-Remaining", "Ratelimit-Reset", "Retry-After", "Server", "Via", "X-Cache", "X-Ratelimit-Limit", "X-Ratelimit-Remaining",
	"X-Ratelimit-Reset", "X-Request-Id",
}

// Scene is what a worker saw of a failure, beyond its reason.
type Scene struct {
	// Tier is "http", "browser" or "provider", or empty if it is not known.
	Tier string
	// Headers are from SafeHeaders.
	Headers map[string]string
	// Stack is set where the fault is Trawl's own.
	Stack string
}

// SafeHeaders returns those of a response's headers that may be logged, each passed through scrub.
func SafeHeaders(header http.Header, scrub func(string) string) map[string]string {
	safe := map[string]string{}
	for _, name := range safeHeaders {
		if value := scrub(header.Get(name)); value != "" {
			safe[strings.ToLower(name)] = database.Text(value[:min(len(value), maxHeader)])
		}
	}
	return safe
}

// Failure is one failed attempt. Its text must be fit to store.
type Failure struct {
	URL        string
	Type       outcome.Reason
	HTTPStatus int
	Attempt    int
	// Final is set if no other attempt will follow.
	Final   bool
	Message string
	Scene
}

// Queue adds to batch the statement that logs a job's failures.
func Queue(batch *pgx.Batch, job uuid.UUID, failures ...Failure) {
	var (
		urls, types, tiers, messages, headers, stacks []string
		statuses, attempts                            []int
		finals                                        []bool
	)
	for _, f := range failures {
		text := []byte("{}")
		if len(f.Headers) > 0 {
			text, _ = json.Marshal(f.Headers) // strings always marshal
		}
		urls, types, tiers, messages = append(urls, f.URL), append(types, string(f.Type)), append(tiers, f.Tier), append(messages, f.Message)
		headers, stacks = append(headers, string(text)), append(stacks, database.Text(f.Stack[:min(len(f.Stack), maxStack)]))
		statuses, attempts, finals = append(statuses, f.HTTPStatus), append(attempts, f.Attempt), append(finals, f.Final)
	}
	batch.Queue(`
		WITH logged AS (
			INSERT INTO errors (tenant_id, job_id, website_id, url, type, tier, message, headers, stack, http_status, attempt, final)
			SELECT j.tenant_id, j.id, coalesce(j.website_id, j.for_website), f.* FROM jobs j,
				unnest($2::text[], $3::text[], $4::text[], $5::text[], $6::text[]::json[], $7::text[], $8::smallint[], $9::smallint[], $10::boolean[]) f
			WHERE j.id = $1 RETURNING final)
		SELECT pg_notify($11, '') FROM logged WHERE final LIMIT 1`,
		job, urls, types, tiers, messages, headers, stacks, statuses, attempts, finals, Channel)
}
