package obtain

import (
	"context"
	"errors"
	"slices"

	"github.com/trawl/trawl/functions/internal/html/login"
	"github.com/trawl/trawl/functions/internal/read"
	"github.com/trawl/trawl/functions/internal/taskerr"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
)

// rejoin does the actions of a step that signs in, on a later page of its list. Those that sign in
// are done only if the session has ended. They lead to the list's first page, as may the others, so
// the tab is brought back to its own.
func (b *browsing) rejoin(ctx context.Context, shown *read.Body) error {
	actions, signIn := b.Request.Render.Actions, b.role.Actions
	html := shown.Parsed.HTML
	lapsed := html != nil && login.IsWall(b.Task.URL, shown.URL, &html.Page) || actions[signIn-1].Optional && shown.Parsed.Yield.ItemCount == 0
	if lapsed {
		if err := b.actAll(ctx, actions); err != nil || b.Taken || !b.role.OwnURL {
			return err
		}
		now, err := b.look(ctx)
		if err != nil || b.chain.AtLogin(now) != nil {
			return err
		}
		b.form = form{} // the site has taken it
		if shown, err = b.reload(ctx); err != nil {
			return err
		}
	}
	rest := actions[signIn:]
	// A wait between signing in and another action is for the page that signing in leads to.
	rest = rest[max(0, slices.IndexFunc(rest, func(action config.Action) bool { return action.Type != "wait" })):]
	for _, action := range rest {
		if err := b.act(ctx, action); err != nil || b.Taken {
			return err
		} else if !b.role.OwnURL || action.Type == "wait" {
			continue
		}
		now, err := b.look(ctx)
		if err == nil && now.URL.WithoutRoute() != shown.URL.WithoutRoute() {
			_, err = b.reload(ctx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// judgeLogin names what has become of a tab that has ended on a login page, which an action that
// waits for the page behind it only shows by failing. err is how its work ended.
func (b *browsing) judgeLogin(ctx context.Context, body *read.Body, err error) error {
	failure, failed := errors.AsType[*taskerr.Error](err)
	signsIn := b.role.Actions > 0
	switch {
	case err == nil && signsIn:
	case failed && failure.Reason == outcome.ActionFailed && b.stuck != nil && (b.form.sent || !signsIn || b.role.LaterPage && !b.form.filled):
		body = b.stuck
		body.Parsed = b.Parse(ctx, body)
	default:
		return err
	}
	stop := b.chain.AtLogin(body)
	if stop == nil {
		return err
	} else if failed {
		stop.Detail += " (" + failure.Detail + ")"
	}
	// The next page would send the same password. If none was sent, another attempt signs in again.
	stop.Fatal, stop.Retry = signsIn && b.form.sent, signsIn && !b.form.sent && b.role.LaterPage
	return stop
}
