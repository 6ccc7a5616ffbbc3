package polite

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/fetch"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

const (
	maxRedirects = 10
	// maxVisits lets a chain come back to a URL once, as it does after setting a cookie.
	maxVisits = 2
)

// Chain is the requests of one task: the first, and each redirect after it.
type Chain struct {
	// Read returns the body of a successful response, or an error that ends the chain.
	Read func(ctx context.Context, u weburl.URL, response *fetch.Response) ([]byte, error)
	// Vet, if set, may refuse a redirect's target before it is requested.
	Vet func(ctx context.Context, target weburl.URL) error
	// Started, if set, is called when a request has its permit.
	Started func()

	// Final is where Hops redirects have led; it is zero if there were none.
	Final weburl.URL
	Hops  int
	// Status is that of the last response.
	Status int
	// Requests counts those made to the host on which the chain began.
	Requests int
	// Outage is set if the last request failed while its host's breaker was open.
	Outage bool

	session *Session
	task    frontier.Task
	// forRobots is set on the chain that fetches robots.txt, which robots.txt does not govern.
	forRobots bool
	visits    map[weburl.URL]int
}

// Reply is a successful response.
type Reply struct {
	URL    weburl.URL
	Status int
	Header http.Header
	Body   []byte
	At     time.Time
}

// Chain returns the chain for a task. The caller sets its Read.
func (s *Session) Chain(task frontier.Task) *Chain {
	c := &Chain{session: s, task: task, Hops: task.Hops, visits: map[weburl.URL]int{}}
	if task.Hops > 0 {
		c.Final = task.Via
	}
	return c
}

// Get requests the task's URL and follows its redirects. An error that is neither a *StopError nor
// ErrLater is a fault of Trawl's own services, or the end of ctx.
func (c *Chain) Get(ctx context.Context) (*Reply, error) {
	return c.get(ctx, c.task.Via)
}

// Redirect goes on to target as one more hop, for a redirect that a page makes by itself.
func (c *Chain) Redirect(ctx context.Context, target weburl.URL) (*Reply, error) {
	c.Final = target
	switch c.Hops++; {
	case c.visits[target] >= maxVisits:
		return nil, Fail(outcome.RedirectLoop, "its redirects keep coming back to "+target.String())
	case c.Hops > maxRedirects:
		return nil, Fail(outcome.TooManyRedirects, fmt.Sprintf("it redirects more than %d times", maxRedirects))
	}
	if c.Vet != nil {
		if err := c.Vet(ctx, target); err != nil {
			return nil, err
		}
	}
	return c.get(ctx, target)
}

func (c *Chain) get(ctx context.Context, u weburl.URL) (*Reply, error) {
	crawlDelay, err := c.checkRobots(ctx, u)
	if err != nil {
		return nil, err
	}
	c.visits[u]++
	reply, err := c.exchange(ctx, u, crawlDelay)
	if err != nil || !isRedirect(reply.Status) {
		return reply, err
	}
	location := reply.Header.Get("Location")
	if location == "" {
		return nil, Fail(outcome.BadRedirect, fmt.Sprintf("HTTP %d came with no Location", reply.Status))
	}
	target, err := u.Resolve(location)
	if err != nil {
		return nil, Fail(outcome.BadRedirect, fmt.Sprintf("it redirects to %.200q: %v", weburl.Redact(location), err))
	}
	return c.Redirect(ctx, target)
}

func isRedirect(status int) bool {
	switch status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return true
	}
	return false
}
