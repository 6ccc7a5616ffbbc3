package polite

import (
	"context"
	"net/http"

	"github.com/trawl/trawl/functions/internal/html/charset"
	"github.com/trawl/trawl/functions/internal/read"
	"github.com/trawl/trawl/functions/internal/taskerr"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// submitStepForm loads the page with the step's form and submits that at once, so that its tokens are
// fresh at every try, and are never stored.
func (c *Chain) submitStepForm(ctx context.Context, _ weburl.URL) (*read.Body, error) {
	c.Restart()
	stored := c.Copy
	c.Copy, c.asGET = nil, true
	shown, err := c.get(ctx, c.task.URL)
	if c.Copy = stored; err != nil {
		return nil, err
	}
	defer shown.Release()
	if wall := shown.Parsed.Err; taskerr.Is(wall, outcome.Challenged) {
		return nil, wall
	}
	text, enc := charset.Decode(shown.Bytes, c.reader.ContentType(shown))
	form, err := c.session.program.FillForm(c.reader.StepTask(), workflow.Answer{URL: shown.URL, Text: text, Charset: enc, Stop: ctx.Done()})
	if err == nil {
		return c.submit(ctx, shown.URL, form)
	} else if stop := c.AtLogin(shown); stop != nil {
		return nil, stop
	} else if shown.Parsed.Err != nil {
		return nil, shown.Parsed.Err
	}
	return nil, taskerr.OfProgram(err, outcome.BadContent)
}

// submitNextForm submits the form that the page before has left with the task.
func (c *Chain) submitNextForm(ctx context.Context, _ weburl.URL) (*read.Body, error) {
	// The form may hold what signing in gave.
	if _, err := patiently(ctx, c, func() (*read.Body, error) { return nil, c.signInFor(ctx, c.task.URL) }); err != nil {
		return nil, err
	}
	c.hideGranted(c.task.URL)
	form, err := c.session.program.NextForm(c.reader.StepTask())
	if err != nil {
		return nil, taskerr.OfProgram(err, outcome.BadContent)
	}
	return c.submit(ctx, c.task.URL, form)
}

// submit sends a form of the page at from.
func (c *Chain) submit(ctx context.Context, from weburl.URL, form workflow.FormRequest) (*read.Body, error) {
	c.Restart()
	r := &c.request
	r.Method, r.Body = form.Method, form.Body
	r.Header, r.Private = without(without(r.Header, "Content-Type"), "Origin"), without(r.Private, "Content-Type")
	if form.Method == http.MethodPost {
		r.Header = with(with(r.Header, "Content-Type", form.ContentType), "Origin", from.Origin())
	}
	if c.referrer = c.referrerOf(from, form.URL); form.URL != c.task.URL {
		c.Final, c.Hops = form.URL, 1
	}
	return c.get(ctx, form.URL)
}
