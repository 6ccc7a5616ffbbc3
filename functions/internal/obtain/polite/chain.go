package polite

import (
	"context"
	"net/http"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/obtain/fetch"
	"github.com/trawl/trawl/functions/internal/obtain/variant"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// Chain is the requests for one URL: the first, and each redirect after it. Every URL that it takes
// or gives is concealed; secrets are put back only for the wire.
type Chain struct {
	// Read returns the body of a successful response, or an error that ends the chain.
	Read func(ctx context.Context, u weburl.URL, response *fetch.Response) ([]byte, error)
	// Vet, if set, may refuse a redirect's target before it is requested.
	Vet func(ctx context.Context, target weburl.URL) error
	// Refresh, if set, returns where a page redirects by itself, not concealed, or the zero URL.
	Refresh func(*Reply) weburl.URL
	// Parsed, if set, returns the last reply's page if the caller has parsed it, which saves doing so again.
	Parsed func() *page.Page
	// Started, if set, is called when a request has its permit.
	Started func()
	// Copy, if set, makes the GET of its URL conditional, if that asks as the copy's own request did.
	Copy *Copy

	// Final is where Hops redirects have led; it is zero if there were none.
	Final weburl.URL
	Hops  int
	// Detour is set if one of them was not permanent.
	Detour bool
	// Status and Header are those of the last response.
	Status int
	Header http.Header
	// Lent is set once a provider has been asked for the page.
	Lent bool
	// Requests counts those made to the host on which the chain began, by its side chains too.
	Requests int
	// Outage is set if the last request failed while its host's breaker was open.
	Outage bool
	// Answered is when the last request ended.
	Answered time.Time

	session *Session
	task    frontier.Task
	request workflow.Request
	// parent is the chain that this one works for.
	parent *Chain
	// forRobots is set on the chain that fetches robots.txt, which robots.txt does not govern.
	forRobots bool
	// probing is set if it does so only to see whether the origin answers.
	probing bool
	// patient is set on a chain that waits for its permits, since it could not go on where it stopped.
	patient bool
	// asGET is set once the request has lost its method and body.
	asGET bool
	// rendering is set once a browser makes the requests.
	rendering bool
	// from is where the next Get starts, and offered is what it adds to the cookies for that site.
	from    weburl.URL
	offered []http.Cookie
	visits  map[weburl.URL]int
	grant   *grant
	// sent is the last request, as it was before its response set any cookie.
	sent *variant.Request
}

// Copy is an earlier response that the caller has.
type Copy struct {
	URL, ETag, LastModified string
	Stamp                   variant.Stamp
	// Recall returns it when the site answers 304. If it returns nil, the URL is fetched in full.
	Recall func(context.Context) (*Reply, error)
}

// Reply is a successful response. Its Header holds no secret.
type Reply struct {
	URL    weburl.URL
	Status int
	Header http.Header
	Body   []byte
	At     time.Time
}

// Chain returns the chain for a task. The caller sets its Read.
func (s *Session) Chain(task frontier.Task, request workflow.Request) *Chain {
	c := &Chain{session: s, task: task, request: request, from: task.Via, Hops: task.Hops, visits: map[weburl.URL]int{}}
	if task.Hops > 0 {
		c.Final, c.asGET = task.Via, true
	}
	return c
}

// Side returns a chain that GETs u on this one's behalf, with its headers, credentials and proxy.
// It waits for its permits. Only one of a chain's side chains may run at a time.
func (c *Chain) Side(u weburl.URL) *Chain {
	request := c.request
	request.Header, request.Private = without(request.Header, "Accept"), without(request.Private, "Accept")
	request.FollowRedirects = true
	side := c.session.Chain(frontier.Task{URL: u, Via: u, Step: c.task.Step}, request)
	side.parent, side.patient, side.asGET = c, true, true
	return side
}

// Get requests the URL and follows its redirects. An error that is neither a *StopError nor
// ErrLater is a fault of Trawl's own services, or the end of ctx.
func (c *Chain) Get(ctx context.Context) (*Reply, error) {
	return c.signedIn(ctx, c.get)
}

// Restart lets the chain be used again, from its task's own URL.
func (c *Chain) Restart() {
	c.from, c.Final, c.Hops, c.asGET = c.task.URL, weburl.URL{}, 0, c.parent != nil
	c.Detour, c.patient = false, c.patient || c.Requests > 0
	clear(c.visits)
}

// signedIn calls get, and once more after signing in anew if the site did not let the job in.
func (c *Chain) signedIn(ctx context.Context, get func(context.Context, weburl.URL) (*Reply, error)) (*Reply, error) {
	reply, err := get(ctx, c.from)
	refusal := c.refusal(reply, err)
	if refusal != nil && refusal.State == outcome.Failed && !refusal.Fatal && c.grant != nil && c.request.Auth != nil {
		if c.grant, err = c.renew(ctx, refusal); err != nil {
			return nil, err
		}
		c.Restart()
		c.patient = true
		reply, err = get(ctx, c.from)
		refusal = c.refusal(reply, err)
	}
	if refusal != nil {
		return nil, refusal
	}
	if err == nil && c.grant != nil {
		c.grant.proven.Store(true)
	}
	return reply, err
}

// Resumable reports whether a task that is given back can go on from Final, which it does by GET.
// The fleet's tasks always start from their own URL.
func (c *Chain) Resumable() bool {
	return c.method() == http.MethodGet && !c.rendering && c.task.Escalated == ""
}

// get requests u and whatever it redirects to.
func (c *Chain) get(ctx context.Context, u weburl.URL) (*Reply, error) {
	c.visits[u]++
	reply, err := c.hop(ctx, u)
	if err == nil && reply.Status == http.StatusNotModified {
		if reply, err = c.Copy.Recall(ctx); reply == nil && err == nil {
			c.Copy, c.patient = nil, true
			reply, err = c.hop(ctx, u)
		}
	}
	if err != nil {
		return nil, err
	}
	target, err := c.next(reply)
	if err != nil || target.IsZero() {
		return reply, err
	}
	if err := c.turn(ctx, reply.Status, target); err != nil {
		return nil, err
	}
	return c.get(ctx, target)
}
