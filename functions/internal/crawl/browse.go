package crawl

import (
	"context"
	"fmt"
	"time"

	"github.com/trawl/trawl/functions/internal/html/obstacle"
	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/obtain/polite"
	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/workflow"
)

const (
	// challengeWait is how long a page that tests the browser is given to let it through.
	challengeWait = 10 * time.Second
	// leaveWait is how long a page that is there only to move on is given to do so.
	leaveWait = 5 * time.Second
)

// browsing is a task's work in a tab.
type browsing struct {
	*pageTask
	*polite.Pilot
	render.Tab
	// given are the cookies that the tab began with, and passed is set once it has confirmed a gate.
	given  []render.Cookie
	passed bool
	// stayed is the last response whose page was given time to move on.
	stayed *polite.Reply
	form   form
	role   workflow.SignInRole
	// stuck is the page on which an action has failed.
	stuck *polite.Reply
}

func (b *browsing) run(ctx context.Context) (reply *polite.Reply, err error) {
	if len(b.request.Render.Actions) > 0 {
		b.role = b.program.SignInRole(b.stepTask())
	}
	defer func() { err = b.form.spare(b.judgeLogin(reply, err)) }()
	clicks := b.request.Render.Clicks
	if b.Last != nil { // the page before this one is still in the tab
		b.Tab, b.given, clicks = b.tab, b.chain.Cookies(), 1
		b.Steer(b.Pilot)
	} else if reply, err = b.arrive(ctx); err != nil {
		return nil, err
	}
	for ; clicks > 0 && !b.Taken; clicks-- {
		b.form = form{} // the site has taken it
		if err := b.turn(ctx); err != nil {
			return nil, err
		}
		reply = nil
	}
	if reply == nil {
		if reply, err = b.look(ctx); err != nil {
			return nil, err
		}
	}
	if wait := b.answer.yield.NextWait; wait > 0 {
		if err := b.Do(ctx, func() error { return b.AwaitNext(ctx, wait) }); err != nil {
			return nil, err
		}
		if reply, err = b.look(ctx); err != nil {
			return nil, err
		}
	}
	return reply, b.finish(ctx, reply)
}

// arrive loads the task's URL, gets past what stands before its page, and does the step's actions.
// It returns the page if it has read it as it now stands.
func (b *browsing) arrive(ctx context.Context) (*polite.Reply, error) {
	if err := b.Do(ctx, func() error { return b.open(ctx) }); err != nil {
		return nil, err
	}
	reply, err := b.look(ctx)
	if failedAs(err, outcome.Challenged) {
		reply, err = b.sitOut(ctx, err)
	}
	if failedAs(err, outcome.Gated) && b.request.Gates != nil {
		reply, err = b.confirm(ctx, err)
	}
	r := b.request.Render
	// A step's own actions may be what passes a gate.
	if b.Taken || len(r.Actions) == 0 && r.Scroll == nil || err != nil && !failedAs(err, outcome.Gated) {
		return reply, err
	}
	if b.role.Actions > 0 && b.role.LaterPage && reply != nil {
		err = b.rejoin(ctx, reply)
	} else {
		err = b.actAll(ctx, r.Actions)
	}
	if err != nil || b.Taken {
		return nil, err
	}
	return nil, b.scroll(ctx)
}

func (b *browsing) open(ctx context.Context) (err error) {
	b.closeTab()
	if err := b.browser.Check(ctx); err != nil {
		return err
	}
	if b.tab, err = b.browser.Open(ctx, b.chain.Profile()); err != nil {
		return err
	}
	b.Tab, b.given = b.tab, b.chain.Cookies()
	b.Steer(b.Pilot)
	if len(b.given) > 0 {
		if err := b.SetCookies(ctx, b.given); err != nil {
			return err
		}
	}
	return b.Load(ctx, b.chain.Visit())
}

