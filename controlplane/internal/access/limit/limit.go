// Package limit holds callers of the API to their rates.
//
// The counts are in Redis, so all control planes share them. While Redis does not answer, each counts
// by itself: the API stays up, and is still limited.
package limit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/go-redis/redis_rate/v10"
	"github.com/google/uuid"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
)

// failuresPerMinute lets a client with a stale key be told so, and stops one that goes on guessing.
const failuresPerMinute = 60

// Error refuses a call that may be made again later.
type Error struct {
	// What names the limit that was passed.
	What       string
	RetryAfter time.Duration
}

func (e *Error) Error() string { return "too many " + e.What }

// Request counts a call by a tenant, which may make two seconds' worth at once. Here and below, a rate
// of 0 is no limit.
func (l *Limiter) Request(ctx context.Context, tenant uuid.UUID, perSecond int32) error {
	return l.take(ctx, "requests:"+tenant.String(), eachSecond(int(perSecond)), "requests: this tenant may make %d a second")
}

// Fetch counts a single fetch, a preview, a learning or a webhook's test.
func (l *Limiter) Fetch(ctx context.Context, tenant uuid.UUID, perMinute int32) error {
	return l.take(ctx, "fetches:"+tenant.String(), redis_rate.PerMinute(int(perMinute)),
		"single fetches, previews, learnings and webhook tests: this tenant may make %d a minute, and a job takes any number of URLs")
}

// Address counts a call from an address, whoever makes it.
func (l *Limiter) Address(ctx context.Context, address netip.Addr, perSecond int) error {
	return l.take(ctx, "address:"+network(address), eachSecond(perSecond), "requests: one address may make %d a second")
}

// Refusal counts err if it refuses a credential that was sent. It returns err, or an *Error once the
// address has sent too many. A good credential is never held up by its neighbours' bad ones.
func (l *Limiter) Refusal(ctx context.Context, address netip.Addr, err error) error {
	if _, refused := errors.AsType[*auth.CredentialError](err); !refused || errors.Is(err, auth.ErrNoCredential) {
		return err
	}
	return cmp.Or(l.take(ctx, "failures:"+network(address), redis_rate.PerMinute(failuresPerMinute),
		"wrong keys or tokens: one address may send %d a minute"), err)
}

func (l *Limiter) take(ctx context.Context, key string, rate redis_rate.Limit, what string) error {
	if rate.Rate == 0 {
		return nil
	}
	// With the rate in the key, a limit that has been changed starts afresh.
	if wait := l.count(ctx, fmt.Sprintf("%s:%d", key, rate.Rate), rate); wait > 0 {
		return &Error{What: fmt.Sprintf(what, rate.Rate), RetryAfter: wait}
	}
	return nil
}

func eachSecond(rate int) redis_rate.Limit {
	return redis_rate.Limit{Rate: rate, Burst: 2 * rate, Period: time.Second}
}

// network gives an IPv6 address as its /64, all of which one machine can use.
func network(address netip.Addr) string {
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}
