package polite

import (
	"context"
	"net/http"
	"strings"

	"github.com/trawl/trawl/shared/weburl"
)

// gateCookies returns what the chain shows to a gate at u, as a Cookie header. Configured cookies
// go to the task's own site, and only to a configured origin if they hold a secret.
func (s *Sender) gateCookies(u weburl.URL) string {
	gates, program := s.request.Gates, s.session.program
	if gates == nil || u.Site() != s.page.Site() && !program.Configured(u) {
		return ""
	}
	var pairs []string
	for _, cookie := range s.offered {
		pairs = append(pairs, cookie.Name+"="+cookie.Value)
	}
	if program.Configured(u) || program.Scrub(gates.Cookie) == gates.Cookie {
		return mergeCookies(strings.Join(pairs, "; "), gates.Cookie)
	}
	return strings.Join(pairs, "; ")
}

// Offer adds cookies to the chain's requests to its task's site, in place of those offered before.
// The site's own and the configured ones win over them.
func (s *Sender) Offer(cookies []http.Cookie) { s.offered = cookies }

// KeepPass is for a chain that has got past a gate. It makes what it offered the job's cookies
// and its website's, and shares the site's cookies with the job's other workers.
func (s *Sender) KeepPass(ctx context.Context) error {
	u, jar, won := s.task.URL, s.session.jar, newJar()
	held := mergeCookies(s.request.Gates.Cookie, jar.header(u))
	for _, cookie := range s.offered {
		if !hasCookie(held, cookie.Name) {
			set := http.Header{"Set-Cookie": {cookie.Name + "=" + cookie.Value + "; Path=/"}}
			jar.accept(u, set)
			won.accept(originOf(u), set)
		}
	}
	s.offered = nil
	if err := s.keepForWebsite(ctx, won); err != nil {
		return err
	}
	return s.session.frontier.KeepPass(ctx, s.session.plan, u.Site(), jar.ofSite(u.Site()))
}

// TakePass adopts the cookies with which the job last got past this site's gate, and reports
// whether it ever has.
func (s *Sender) TakePass(ctx context.Context) (bool, error) {
	cookies, err := s.session.frontier.Pass(ctx, s.session.plan, s.task.URL.Site())
	jar := s.jar()
	jar.mu.Lock()
	defer jar.mu.Unlock()
	for _, cookie := range cookies {
		jar.replay(cookie)
	}
	return len(cookies) > 0, err
}
