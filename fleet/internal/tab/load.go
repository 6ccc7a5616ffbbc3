package tab

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/trawl/trawl/functions/render"
)

// The limits of a Visit that gives none.
const (
	defaultTimeout      = 30 * time.Second
	defaultSelectorWait = 10 * time.Second
)

// Load shows a URL anew, and returns once the page has come as far as visit.Until.
func (t *Tab) Load(ctx context.Context, visit render.Visit) error {
	return t.nav.run(ctx, func(ctx context.Context) error {
		t.scripts.before = nil
		return t.nav.load(ctx, visit)
	})
}

func (n *navigator) load(ctx context.Context, visit render.Visit) error {
	if err := n.leave(ctx); err != nil {
		return err
	}
	visit.Timeout = cmp.Or(visit.Timeout, defaultTimeout)
	visit.SelectorWait = cmp.Or(visit.SelectorWait, defaultSelectorWait)
	n.visit = visit
	if err := n.setHeaders(ctx); err != nil {
		return err
	}

	n.used = true
	n.course = course{url: visit.URL, began: n.now(), first: true, piloted: n.course.piloted}
	var navigation struct{ ErrorText string }
	err := n.send(ctx, "Page.navigate", params{"url": visit.URL.String(), "referrer": visit.Referrer.String(), "referrerPolicy": "strictOriginWhenCrossOrigin"}, &navigation)
	switch {
	case err != nil:
		return err
	case navigation.ErrorText == "":
		return n.settle(ctx)
	case n.course.declined:
		return nil
	}
	// A browser that is going away fails its navigations first.
	if err := n.ping(ctx); err != nil {
		return err
	}
	return n.netError(navigation.ErrorText)
}

// leave replaces the page with a blank one. The last page can then neither run nor be mistaken for
// the next, and a URL that differs from it only by its fragment is loaded afresh.
func (n *navigator) leave(ctx context.Context) error {
	if !n.used {
		return nil
	}
	pilot := n.pilot
	n.pilot = nil
	defer func() { n.pilot = pilot }()

	var blank struct{ LoaderID, ErrorText string }
	if err := n.send(ctx, "Page.navigate", params{"url": "about:blank"}, &blank); err != nil {
		return err
	}
	if blank.ErrorText != "" {
		n.conn.end(lost(render.Crashed, "the page would not be left"))
		return context.Cause(n.conn.life)
	}
	left, err := n.await(ctx, n.freezeLimit, func() bool { return n.monitor.frame.document == blank.LoaderID })
	if err != nil {
		return err
	}
	if !left {
		n.conn.end(frozenError(n.freezeLimit))
		return context.Cause(n.conn.life)
	}
	n.conn.locked(func() { n.monitor.frame.request, n.monitor.frame.failure = "", "" })
	n.used, n.settled = false, blank.LoaderID
	return nil
}

// setHeaders tells the browser of the visit's headers, where they differ from the last visit's.
func (n *navigator) setHeaders(ctx context.Context) error {
	if !maps.EqualFunc(n.header, n.visit.Header, slices.Equal) {
		joined := params{}
		for name, values := range n.visit.Header {
			joined[name] = strings.Join(values, ", ")
		}
		delete(joined, "Content-Type") // it is that of the first request's body
		if err := n.send(ctx, "Network.setExtraHTTPHeaders", params{"headers": joined}, nil); err != nil {
			return err
		}
		n.header = n.visit.Header.Clone()
	}

	private := privateHeaders{header: http.Header{}}
	for name, values := range n.visit.Private {
		private.header[http.CanonicalHeaderKey(name)], private.origins = values, n.visit.PrivateTo
	}
	if !slices.Equal(private.origins, n.monitor.private.origins) {
		if err := n.send(ctx, "Fetch.enable", n.monitor.patterns(private.origins), nil); err != nil {
			return err
		}
	}
	n.conn.locked(func() { n.monitor.private = private })
	return nil
}
