package obtain

import (
	"context"
	"errors"
	"fmt"

	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/taskerr"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
)

// form is how far a step's actions have come with one.
type form struct{ filled, sent bool }

// spare makes a failure final once the form may have been sent. Another attempt would send it
// again, and a few wrong passwords lock an account.
func (f form) spare(err error) error {
	stop, ok := errors.AsType[*taskerr.Error](err)
	if !ok || !stop.Retry || !f.sent {
		return err
	}
	final := *stop
	final.Retry, final.Detail = false, stop.Detail+"; it is not tried again, since that would send the form again"
	return &final
}

// actAll does actions in order, until one leads to a download.
func (b *browsing) actAll(ctx context.Context, actions []config.Action) error {
	for _, action := range actions {
		if err := b.act(ctx, action); err != nil || b.Taken {
			return err
		}
	}
	return nil
}

// act does one of the step's actions.
func (b *browsing) act(ctx context.Context, action config.Action) error {
	if b.Request.Render.TypesSecret && action.Value != "" && !b.Program.Configured(b.Last.URL) {
		return taskerr.Fail(outcome.ActionFailed, "an action would type an ENV value at "+b.Last.URL.Origin()+", which is not an origin that the config names")
	}
	requests := b.chain.Requests
	err := b.Handle(ctx, func() error { return b.Act(ctx, action) })
	failed := taskerr.Is(err, outcome.ActionFailed)
	pressed := action.Type == "click" && !failed || action.Type == "execute_script"
	b.form.filled = b.form.filled || action.Type == "fill" && !failed
	b.form.sent = b.form.sent || b.form.filled && (pressed || b.chain.Requests > requests)
	if stop, ok := errors.AsType[*taskerr.Error](err); ok && failed {
		stop.Detail += b.whereabouts(ctx)
	}
	return err
}

// whereabouts names the page that the tab shows, if it can be read. Its query may hold what was typed.
func (b *browsing) whereabouts(ctx context.Context) string {
	b.Steer(nil) // the task is over, so the page may go nowhere
	view, err := b.View(ctx)
	if err != nil {
		return ""
	}
	b.stuck = b.Show(view)
	title := page.Read(view.HTML, "text/html; charset=utf-8", view.URL, page.Options{Rendered: true}).Title
	return fmt.Sprintf(", on the page %.100q at %s", b.Program.Mask(title), b.stuck.URL.Path()) // masked first, since a cut could hide a secret from the search
}
