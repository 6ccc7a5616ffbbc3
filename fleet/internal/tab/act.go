package tab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
)

// actor carries out a config's actions.
type actor struct {
	nav     *navigator
	scripts *scripts
	mouse   *mouse
}

// Act does one action, and waits for any navigation that it causes. An optional action's own
// failure is passed over, but not that of the page or of a navigation.
func (t *Tab) Act(ctx context.Context, action config.Action) error {
	return t.nav.onPage(ctx, func(ctx context.Context) error {
		from := t.monitor.document()
		err := t.actor.act(ctx, action, cmp.Or(milliseconds(action.Timeout), t.nav.visit.SelectorWait))
		if failure, ok := errors.AsType[*render.Error](err); ok && failure.Reason == outcome.ActionFailed {
			if action.Optional {
				return nil
			}
			name := action.Type
			if action.Selector != "" {
				name += fmt.Sprintf(" on %q", action.Selector)
			}
			return &render.Error{Reason: failure.Reason, Retry: failure.Retry, Detail: fmt.Sprintf("the action %s failed: %s", name, failure.Detail)}
		}
		if err != nil {
			return err
		}
		if action.Type != "wait" {
			if err := t.nav.react(ctx, from); err != nil {
				return err
			}
		}
		if action.Type != "scroll" {
			if err := t.nav.pause(ctx, milliseconds(action.Delay)); err != nil {
				return err
			}
		}
		return t.nav.follow(ctx, from)
	})
}

func milliseconds(n int) time.Duration { return time.Duration(n) * time.Millisecond }

func (a *actor) act(ctx context.Context, action config.Action, limit time.Duration) error {
	switch action.Type {
	case "wait":
		if action.Selector != "" {
			if err := a.insist(ctx, limit, "present", action.Selector); err != nil {
				return err
			}
		}
		return a.nav.pause(ctx, milliseconds(action.Duration))
	case "click", "hover":
		if err := a.insist(ctx, limit, "choose", action.Selector, action.Type == "click"); err != nil {
			return err
		}
		return a.mouse.point(ctx, action.Type == "click")
	case "fill":
		return a.insist(ctx, limit, "fill", action.Selector, action.Value)
	case "scroll":
		return a.scrollBy(ctx, action)
	case "execute_script":
		return a.execute(ctx, action.Script, limit)
	}
	return final(outcome.ActionFailed, "there is no such action")
}

// insist calls a script, which returns what stands in its way, until nothing does.
func (a *actor) insist(ctx context.Context, limit time.Duration, function string, args ...any) error {
	var obstacle string
	ok, err := a.nav.poll(ctx, limit, func() (bool, error) {
		err := a.scripts.evaluate(ctx, &obstacle, function, args...)
		return obstacle == "", err
	})
	if err != nil || ok {
		return err
	}
	return transient(outcome.ActionFailed, "%s after %s", obstacle, limit)
}

// react lets the page's handlers run, and waits for a navigation that they begin.
func (n *navigator) react(ctx context.Context, from string) error {
	if err := n.pause(ctx, tick); err != nil {
		return err
	}
	if err := n.ping(ctx); err != nil {
		return err
	}
	return n.follow(ctx, from)
}
