package crawl

import (
	"context"
	"errors"
	"sync"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/html/obstacle"
	"github.com/trawl/trawl/functions/internal/obtain/polite"
	"github.com/trawl/trawl/shared/outcome"
)

func failedAs(err error, reason outcome.Reason) bool {
	stop, stopped := errors.AsType[*polite.StopError](err)
	return stopped && stop.Reason == reason
}

// overHTTP gets the page with plain requests. At a gate it tries once more: with the cookies that
// the job has won there, or else with those that gates commonly take.
func (t *pageTask) overHTTP(ctx context.Context) (*polite.Reply, error) {
	reply, gate := t.get(ctx)
	if t.request.Gates == nil || !failedAs(gate, outcome.Gated) {
		return reply, gate
	}
	habit := t.habits.of(t.plan, t.task.URL.Host())
	switch won, err := t.chain.TakePass(ctx); {
	case err != nil:
		return nil, err
	case won:
		return t.getAgain(ctx)
	case habit.defaultsFailed.Load():
		return nil, gate
	}
	t.chain.Offer(obstacle.DefaultCookies(t.request.Gates.Birth))
	defer t.chain.Offer(nil)
	reply, err := t.getAgain(ctx)
	if err == nil {
		return reply, t.chain.KeepPass(ctx)
	} else if failedAs(err, outcome.Gated) {
		habit.defaultsFailed.Store(true)
	}
	return nil, err
}

func (t *pageTask) get(ctx context.Context) (*polite.Reply, error) {
	reply, err := t.chain.Get(ctx)
	if err != nil {
		return nil, err
	}
	return reply, t.inspect(reply)
}

func (t *pageTask) getAgain(ctx context.Context) (*polite.Reply, error) {
	t.chain.Restart()
	return t.get(ctx)
}

// pastGate gets a page whose gate plain cookies did not open. One task of a host confirms the gate
// in a browser, and those that waited for it go on over plain HTTP with the cookies that it won.
func (t *pageTask) pastGate(ctx context.Context) (*polite.Reply, error) {
	gate := t.habits.of(t.plan, t.task.URL.Host()).gate
	select {
	case gate <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	leave := sync.OnceFunc(func() { <-gate })
	defer leave()
	won, err := t.chain.TakePass(ctx)
	if err != nil {
		return nil, err
	} else if !won {
		return t.winPass(ctx)
	}
	leave()
	reply, err := t.getAgain(ctx)
	if t.wantsMore(err) == "" {
		return reply, err
	}
	// The site keeps its answer where only a browser has it, or its pages need one anyway.
	if reply, err = t.inBrowser(ctx); t.helped(err) {
		t.remember(frontier.TierBrowser)
	}
	return reply, err
}

// winPass gets the page in a browser. If that wins no cookie, the host's other pages need one too,
// and are not to queue at the gate one by one.
func (t *pageTask) winPass(ctx context.Context) (*polite.Reply, error) {
	reply, err := t.inBrowser(ctx)
	if !t.helped(err) {
		return reply, err
	}
	won, err := t.chain.TakePass(ctx)
	if err == nil && !won {
		t.remember(frontier.TierBrowser)
	}
	return reply, err
}
