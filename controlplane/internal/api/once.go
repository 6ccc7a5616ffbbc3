package api

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"regexp"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/proto"

	"github.com/trawl/trawl/controlplane/internal/launch"
	"github.com/trawl/trawl/controlplane/internal/source"
	"github.com/trawl/trawl/controlplane/internal/store"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/fault"
)

// KeyReused is the code for an Idempotency-Key that came with another request before.
const KeyReused = "IDEMPOTENCY_KEY_REUSED"

const keyHeader = "Idempotency-Key"

var wellFormedKey = regexp.MustCompile(`^[ -~]{1,255}$`)

type idempotencyKey struct{}

// KeepIdempotencyKey puts each request's Idempotency-Key in its context, for Connect and REST alike.
func KeepIdempotencyKey(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if key := r.Header.Get(keyHeader); key != "" {
			r = r.WithContext(context.WithValue(r.Context(), idempotencyKey{}, key))
		}
		next.ServeHTTP(w, r)
	})
}

func keyOf(ctx context.Context) string {
	key, _ := ctx.Value(idempotencyKey{}).(string)
	return key
}

// Creator makes jobs, for any service.
type Creator struct {
	Jobs
	Store    *store.Store
	Launcher *launch.Launcher
	Sources  *source.Reader
}

// createOnce is once for a call that makes one job, which create must give the OnceKey.
func (s *Creator) createOnce(ctx context.Context, req proto.Message, create func(onceKey string) (frontier.Job, error)) (frontier.Job, error) {
	jobs, _, err := s.once(ctx, req, func(call *store.Call) ([]frontier.Job, error) {
		job, err := create(call.OnceKey(0))
		return []frontier.Job{job}, err
	})
	if err != nil {
		return frontier.Job{}, err
	}
	return jobs[0], nil
}

// once returns the jobs that req has made under the caller's key, or else those that create makes,
// with the schedule that create has noted in its call. A repeat that comes too soon to find the answer,
// or after a crash, runs create too, and the jobs' OnceKeys give it the same ones.
func (s *Creator) once(
	ctx context.Context, req proto.Message, create func(*store.Call) ([]frontier.Job, error),
) (jobs []frontier.Job, call store.Call, err error) {
	if keyOf(ctx) == "" {
		jobs, err = create(&call)
		return jobs, call, err
	}
	if call, err = s.beginCall(ctx, req); err != nil {
		return nil, call, err
	} else if call.Jobs != nil {
		jobs, err = s.madeBy(ctx, call)
		return jobs, call, err
	}
	if jobs, err = create(&call); err != nil {
		if ctx.Err() == nil && !isOutage(err) { // or else a commit may yet land
			_ = s.Store.DropCall(ctx, call) // err is the one to report
		}
		return nil, call, err
	}
	for _, job := range jobs {
		call.Jobs = append(call.Jobs, job.ID)
	}
	_ = s.Store.FinishCall(ctx, call) // without it a repeat finds the jobs by their keys
	return jobs, call, nil
}

func (s *Creator) beginCall(ctx context.Context, req proto.Message) (store.Call, error) {
	key := keyOf(ctx)
	if !wellFormedKey.MatchString(key) {
		return store.Call{}, fault.At(keyHeader, "must be at most 255 printable ASCII characters, such as a UUID")
	}
	digest, err := proto.MarshalOptions{Deterministic: true}.MarshalAppend(fmt.Appendf(nil, "%s\n%s\n", key, proto.MessageName(req)), req)
	if err != nil {
		return store.Call{}, err
	}
	call, err := s.Store.BeginCall(ctx, callerOf(ctx).Tenant, key, fmt.Sprintf("%x", sha256.Sum256(digest)))
	if errors.Is(err, store.ErrKeyReused) {
		err = keyReused(ctx)
	}
	return call, err
}

func keyReused(ctx context.Context) *Error {
	return &Error{
		Kind: connect.CodeFailedPrecondition, Code: KeyReused,
		Message: fmt.Sprintf("the %s %q was first used for a different request; repeat that one exactly, or use a new key", keyHeader, keyOf(ctx)),
	}
}

func (s *Creator) madeBy(ctx context.Context, call store.Call) (jobs []frontier.Job, err error) {
	jobs = make([]frontier.Job, len(call.Jobs))
	for i, id := range call.Jobs {
		if jobs[i], err = s.job(ctx, id.String()); err != nil {
			return nil, err
		}
		jobs[i].Existed = true
	}
	return jobs, nil
}
