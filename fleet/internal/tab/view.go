package tab

import (
	"context"

	"github.com/mxschmitt/playwright-go"

	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

const (
	// maxPage is the size of the largest page, in bytes.
	maxPage = 10 << 20
	// maxPicture is the longest side of a screenshot in pixels, which bounds the memory it takes.
	maxPicture = 16384
)

// View returns the page as it now stands, after any navigation that is under way.
func (t *Tab) View(ctx context.Context) (view render.View, err error) {
	err = t.nav.onPage(ctx, func(ctx context.Context) (err error) {
		var closedFrames bool
		if view, closedFrames, err = t.view(ctx, map[int]string{}); err != nil || !closedFrames {
			return err
		}
		document := t.monitor.document()
		bodies, err := t.scripts.frameBodies(ctx, view.URL)
		if err != nil || len(bodies) == 0 {
			return err
		}
		if view, _, err = t.view(ctx, bodies); err == nil && t.monitor.document() != document { // they were another page's
			view, _, err = t.view(ctx, map[int]string{})
		}
		return err
	})
	return view, err
}

// view also reports whether the page has frames that its scripts cannot read. bodies stand for those.
func (t *Tab) view(ctx context.Context, bodies map[int]string) (_ render.View, closedFrames bool, _ error) {
	var seen struct {
		URL, HTML              string
		TooLarge, ClosedFrames bool
	}
	if err := t.scripts.evaluate(ctx, &seen, "view", maxPage, bodies); err != nil {
		return render.View{}, false, err
	}
	if seen.TooLarge || len(seen.HTML) > maxPage {
		return render.View{}, false, errTooLarge
	}
	u, err := weburl.Parse(seen.URL)
	if err != nil {
		return render.View{}, false, final(outcome.NotAPage, "the browser shows no web page")
	}
	return render.View{URL: u, HTML: []byte(seen.HTML)}, seen.ClosedFrames, nil
}

// Screenshot returns a PNG of the window or of the whole page, cut off at maxPicture.
func (t *Tab) Screenshot(ctx context.Context, fullPage bool) ([]byte, error) {
	options := playwright.PageScreenshotOptions{
		FullPage: &fullPage,
		Clip:     &playwright.Rect{Width: maxPicture, Height: maxPicture},
		Timeout:  new(float64(t.nav.visit.Timeout.Milliseconds())),
	}
	var png []byte
	err := t.nav.onPage(ctx, func(ctx context.Context) error {
		err := t.nav.call(ctx, func() (err error) {
			png, err = t.conn.page.Screenshot(options)
			return err
		})
		if !isRefusal(err) {
			return err
		}
		if frozen := t.nav.ping(ctx); frozen != nil {
			return frozen
		}
		return transient(outcome.ActionFailed, "the screenshot failed: %v", err)
	})
	if err != nil {
		return nil, err
	}
	return png, nil
}
