package polite

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/trawl/trawl/functions/internal/fetch"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

const (
	accountsCached = 1024
	// refusedFor is how long credentials that the site refused are not tried again, so that a wrong
	// password does not lock its account.
	refusedFor = time.Minute
	// maxSignInBody is as much of the answer as is searched for a token.
	maxSignInBody = 1 << 20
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
	// turn is held to use the fields below, also while signing in.
	turn
	grant *grant
	// failure stands for any sign-in until failedUntil.
	failure     *StopError
	failedUntil time.Time
}

// signInFor gets the chain its grant, if a request for u needs one.
func (c *Chain) signInFor(ctx context.Context, u weburl.URL) (err error) {
	if c.request.Auth != nil && c.grant == nil && c.session.program.Configured(u) {
		c.grant, err = c.renew(ctx, nil)
	}
	return err
}

// renew returns the job's grant, and signs in if there is none but the chain's own, which met refusal.
func (c *Chain) renew(ctx context.Context, refusal *StopError) (*grant, error) {
	auth := c.request.Auth
	a := &account{turn: newTurn()}
	key := accountKey{c.session.plan.Num, auth.SignIn.URL, string(auth.SignIn.Body)}
	if auth.TokenPath != "" && c.request.Private.Get("Authorization") != "" {
		a.grant = &grant{} // the configured token serves until it is refused
	}
	if known, ok, _ := c.session.accounts.PeekOrAdd(key, a); ok {
		a = known
	}
	if err := a.lock(ctx); err != nil {
		return nil, err
	}
	defer a.unlock()
	unproven := a.grant != nil && !a.grant.proven.Load()
	switch {
	case a.grant != c.grant && a.grant != nil:
		return a.grant, nil
	case time.Now().Before(a.failedUntil):
		return nil, a.failure
	case unproven && time.Since(a.grant.retrial) < refusedFor:
		return nil, refusal
	}
	fresh, err := c.signIn(ctx)
	if stop, ok := errors.AsType[*StopError](err); ok && stop.State != outcome.Open {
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

func (a *account) fail(stop *StopError, retryIn time.Duration) {
	a.failure = &StopError{
		State: outcome.Failed, Reason: outcome.AuthFailed, Detail: "could not sign in: " + stop.Detail, Retry: stop.Retry, NotBefore: stop.NotBefore,
	}
	a.failedUntil = time.Now().Add(refusedFor)
	if stop.Retry {
		a.failedUntil = time.Now().Add(retryIn)
	}
}

func (c *Chain) signIn(ctx context.Context) (*grant, error) {
	auth, fresh := c.request.Auth, &grant{}
	chain := c.Side(c.session.program.Conceal(auth.SignIn.URL))
	request := &chain.request
	request.Method, request.Body, request.Auth, request.RetryOn, chain.asGET = http.MethodPost, auth.SignIn.Body, nil, nil, false
	request.Header, request.Private = without(request.Header, "Content-Type"), without(request.Private, "Content-Type")
	if len(request.Body) > 0 {
		request.Header = with(request.Header, "Content-Type", auth.SignIn.ContentType)
	}
	if auth.TokenPath == "" {
		fresh.jar, chain.grant = newJar(), fresh
	} else {
		request.Header = with(request.Header, "Accept", "application/json")
		if len(request.Body) > 0 { // it holds the credentials, and a stale token could only be refused
			request.Private = without(request.Private, "Authorization")
		}
	}
	chain.Read = func(_ context.Context, _ weburl.URL, response *fetch.Response) ([]byte, error) {
		return response.ReadPrefix(maxSignInBody)
	}
	reply, err := chain.get(ctx, chain.task.URL)
	switch {
	case auth.TokenPath == "" && chain.Hops > 0 && len(fresh.jar.takeChanged()) > 0:
		return fresh, nil // the session is open, whatever became of the page that it leads to
	case err != nil || auth.TokenPath == "":
		return fresh, err
	}
	if fresh.token, err = auth.Token(reply.Body); err != nil {
		return nil, Fail(outcome.AuthFailed, err.Error())
	}
	return fresh, nil
}
