package permit

import (
	"context"
	_ "embed"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/redis/go-redis/v9"
)

const (
	// hold is how long a place stays taken without renewal, so also how long a dead worker keeps it.
	hold = 3 * time.Second
	// sticky is how long a job's limits bind others after its last request for a permit. It covers
	// the batches that were claimed before that job began.
	sticky = 3 * time.Second
	// keep is how long an idle host is remembered.
	keep = 10 * time.Minute

	// The breaker rests a host after each run of trip failures, twice as long each time, and
	// allows it one request at a time until it answers well.
	trip      = 5
	firstRest = 2 * time.Second
	maxRest   = 30 * time.Second
	// downAfter is the run of failures, about four minutes of them, after which a host seems gone.
	downAfter = 12 * trip
)

var (
	//go:embed acquire.lua
	acquireSource string
	//go:embed release.lua
	releaseSource string
	//go:embed renew.lua
	renewSource string

	acquireScript = redis.NewScript(acquireSource)
	releaseScript = redis.NewScript(releaseSource)
	renewScript   = redis.NewScript(renewSource)
)

// keys returns a host's state, the places taken at it and the tenant's own state there, all in one hash slot.
func (c Client) keys() []string {
	return []string{hostKey(c.Host), "trawl:{" + c.Host + "}:places", c.tenantKey()}
}

func hostKey(host string) string { return "trawl:{" + host + "}:host" }

func (c Client) tenantKey() string { return "trawl:{" + c.Host + "}:tenant:" + c.Tenant.String() }

// restField holds, in the tenant's state, the end of the client's own rest.
func (c Client) restField() string { return "rest:" + c.Credential }

// answer is what Redis says to a request for a permit.
type answer struct {
	granted bool
	// wait is the time until the next permit; it is negative while every place is taken.
	wait time.Duration
	// easy says that the host has no rate and no trouble, and that no other job's limits bind.
	easy bool
}

func (i *Issuer) acquire(ctx context.Context, req Request, id string, returned []place) (answer, error) {
	args := withIDs([]any{
		id, hold.Microseconds(), req.Busy, trip, sticky.Microseconds(), keep.Milliseconds(),
		req.Limits.Interval.Microseconds(), req.Limits.Concurrency, req.Limits.Burst, req.TenantInterval.Microseconds(), req.restField(),
	}, returned)
	reply, err := acquireScript.Run(ctx, i.redis, req.keys(), args...).Int64Slice()
	if err != nil {
		return answer{}, fmt.Errorf("ask Redis for a permit: %w", err)
	}
	return answer{granted: reply[0] == 1, wait: time.Duration(reply[1]) * time.Microsecond, easy: reply[2] == 1}, nil
}

// release hands permits back. If Redis cannot be reached their places lapse by themselves, and
// what the host asked for is still reported, to be kept in Postgres.
func (i *Issuer) release(client Client, verdict Verdict, places ...place) Breaker {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	args := withIDs([]any{
		string(verdict.Health), verdict.RetryAfter.Microseconds(),
		trip, firstRest.Microseconds(), maxRest.Microseconds(), keep.Milliseconds(), verdict.ForCredential, client.restField(),
	}, places)
	reply, err := releaseScript.Run(ctx, i.redis, client.keys(), args...).Int64Slice()
	if err != nil && verdict.ForCredential {
		return Breaker{}
	} else if err != nil {
		return Breaker{Rest: verdict.RetryAfter}
	}
	return Breaker{Rest: time.Duration(reply[0]) * time.Microsecond, Open: reply[1] >= trip, Down: reply[1] >= downAfter}
}

func withIDs(args []any, places []place) []any {
	for _, p := range places {
		args = append(args, p.id)
	}
	return args
}

func (i *Issuer) renew(client Client, id string) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	// A renewal that fails is made good by the next.
	_ = renewScript.Run(ctx, i.redis, client.keys(), id, hold.Microseconds(), keep.Milliseconds()).Err()
}

// EndRest ends a credential's own rest at a host. Given none, it ends the rest that binds every client, and closes the breaker.
func (i *Issuer) EndRest(ctx context.Context, host string, tenant uuid.UUID, credential *string) error {
	key, fields := hostKey(host), []string{"rest", "streak"}
	if credential != nil {
		client := Client{host, tenant, *credential}
		key, fields = client.tenantKey(), []string{client.restField()}
	}
	if err := i.redis.HDel(ctx, key, fields...).Err(); err != nil {
		return fmt.Errorf("end a rest in Redis: %w", err)
	}
	return nil
}
