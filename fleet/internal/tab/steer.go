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
func (t *Tab) steer(ctx context.Context) error {
	if t.course.ruling {
		return nil
	}
	t.course.ruling = true
	defer func() { t.course.ruling = false }()

	for {
		var next interception
		var current, shown, failure string
		t.locked(func() {
			f := &t.frame
			current, shown, failure, f.failure = f.request, f.document, f.failure, ""
			if failure == "" && len(f.held) > 0 {
				next, f.held = f.held[0], f.held[1:]
			}
		})
		switch {
		case failure != "" && t.pilot != nil:
			return t.netError(failure)
		case next.RequestID == "" && current != "" && t.now().Sub(t.course.began) > t.visit.Timeout:
			return t.late(ctx)
		case next.RequestID == "":
			return nil
		case t.pilot == nil, next.NetworkID != current && next.NetworkID != shown:
			// A body that breaks off is paused once more, which may be after its document is shown.
			// To stop that request would be to hide its failure.
			t.stop(next)
			continue
		}
		rule := t.depart
		if next.answered() {
			rule = t.arrive
		}
		if err := rule(ctx, next); err != nil {
			t.stop(next)
			return err
		}
	}
}

// stop ends a navigation.
func (t *Tab) stop(i interception) {
	t.locked(func() { t.frame.requestFailed(i.NetworkID, netAborted) })
	t.spawn(func() { t.abort(i) })
}

// ask calls the Pilot, off the tab's clock.
func (t *Tab) ask(call func() error) error {
	asked := t.now()
	err := call()
	t.course.piloted = time.Since(asked)
	return err
}

func (t *Tab) depart(ctx context.Context, i interception) error {
	u, err := weburl.Parse(i.Request.URL + i.Request.URLFragment)
	if err != nil {
		return &render.Error{Reason: outcome.BadRedirect, Detail: "the page leads to an address that cannot be crawled: " + err.Error()}
	}
	c := &t.course
	if c.departures++; c.departures > maxDepartures {
		return &render.Error{Reason: outcome.TooManyRedirects, Detail: fmt.Sprintf("the page moved on more than %d times", maxDepartures)}
	}
	if i.RedirectedRequestID == "" {
		c.began = t.now()
	}
	first := c.first
	c.url, c.status, c.first, c.declined = u, 0, false, false
	if err := t.ask(func() error { return t.pilot.Depart(ctx, u) }); err != nil {
		return err
	}

	header := t.private.added(i, u)
	// With this, Chromium neither answers from its cache nor makes the request conditional.
	header.Set("Cache-Control", "no-cache")
	p := params{"requestId": i.RequestID, "interceptResponse": true}
	if first && t.visit.Method != "" {
		p["method"] = t.visit.Method
	}
	if first && len(t.visit.Body) > 0 {
		p["postData"] = base64.StdEncoding.EncodeToString(t.visit.Body)
		header["Content-Type"] = t.visit.Header.Values("Content-Type")
	}
	p["headers"] = entries(header)
	return t.resume(ctx, "Fetch.continueRequest", p)
}

func (t *Tab) arrive(ctx context.Context, i interception) error {
	onward := params{"requestId": i.RequestID}
	if i.ResponseErrorReason != "" {
		// The Network domain will name the failure more exactly.
		return t.resume(ctx, "Fetch.continueRequest", onward)
	}
	header, err := t.responseHeader(ctx, i)
	if err != nil {
		return err
	}
	// Within TLS the header could only be the site's own.
	if t.proxy != nil && t.course.url.Scheme() == "http" && header.Get(egress.FailureHeader) != "" {
		return t.netError(netProxyFailed)
	}
	t.course.status = i.ResponseStatusCode

	body := newBody(ctx, t, i, header)
	defer body.release()
	var show bool
	err = t.ask(func() (err error) {
		show, err = t.pilot.Arrive(ctx, render.Response{Status: i.ResponseStatusCode, Header: header.Clone(), Body: body})
		return err
	})
	switch {
	case err != nil:
		return err
	case !show:
		t.course.declined = true
		t.stop(i)
		return nil
	case body.taken():
		return body.giveBack()
	}
	return t.resume(ctx, "Fetch.continueRequest", onward)
}

func (t *Tab) responseHeader(ctx context.Context, i interception) (http.Header, error) {
	header := http.Header{}
	for _, entry := range i.ResponseHeaders {
		header.Add(entry.Name, entry.Value)
	}
	var wire wireResponse
	told, err := t.await(ctx, wireWait, func() bool {
		wire = t.frame.wire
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
func (t *Tab) resume(ctx context.Context, method string, p params) error {
	err := t.send(ctx, method, p, nil)
	if isRefusal(err) && strings.Contains(err.Error(), "Invalid InterceptionId") {
		return nil
	}
	return err
}
