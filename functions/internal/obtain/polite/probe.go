package polite

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/taskerr"
)

// probeFor is how long a probe's finding stands, so that a site's broken pages cost it few requests more.
const probeFor = time.Minute

// probe is a request for robots.txt that asks only whether its origin still answers.
type probe struct {
	at   time.Time
	down bool
}

// blameOrigin marks the failure of a URL's last attempt as its origin's, if robots.txt now fails too.
// One URL that hangs up or meets a gateway's error cannot tell a broken page from a site that is down.
func (r robotsTxt) blameOrigin(ctx context.Context, crawlDelay time.Duration, stop *taskerr.Error) {
	s, entry := r.parent.session, r.entry
	if entry.lock.Acquire(ctx, 1) != nil {
		return
	}
	defer entry.lock.Release(1)
	if last := entry.probe; time.Since(last.at) > probeFor || last.down && last.at.Before(s.doubtBefore) {
		entry.probe = r.probe(ctx, crawlDelay)
	}
	if stop.OriginDown = entry.probe.down; stop.OriginDown {
		s.noteMiss(frontier.Miss{Origin: r.url.Origin(), Cause: stop.Detail, Began: entry.probe.at, Unreached: true})
	}
}

func mayBeOutage(c *Chain, stop *taskerr.Error) bool {
	job := &c.session.plan.Config
	attempts := job.Retry(c.task.Step).MaxAttempts
	last := c.parent == nil && attempts > 1 && c.task.Attempts+1 >= attempts
	unanswered := c.Status == 0 || c.Status >= http.StatusBadGateway && c.Status <= http.StatusGatewayTimeout
	return job.Global.RespectRobots && last && unanswered && stop.Retry && !stop.OriginDown && stop.NotBefore.IsZero()
}

// probe returns the zero probe if the host allowed no request.
func (r robotsTxt) probe(ctx context.Context, crawlDelay time.Duration) probe {
	chain := r.chain()
	chain.probing, chain.patient = true, r.parent.Outage // it waits for a breaker's rest, but not for a slow rate
	chain.Load = loadUpTo(0)
	began := time.Now()
	_, err := chain.exchange(ctx, chain.task.URL, crawlDelay)
	stop, stopped := errors.AsType[*taskerr.Error](err)
	if err != nil && !stopped {
		return probe{}
	}
	return probe{at: began, down: stopped && stop.Retry && stop.NotBefore.IsZero()}
}
