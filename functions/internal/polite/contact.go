package polite

import (
	"errors"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/outcome"
)

// noteContact reports whether the request was answered, from which the frontier tells an outage.
func (t *trip) noteContact(verdict frontier.Verdict, err error) {
	c, s := t.chain, t.chain.session
	s.mu.Lock()
	defer s.mu.Unlock()
	stop, stopped := errors.AsType[*StopError](err)
	switch {
	case verdict.Health == frontier.Well && (err == nil || c.Status != 0):
		s.contact.Answer(t.url.Origin(), time.Now())
	case !stopped || verdict.Health == frontier.Unknown:
	case c.Status == 0 && (stop.Retry || stop.Reason == outcome.DNSError), c.forRobots && stop.Retry && stop.NotBefore.IsZero():
		s.contact.Misses = append(s.contact.Misses, frontier.Miss{
			Origin: t.url.Origin(), Cause: s.program.Scrub(stop.Detail), Began: t.began,
			Unreached: stop.OriginDown || stop.Reason == outcome.DNSError, First: stop.Retry && c.task.Attempts == 0,
		})
	}
}
