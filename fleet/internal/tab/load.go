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
	"github.com/trawl/trawl/shared/outcome"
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
	t.used = false
	return nil
}

// setHeaders tells the browser of the visit's headers, where they differ from the last visit's.
func (t *Tab) setHeaders(ctx context.Context) error {
	if !maps.EqualFunc(t.header, t.visit.Header, slices.Equal) {
		joined := params{}
		for name, values := range t.visit.Header {
			joined[name] = strings.Join(values, ", ")
		}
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

// settle waits until no navigation is under way and the page has come as far as the visit asks.
func (t *Tab) settle(ctx context.Context) error {
	for {
		settled, err := t.await(ctx, tick, func() bool { return !t.frame.moving() && t.frame.failure == "" && t.reached() })
		if err != nil || settled && t.world.document == t.document() {
			return err
		}
		if settled {
			// This round trip also brings word of a refresh, which is announced just after the load.
			if err := t.makeWorld(ctx); err != nil {
				return err
			}
			continue
		}
		if t.now().Sub(t.course.began) <= t.visit.Timeout {
			continue
		}
		var readable bool
		t.locked(func() { readable = !t.frame.moving() && !t.frame.parsed.IsZero() })
		if readable && t.visit.Until == "networkidle" {
			return nil
		}
		return t.late(ctx)
	}
}

func (t *Tab) reached() bool {
	f := &t.frame
	switch t.visit.Until {
	case "domcontentloaded":
		return !f.parsed.IsZero()
	case "networkidle":
		neverIdle := !f.parsed.IsZero() && time.Since(f.parsed) > t.visit.Timeout/2
		return neverIdle || !f.loaded.IsZero() && t.traffic.idle(f.loaded)
	}
	return !f.loaded.IsZero()
}

// late stops a navigation that has had its time, and tells a slow page from a frozen one.
func (t *Tab) late(ctx context.Context) error {
	t.locked(func() { t.frame.request = "" })
	if err := t.send(ctx, "Page.stopLoading", nil, nil); err != nil && !isRefusal(err) {
		return err
	}
	if err := t.ping(ctx); err != nil {
		return err
	}
	return transient(outcome.Timeout, "the page on %s did not load within %s", t.course.url.Host(), t.visit.Timeout)
}

// follow waits for the navigation, if any, that has begun since the given document was shown.
func (t *Tab) follow(ctx context.Context, from string) error {
	var moved bool
	t.locked(func() { moved = t.frame.moving() || t.frame.document != from })
	if !moved {
		return nil
	}
	t.course.began = t.now()
	return t.settle(ctx)
}

// AwaitNavigation gives a page up to limit to move on by itself, and waits for the next to load.
func (t *Tab) AwaitNavigation(ctx context.Context, limit time.Duration) (moved bool, err error) {
	err = t.run(ctx, func(ctx context.Context) error {
		from := t.document()
		if _, err := t.await(ctx, limit, func() bool { return t.frame.request != "" || t.frame.document != from }); err != nil {
			return err
		}
		err := t.follow(ctx, from)
		moved = err == nil && t.document() != from
		return err
	})
	return moved, err
}
