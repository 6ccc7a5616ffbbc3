package tab

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/outcome"
)

// execute runs a script in the page's own world. It may be an expression, a function, or the body
// of an async function.
func (a *actor) execute(ctx context.Context, script string, limit time.Duration) error {
	expression := strings.TrimRight(script, "; \t\r\n")
	reply, err := a.runScript(ctx, "(async () => { await (v => typeof v === 'function' ? v() : v)((\n"+expression+"\n)) })()", limit)
	if err != nil {
		return err
	}
	// What an async function throws is "Uncaught (in promise)", so this one did not compile.
	if reply.ExceptionDetails != nil && reply.ExceptionDetails.Text == "Uncaught" {
		if reply, err = a.runScript(ctx, "(async () => {\n"+script+"\n})()", limit); err != nil {
			return err
		}
	}
	if thrown := reply.ExceptionDetails; thrown != nil {
		// The message is left out, since it may quote what was typed into the page.
		kind := cmp.Or(thrown.Exception.ClassName, "an error")
		return &render.Error{Reason: outcome.ActionFailed, Detail: "the script threw " + kind, Retry: kind != "SyntaxError"}
	}
	return nil
}

func (a *actor) runScript(ctx context.Context, expression string, limit time.Duration) (evaluation, error) {
	var reply evaluation
	var failure error
	p := params{"expression": expression, "awaitPromise": true, "userGesture": true, "timeout": limit.Milliseconds()}
	returned := a.nav.conn.start(func() error { return exchange(a.nav.conn.session, "Runtime.evaluate", p, &reply) }, &failure)
	from, began := a.nav.monitor.document(), a.nav.now()
	ok, err := a.nav.await(ctx, limit, returned)
	switch {
	case err != nil:
		return evaluation{}, err
	case ok && a.nav.conn.callError(failure) == nil:
		return reply, nil
	}
	inTime := a.nav.now().Sub(began) < limit
	if err := a.nav.ping(ctx); err != nil {
		return evaluation{}, err
	}
	if inTime && a.nav.monitor.document() != from {
		return evaluation{}, nil // the script ended with its page
	}
	return evaluation{}, transient(outcome.ActionFailed, "the script did not end within %s", limit)
}
