package polite

import (
	"context"
	"fmt"
	"net/http"

	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

const (
	maxRedirects = 10
	// maxVisits lets a chain come back to a URL once, as it does after setting a cookie.
	maxVisits = 2
)

func isRedirect(status int) bool {
	switch status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return true
	}
	return false
}

// next returns where a reply redirects to, or the zero URL.
func (c *Chain) next(reply *Reply) (target weburl.URL, err error) {
	program := c.session.program
	switch location := reply.Header.Get("Location"); {
	case !isRedirect(reply.Status):
		if c.Refresh != nil {
			target = c.Refresh(reply)
		}
	case location == "":
		err = Fail(outcome.BadRedirect, fmt.Sprintf("HTTP %d came with no Location", reply.Status))
	default:
		if target, err = program.Reveal(reply.URL).Resolve(location); err != nil {
			err = Fail(outcome.BadRedirect, fmt.Sprintf("it redirects to %.200q: %v", weburl.Redact(program.Scrub(location)), err))
		}
	}
	if target.IsZero() {
		return target, err
	}
	return program.Adopt(target), nil
}

// turn makes target the next hop, unless it is refused.
func (c *Chain) turn(ctx context.Context, status int, target weburl.URL) error {
	c.Final, c.asGET = target, c.asGET || becomesGET(c.method(), status)
	c.Detour = c.Detour || status != http.StatusMovedPermanently && status != http.StatusPermanentRedirect
	switch c.Hops++; {
	case c.visits[target] >= maxVisits:
		return Fail(outcome.RedirectLoop, "its redirects keep coming back to "+target.String())
	case c.Hops > maxRedirects:
		return tooManyRedirects()
	case !c.request.FollowRedirects:
		return Skip(outcome.RedirectNotFollowed, "it redirects to "+target.String()+", and follow_redirects is off")
	case len(c.body()) > 0 && !c.mayHaveBody(target):
		return Fail(outcome.BadRedirect, "it asks for its body, which may hold credentials, to be sent on to "+target.Origin())
	}
	c.patient = c.patient || !c.Resumable()
	if c.Vet != nil {
		return c.Vet(ctx, target)
	}
	return nil
}

func tooManyRedirects() *StopError {
	return Fail(outcome.TooManyRedirects, fmt.Sprintf("it redirects more than %d times", maxRedirects))
}

func (c *Chain) mayHaveBody(u weburl.URL) bool {
	return u.Origin() == c.task.URL.Origin() || c.session.program.Configured(u)
}

// becomesGET is the Fetch Standard's rule. Any other status stands for a page's own refresh.
func becomesGET(method string, status int) bool {
	switch status {
	case http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return false
	case http.StatusMovedPermanently, http.StatusFound:
		return method == http.MethodPost
	}
	return true
}
