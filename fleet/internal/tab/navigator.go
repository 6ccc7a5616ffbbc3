package tab

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/trawl/trawl/fleet/internal/egress"
	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

const (
	// maxDepartures stops a page that keeps navigating from holding one method for ever.
	maxDepartures = 50
	// wireWait is how long a response waits for its cookies, which come in an event of their own.
	wireWait = 500 * time.Millisecond
)

// navigator loads pages and waits for them. Every wait goes through it, since the page may navigate
// at any time, and the Pilot must then be asked. It belongs to the running method.
type navigator struct {
	conn        *connection
	monitor     *monitor
	proxy       *egress.Proxy
	freezeLimit time.Duration

	pilot  render.Pilot
	visit  render.Visit
	header http.Header // what the browser now adds to every request
	course course
	world  world
	// settled is the last document that was waited for.
	settled string
	// used says that the tab may show something other than a blank page.
	used bool
	// spoiled says that a method was cut short, and the browser may still be at its work.
	spoiled bool
}

// course is the running method's account of the page's navigations.
type course struct {
	// url and status are those of the latest request.
	url    weburl.URL
	status int
	// began is when the latest navigation did, on the tab's clock.
	began      time.Time
	departures int
	// first says that the next request is the visit's own.
	first bool
	// declined says that the Pilot kept the latest response from the browser.
	declined bool
	// ruling is set while a request is dealt with, so that the waits within do not take up another.
	ruling bool
	// piloted is all the time that the Pilot has taken.
	piloted time.Duration
}

// steer deals with what has become of the page's navigations since it last ran.
func (n *navigator) steer(ctx context.Context) error {
	if n.course.ruling {
		return nil
	}
	n.course.ruling = true
	defer func() { n.course.ruling = false }()

	for {
		var next interception
		var current, shown, failure string
		n.conn.locked(func() {
			f := &n.monitor.frame
			current, shown, failure, f.failure = f.request, f.document, f.failure, ""
			if failure == "" && len(f.held) > 0 {
				next, f.held = f.held[0], f.held[1:]
			}
		})
		switch {
		case failure != "" && n.pilot != nil:
			return n.netError(failure)
		case next.RequestID == "" && current != "" && n.now().Sub(n.course.began) > n.visit.Timeout:
			return n.late(ctx)
		case next.RequestID == "":
			return nil
		case n.pilot == nil, next.NetworkID != current && next.NetworkID != shown:
			// A body that breaks off is paused once more, which may be after its document is shown.
			// To stop that request would be to hide its failure.
			n.stop(next)
			continue
		}
		rule := n.depart
		if next.answered() {
			rule = n.arrive
		}
		if err := rule(ctx, next); err != nil {
			n.stop(next)
			return err
		}
	}
}

// stop ends a navigation.
func (n *navigator) stop(i interception) {
	n.conn.locked(func() { n.monitor.frame.requestFailed(i.NetworkID, netAborted) })
	n.conn.spawn(func() { n.conn.abort(i) })
}

// ask calls the Pilot, off the tab's clock.
func (n *navigator) ask(call func() error) error {
	asked := n.now()
	err := call()
	n.course.piloted = time.Since(asked)
	return err
}

func (n *navigator) depart(ctx context.Context, i interception) error {
	u, err := weburl.Parse(i.Request.URL + i.Request.URLFragment)
	if err != nil {
		return &render.Error{Reason: outcome.BadRedirect, Detail: "the page leads to an address that cannot be crawled: " + err.Error()}
	}
	c := &n.course
	if c.departures++; c.departures > maxDepartures {
		return &render.Error{Reason: outcome.TooManyRedirects, Detail: fmt.Sprintf("the page moved on more than %d times", maxDepartures)}
	}
	if i.RedirectedRequestID == "" {
		c.began = n.now()
	}
	first := c.first
	c.url, c.status, c.first, c.declined = u, 0, false, false
	if err := n.ask(func() error { return n.pilot.Depart(ctx, u) }); err != nil {
		return err
	}

	header := n.monitor.private.added(i, u)
	// With this, Chromium neither answers from its cache nor makes the request conditional.
	header.Set("Cache-Control", "no-cache")
	p := params{"requestId": i.RequestID, "interceptResponse": true}
	if first && n.visit.Method != "" {
		p["method"] = n.visit.Method
	}
	if first && len(n.visit.Body) > 0 {
		p["postData"] = base64.StdEncoding.EncodeToString(n.visit.Body)
		header["Content-Type"] = n.visit.Header.Values("Content-Type")
	}
	p["headers"] = entries(header)
	return n.resume(ctx, "Fetch.continueRequest", p)
}

func (n *navigator) arrive(ctx context.Context, i interception) error {
	onward := params{"requestId": i.RequestID}
	if i.ResponseErrorReason != "" {
		// The Network domain will name the failure more exactly.
		return n.resume(ctx, "Fetch.continueRequest", onward)
	}
	header, err := n.responseHeader(ctx, i)
	if err != nil {
		return err
	}
	// Within TLS the header could only be the site's own.
	if n.proxy != nil && n.course.url.Scheme() == "http" && header.Get(egress.FailureHeader) != "" {
		return n.netError(netProxyFailed)
	}
	n.course.status = i.ResponseStatusCode

	body := newBody(ctx, n, i, header)
	defer body.release()
	var show bool
	err = n.ask(func() (err error) {
		show, err = n.pilot.Arrive(ctx, render.Response{Status: i.ResponseStatusCode, Header: header.Clone(), Body: body})
		return err
	})
	switch {
	case err != nil:
		return err
	case !show:
		n.course.declined = true
		n.stop(i)
		return nil
	case body.taken():
		return body.giveBack()
	}
	return n.resume(ctx, "Fetch.continueRequest", onward)
}

func (n *navigator) responseHeader(ctx context.Context, i interception) (http.Header, error) {
	header := http.Header{}
	for _, entry := range i.ResponseHeaders {
		header.Add(entry.Name, entry.Value)
	}
	var wire wireResponse
	told, err := n.await(ctx, wireWait, func() bool {
		wire = n.monitor.frame.wire
		return wire.StatusCode == i.ResponseStatusCode
	})
	for name, values := range wire.Headers {
		if told && strings.EqualFold(name, "Set-Cookie") {
			header["Set-Cookie"] = strings.Split(values, "\n")
		}
	}
	return header, err
}

// resume lets a paused request go on, unless the page has withdrawn it meanwhile.
func (n *navigator) resume(ctx context.Context, method string, p params) error {
	err := n.send(ctx, method, p, nil)
	if isRefusal(err) && strings.Contains(err.Error(), "Invalid InterceptionId") {
		return nil
	}
	return err
}