// look reads what the tab has come to, or the page that this moves on to if it has nothing else to
// show. The Pilot ends a chain of such pages, as it does any redirects.
func (b *browsing) look(ctx context.Context) (*polite.Reply, error) {
	for {
		reply, err := b.read(ctx)
		b.progress = obstacle.Shown
		if err == nil && b.html != nil && b.scriptsRan() {
			b.progress = obstacle.Progress(obstacle.Page{Status: reply.Status, HTML: reply.Body, Text: b.html.Text})
		}
		if b.progress != obstacle.Leaving || b.stayed == b.Last || !b.request.FollowRedirects {
			return reply, err
		}
		b.stayed = b.Last
		if err := b.Do(ctx, func() error { _, err := b.AwaitNavigation(ctx, leaveWait); return err }); err != nil {
			return nil, err
		}
	}
}

func (b *browsing) read(ctx context.Context) (reply *polite.Reply, err error) {
	if reply = b.Last; !b.Taken {
		var view render.View
		if err := b.Do(ctx, func() (err error) { view, err = b.View(ctx); return err }); err != nil {
			return nil, err
		}
		reply = b.Show(view)
		if err := b.hold.Reserve(ctx, int64(len(reply.Body))); err != nil {
			return nil, err
		}
		b.source, b.kind, b.download, b.rendered = outcome.Fetched, page.HTML, false, outcome.Rendered
	}
	b.parse(reply)
	err = b.inspect(reply)
	if passable := failedAs(err, outcome.Challenged) || failedAs(err, outcome.Gated) && b.request.Gates != nil; b.Refusal != nil && !passable {
		return nil, b.Refusal
	}
	return reply, err
}

// sitOut waits for a challenge that passes any real browser. It solves nothing.
func (b *browsing) sitOut(ctx context.Context, challenge error) (*polite.Reply, error) {
	var moved bool
	if err := b.Do(ctx, func() (err error) { moved, err = b.AwaitNavigation(ctx, challengeWait); return err }); err != nil {
		return nil, err
	} else if !moved {
		return nil, challenge
	}
	return b.look(ctx)
}

// confirm passes a gate, and loads the page again unless the site has led back to it.
func (b *browsing) confirm(ctx context.Context, gate error) (*polite.Reply, error) {
	if err := b.Handle(ctx, func() (err error) { b.passed, err = b.PassGate(ctx, b.request.Gates.Birth); return err }); err != nil {
		return nil, err
	} else if !b.passed {
		return nil, gate
	}
	if reply, err := b.look(ctx); err == nil && reply.URL == b.task.URL && b.lacking == "" {
		return reply, nil
	}
	return b.reload(ctx)
}

func (b *browsing) reload(ctx context.Context) (*polite.Reply, error) {
	if err := b.Reload(ctx, func() error { return b.Load(ctx, b.chain.Visit()) }); err != nil {
		return nil, err
	}
	return b.look(ctx)
}

func (b *browsing) scroll(ctx context.Context) error {
	scroll := b.request.Render.Scroll
	if scroll == nil {
		return nil
	}
	return b.Handle(ctx, func() (err error) { b.unscrolled, err = b.Scroll(ctx, *scroll); return err })
}

func (b *browsing) turn(ctx context.Context) error {
	r := b.request.Render
	var clicked bool
	if err := b.Click(ctx, func() (err error) { clicked, err = b.Turn(ctx, r.WaitAfterClick); return err }); err != nil {
		return err
	} else if !clicked {
		detail := fmt.Sprintf("%q was not there to be clicked on the way to it", r.Next) + b.whereabouts(ctx)
		return &polite.StopError{State: outcome.Failed, Reason: outcome.ActionFailed, Retry: true, Detail: detail}
	}
	return b.scroll(ctx)
}

// finish takes from the tab what outlasts it: its cookies, and a picture if one is asked for.
func (b *browsing) finish(ctx context.Context, reply *polite.Reply) error {
	b.shown = reply
	err := b.Do(ctx, func() error {
		held, err := b.Cookies(ctx)
		if err != nil {
			return err
		}
		if b.chain.KeepCookies(b.given, held); b.program.SignsIn() && !b.Taken { // a script may have opened a session that the page shows
			b.parse(reply)
			b.decoded(reply)
		}
		if shot := b.request.Render.Screenshot; shot != nil && !b.Taken {
			b.picture, err = b.Screenshot(ctx, shot.FullPage)
		}
		return err
	})
	if err == nil && b.passed {
		return b.chain.KeepPass(ctx)
	}
	return err
}
