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
	return t.run(ctx, func(ctx context.Context) error {
		if err := t.leave(ctx); err != nil {
			return err
		}
		visit.Timeout = cmp.Or(visit.Timeout, defaultTimeout)
		visit.SelectorWait = cmp.Or(visit.SelectorWait, defaultSelectorWait)
		t.visit, t.before = visit, nil
		if err := t.setHeaders(ctx); err != nil {
			return err
		}

		t.used = true
		t.course = course{url: visit.URL, began: t.now(), first: true, piloted: t.course.piloted}
		var navigation struct{ ErrorText string }
		err := t.send(ctx, "Page.navigate", params{"url": visit.URL.String()}, &navigation)
		switch {
		case err != nil:
			return err
		case navigation.ErrorText == "":
			return t.settle(ctx)
		case t.course.declined:
			return nil
		}
		// A browser that is going away fails its navigations first.
		if err := t.ping(ctx); err != nil {
			return err
		}
		return t.netError(navigation.ErrorText)
	})
}

// leave replaces the page with a blank one. The last page can then neither run nor be mistaken for
// the next, and a URL that differs from it only by its fragment is loaded afresh.
func (t *Tab) leave(ctx context.Context) error {
	if !t.used {
		return nil
	}
	pilot := t.pilot
	t.pilot = nil
	defer func() { t.pilot = pilot }()

	var blank struct{ LoaderID, ErrorText string }
	if err := t.send(ctx, "Page.navigate", params{"url": "about:blank"}, &blank); err != nil {
		return err
	}
	if blank.ErrorText != "" {
		t.end(lost(render.Crashed, "the page would not be left"))
		return context.Cause(t.life)
	}
	left, err := t.await(ctx, t.freezeLimit, func() bool { return t.frame.document == blank.LoaderID })
	if err != nil {
		return err
	}
	if !left {
		t.end(frozenError(t.freezeLimit))
		return context.Cause(t.life)
	}
	t.locked(func() { t.frame.request, t.frame.failure = "", "" })
	t.used, t.settled = false, blank.LoaderID
	return nil
}

// setHeaders tells the browser of the visit's headers, where they differ from the last visit's.
func (t *Tab) setHeaders(ctx context.Context) error {
	if !maps.EqualFunc(t.header, t.visit.Header, slices.Equal) {
		joined := params{}
		for name, values := range t.visit.Header {
			joined[name] = strings.Join(values, ", ")
		}
		delete(joined, "Content-Type") // it is that of the first request's body
		if err := t.send(ctx, "Network.setExtraHTTPHeaders", params{"headers": joined}, nil); err != nil {
			return err
		}
		t.header = t.visit.Header.Clone()
	}

	private := privateHeaders{header: http.Header{}}
	for name, values := range t.visit.Private {
		private.header[http.CanonicalHeaderKey(name)], private.origins = values, t.visit.PrivateTo
	}
	if !slices.Equal(private.origins, t.private.origins) {
		if err := t.send(ctx, "Fetch.enable", t.patterns(private.origins), nil); err != nil {
			return err
		}
	}
	t.locked(func() { t.private = private })
	return nil
}
