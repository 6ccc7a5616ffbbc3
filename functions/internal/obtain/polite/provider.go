package polite

import (
	"bytes"
	"cmp"
	"context"
	"net/http"

	"github.com/trawl/trawl/functions/internal/obtain/fetch"
	"github.com/trawl/trawl/functions/internal/obtain/provider"
	"github.com/trawl/trawl/functions/internal/read"
	"github.com/trawl/trawl/functions/internal/taskerr"
	"github.com/trawl/trawl/shared/outcome"
)

// IsPublic reports whether a provider may be given the chain's request: it must be a plain GET
// with nothing private about it.
func (s *Sender) IsPublic() bool {
	r, u := &s.request, s.task.URL
	private := s.session.program.Configured(u) && (len(r.Private) > 0 || r.Auth != nil)
	return !private && cmp.Or(r.Method, http.MethodGet) == http.MethodGet && s.session.program.Reveal(u) == u
}

// ViaProvider has a provider fetch the task's URL, under the same robots.txt and permit as any request.
// The provider follows redirects by itself, so their end can only be judged afterwards.
func (c *Chain) ViaProvider(ctx context.Context, to *provider.Client, options provider.Options) (reply *read.Body, err error) {
	c.Restart()
	u := c.task.URL
	inflight, err := c.acquireFor(ctx, u)
	if err != nil {
		return nil, err
	}
	c.sent = c.describe(u)
	c.Status, c.Header, c.UsedProvider = 0, nil, true
	got, err := to.Fetch(ctx, u, options)
	if err == nil {
		response := fetch.Received(ctx, got.Status, got.Header, bytes.NewReader(got.Body))
		defer response.Close()
		reply, err = c.receive(ctx, c.session.program.Adopt(cmp.Or(got.URL, u)), response)
	}
	inflight.end(ctx, err)
	switch {
	case err != nil:
		return nil, err
	case reply.Status/100 == 3:
		return nil, taskerr.Fail(outcome.BadRedirect, "the provider did not follow its redirect")
	case reply.URL != u:
		if err = c.follow(ctx, http.StatusFound, reply.URL); err == nil {
			_, err = c.checkRobots(ctx, reply.URL)
		}
	}
	return reply, err
}
