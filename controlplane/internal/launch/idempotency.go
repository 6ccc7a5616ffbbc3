package launch

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net"
	"regexp"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgconn"
	"google.golang.org/protobuf/proto"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/fault"
)

// KeyHeader is the HTTP header that carries a Key.
const KeyHeader = "Idempotency-Key"

var wellFormedKey = regexp.MustCompile(`^[ -~]{1,255}$`)

// ErrKeyReused says that a Key first came with another request.
var ErrKeyReused = errors.New("the key belongs to another request")

// DeletedError says that a job which a Key made is no longer there.
type DeletedError struct{ Job uuid.UUID }

func (e *DeletedError) Error() string { return "job " + e.Job.String() + " has been deleted" }

// Key is an Idempotency-Key, with the request that it came with. Text is empty if there was none.
type Key struct {
	Tenant  uuid.UUID
	Text    string
	Request proto.Message
}

// Call is a call that creates jobs, as all its repeats share it. The schema describes each field.
// The zero Call is one that came with no key.
type Call struct {
	Tenant      uuid.UUID
	Key, Digest string
	At          time.Time
	Jobs        []uuid.UUID
}

// OnceKey returns the once_key of the call's nth job, or "" if the call has no key. The caller's own
// text is no part of it, so it cannot be made to match a schedule's.
func (c Call) OnceKey(n int) string {
	if c.Key == "" {
		return ""
	}
	return fmt.Sprintf("call/%s/%d", c.Digest, n)
}

// OneJob is Once for a call that makes one job, which create must give the onceKey.
func (l *Launcher) OneJob(ctx context.Context, key Key, create func(onceKey string) (frontier.Job, error)) (frontier.Job, error) {
	jobs, err := l.Once(ctx, key, func(call Call) ([]frontier.Job, error) {
		job, err := create(call.OnceKey(0))
		return []frontier.Job{job}, err
	})
	if err != nil {
		return frontier.Job{}, err
	}
	return jobs[0], nil
}

// Once returns the jobs that have been made under key, or else those that create makes. A repeat that
// comes too soon to find the answer, or after a crash, runs create too, and the jobs' OnceKeys give it
// the same ones.
func (l *Launcher) Once(ctx context.Context, key Key, create func(Call) ([]frontier.Job, error)) ([]frontier.Job, error) {
	if key.Text == "" {
		return create(Call{})
	}
	call, err := l.begin(ctx, key)
	if err != nil {
		return nil, err
	} else if call.Jobs != nil {
		return l.madeBy(ctx, call)
	}
	jobs, err := create(call)
	if err != nil {
		// A refusal frees the key, unless a commit has landed or yet may. If this fails too, err is the one to report.
		if ctx.Err() == nil && !IsOutage(err) {
			_, _ = l.DB.Exec(ctx, `
				DELETE FROM keyed_calls WHERE tenant_id = $1 AND key = $2 AND digest = $3 AND job_ids IS NULL
					AND NOT EXISTS (SELECT FROM jobs WHERE tenant_id = $1 AND once_key = $4)`,
				call.Tenant, call.Key, call.Digest, call.OnceKey(0))
		}
		return nil, err
	}
	for _, job := range jobs {
		call.Jobs = append(call.Jobs, job.ID)
	}
	// If this fails, a repeat finds the jobs by their OnceKeys.
	_, _ = l.DB.Exec(ctx, `UPDATE keyed_calls SET job_ids = $4 WHERE tenant_id = $1 AND key = $2 AND digest = $3`,
		call.Tenant, call.Key, call.Digest, call.Jobs)
	return jobs, nil
}

// begin binds a key to its request, or returns the call that did so first.
func (l *Launcher) begin(ctx context.Context, key Key) (Call, error) {
	if !wellFormedKey.MatchString(key.Text) {
		return Call{}, fault.At(KeyHeader, "must be at most 255 printable ASCII characters, such as a UUID")
	}
	request, err := proto.MarshalOptions{Deterministic: true}.MarshalAppend(fmt.Appendf(nil, "%s\n%s\n", key.Text, proto.MessageName(key.Request)), key.Request)
	if err != nil {
		return Call{}, err
	}
	call, digest := Call{Tenant: key.Tenant, Key: key.Text}, fmt.Sprintf("%x", sha256.Sum256(request))
	// DO NOTHING would return no row.
	err = l.DB.QueryRow(ctx, `
		INSERT INTO keyed_calls (tenant_id, key, digest) VALUES ($1, $2, $3)
		ON CONFLICT (tenant_id, key) DO UPDATE SET digest = keyed_calls.digest
		RETURNING digest, called_at, job_ids`, call.Tenant, call.Key, digest).Scan(&call.Digest, &call.At, &call.Jobs)
	if err == nil && call.Digest != digest {
		err = ErrKeyReused
	}
	return call, err
}

func (l *Launcher) madeBy(ctx context.Context, call Call) (jobs []frontier.Job, err error) {
	jobs = make([]frontier.Job, len(call.Jobs))
	for i, id := range call.Jobs {
		if jobs[i], err = l.Frontier.Job(ctx, call.Tenant, id); errors.Is(err, frontier.ErrNoJob) {
			return nil, &DeletedError{id}
		} else if err != nil {
			return nil, err
		}
		jobs[i].Existed = true
	}
	return jobs, nil
}

// IsOutage reports whether err is that of a service which cannot be reached, so that a write may or may not have landed.
func IsOutage(err error) bool {
	if server, ok := errors.AsType[*pgconn.PgError](err); ok {
		return strings.HasPrefix(server.Code, "57") || strings.HasPrefix(server.Code, "53") // shutting down, or out of resources
	}
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, io.ErrUnexpectedEOF) || pgconn.SafeToRetry(err)
}
