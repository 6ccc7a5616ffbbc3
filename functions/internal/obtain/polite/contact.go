package polite

import (
	"errors"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/taskerr"
	"github.com/trawl/trawl/shared/outcome"
)

// noteContact reports whether the request was answered, from which the frontier tells an outage.
func (f *inflight) noteContact(verdict frontier.Verdict, err error) {
	c, s := f.chain, f.chain.session
	stop, stopped := errors.AsType[*taskerr.Error](err)
	switch {
	case verdict.Health == frontier.Well && (err == nil || c.Status != 0):
		s.mu.Lock()
		defer s.mu.Unlock()
		s.contact.Answer(f.url.Origin(), time.Now())
	case !stopped || verdict.Health == frontier.Unknown:
	case c.Status == 0 && (stop.Retry || stop.Reason == outcome.DNSError), c.forRobots && stop.Retry && stop.NotBefore.IsZero():
		s.noteMiss(frontier.Miss{
			Origin: f.url.Origin(), Cause: stop.Detail, Began: f.began,
			Unreached: stop.OriginDown || stop.Reason == outcome.DNSError, First: stop.Retry && c.task.Attempts == 0,
		})
	}
}

func (s *Session) noteMiss(miss frontier.Miss) {
	miss.Cause = s.program.Scrub(miss.Cause)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.contact.Misses = append(s.contact.Misses, miss)
}
