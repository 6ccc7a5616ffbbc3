package polite

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/trawl/trawl/functions/internal/read"
	"github.com/trawl/trawl/functions/internal/taskerr"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

const (
	accountsCached = 1024
	// refusedFor is how long credentials that twice opened nothing are not tried again, so that they
	// do not lock their account. Those that the site has refused outright are never tried again.
	refusedFor = time.Minute
)

// grant is what one sign-in gave. It stays in this process, and is never stored.
type grant struct {
	token string
	// jar is set for a session, and takes the place of the job's cookies.
	jar *jar
	// proven is set once the site has accepted it.
	proven atomic.Bool
	// retrial is when it was made, if that was to replace one that the site never accepted.
	retrial time.Time
}

type accountKey struct {
	job  int32
	url  weburl.URL
	body string
}

// account is a process's standing with one of a job's sign-ins.
type account struct {
	// lock is held to use the fields below, also while signing in.
	lock  *semaphore.Weighted
	grant *grant
	// failure stands for any sign-in until failedUntil, or for good if it is Fatal.
	failure     *taskerr.Error
	failedUntil time.Time
}

// signInFor gets the chain its grant, if a request for u needs one.
func (c *Chain) signInFor(ctx context.Context, u weburl.URL) (err error) {
	if c.request.Auth != nil && c.grant == nil && c.session.program.Configured(u) {
		c.grant, err = c.account().renew(ctx, c, nil)
	}
	return err
}

// account returns the process's account for the sender's sign-in.
func (s *Sender) account() *account {
	auth := s.request.Auth
	a := &account{lock: semaphore.NewWeighted(1)}
	if auth.TokenPath != "" && s.request.Private.Get("Authorization") != "" {
		a.grant = &grant{} // the configured token serves until it is refused
	}
	if known, ok, _ := s.session.accounts.PeekOrAdd(accountKey{s.session.plan.Num, auth.SignIn.URL, string(auth.SignIn.Body)}, a); ok {
		return known
	}
	return a
}

// renew returns the account's grant, and signs in if there is none but the chain's own, which met refusal.
func (a *account) renew(ctx context.Context, c *Chain, refusal *taskerr.Error) (*grant, error) {
	if err := a.lock.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer a.lock.Release(1)
	unproven := a.grant != nil && !a.grant.proven.Load()
	switch {
	case a.grant != c.grant && a.grant != nil:
		return a.grant, nil
	case a.failure != nil && (a.failure.Fatal || time.Now().Before(a.failedUntil)):
		return nil, a.failure
	case unproven && time.Since(a.grant.retrial) < refusedFor:
		return nil, refusal
	}
	fresh, err := signIn(ctx, c)
	if stop, ok := errors.AsType[*taskerr.Error](err); ok && stop.State != outcome.Open {
		a.fail(stop, c.session.plan.Config.Global.Retry.Delay(1, 0))
		return nil, a.failure
	} else if err != nil {
		return nil, err
	}
	if unproven {
		fresh.retrial = time.Now()
	}
	a.grant = fresh
	return fresh, nil
}

func (a *account) fail(stop *taskerr.Error, retryIn time.Duration) {
	a.failure = &taskerr.Error{
		State: outcome.Failed, Reason: outcome.AuthFailed, Detail: "could not sign in: " + stop.Detail,
		Retry: stop.Retry, NotBefore: stop.NotBefore, OriginDown: stop.OriginDown, Fatal: !stop.Retry && !stop.OriginDown,
	}
	a.failedUntil = time.Now().Add(retryIn)
}

func signIn(ctx context.Context, c *Chain) (*grant, error) {
	auth := c.request.Auth
	if auth.TokenPath == "" {
		return openSession(ctx, c)
	}
	chain := c.signInSide(c.session.program.Conceal(auth.SignIn.URL)).posting(auth.SignIn.ContentType, auth.SignIn.Body)
	request := &chain.request
	request.Header = with(request.Header, "Accept", "application/json")
	if len(request.Body) > 0 { // it holds the credentials, and a stale token could only be refused
		request.Private = without(request.Private, "Authorization")
	}
	reply, err := chain.get(ctx, chain.task.URL)
	if err != nil {
		return nil, err
	}
	token, err := auth.Token(reply.Bytes)
	if err != nil {
		return nil, cmp.Or(read.Outage(reply), error(taskerr.Fail(outcome.AuthFailed, err.Error())))
	}
	return &grant{token: token}, nil
}

// signInSide returns a side chain for a request that is part of signing in.
func (c *Chain) signInSide(u weburl.URL) *Chain {
	side := c.Side(u)
	request := &side.request
	request.Auth, request.RetryOn = nil, nil
	request.Header, request.Private = without(request.Header, "Content-Type"), without(request.Private, "Content-Type")
	side.Load = loadUpTo(read.MaxLoginPage)
	return side
}

// posting makes a side chain's first request a POST.
func (c *Chain) posting(contentType string, body []byte) *Chain {
	c.request.Method, c.request.Body, c.asGET = http.MethodPost, body, false
	if len(body) > 0 {
		c.request.Header = with(c.request.Header, "Content-Type", contentType)
	}
	return c
}
