package polite

import (
	"context"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/obtain/fetch"
	"github.com/trawl/trawl/functions/internal/read"
	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// Arrive implements render.Pilot.
func (p *Pilot) Arrive(ctx context.Context, r render.Response) (show bool, err error) {
	c := p.chain
	u := c.task.URL
	if p.inflight != nil {
		u = p.inflight.url
	}
	c.Status, c.Header, p.Refusal, p.Taken = r.Status, r.Header, nil, false
	c.jar().accept(u, r.Header)
	c.hideGranted(u)
	p.Last = &read.Body{URL: u, Status: r.Status, Header: r.Header, At: time.Now()}
	switch {
	case c.refuses(r.Status, u):
		stop := statusError(&c.request, r.Status, r.Header)
		if !c.mayChallenge(r.Status, r.Header) || !shows(r.Header) {
			return false, stop
		}
		p.Refusal = stop
		return true, nil
	case isRedirect(r.Status):
		_, err := c.next(p.Last)
		return err == nil, err
	case r.Status != http.StatusNoContent && shows(r.Header):
		c.scrub(r.Header)
		return true, nil
	}
	p.Taken = true
	p.Last, err = p.take(ctx, u, r)
	return false, err
}

// take reads a response that is no page. A browser cannot tell when a body of no stated length
// breaks off, so such a one is asked for again over plain HTTP, where that is safe.
func (p *Pilot) take(ctx context.Context, u weburl.URL, r render.Response) (*read.Body, error) {
	c := p.chain
	measured := r.Status == http.StatusNoContent || r.Header.Get("Content-Length") != "" && r.Header.Get("Content-Encoding") == ""
	if !measured && !p.roaming && c.method() == http.MethodGet && p.inflight != nil {
		p.release(ctx, nil)
		return c.get(ctx, u)
	}
	response := fetch.Received(ctx, r.Status, r.Header, r.Body)
	defer response.Close()
	return c.receive(ctx, u, response)
}

// shows reports whether a browser would show a response as a page. It finds out for itself what
// one of no stated type is.
func shows(header http.Header) bool {
	contentType := header.Get("Content-Type")
	disposition, _, _ := mime.ParseMediaType(header.Get("Content-Disposition"))
	return !strings.EqualFold(disposition, "attachment") && (contentType == "" || !page.NeedsSniff(contentType) && page.Sniff(contentType, nil) == page.HTML)
}

// Show returns the reply for what the tab shows.
func (p *Pilot) Show(view render.View) *read.Body {
	c, reply := p.chain, *p.Last
	reply.URL, reply.Bytes, reply.Header = c.session.program.Adopt(view.URL), view.HTML, Rewritten(reply.Header)
	reply.Source, reply.Rendered = outcome.Fetched, outcome.Rendered
	reply.Kind = c.reader.KindOf(&reply)
	// A script may rewrite the address of many pages to one, so only a navigation makes a redirect.
	if c.Status, c.Final = reply.Status, p.Last.URL; c.Final == c.task.URL {
		c.Final, c.Hops = weburl.URL{}, 0
	} else {
		c.Hops = max(c.Hops, 1)
	}
	return &reply
}

// Rewritten returns a response's header for a body that a browser made of it. That body can change
// while the response does not, so the validators go too.
func Rewritten(header http.Header) http.Header {
	header = with(header, "Content-Type", "text/html; charset=utf-8")
	for _, name := range []string{"Content-Encoding", "Content-Length", "Transfer-Encoding", "ETag", "Last-Modified", "Refresh"} {
		header.Del(name)
	}
	return header
}
