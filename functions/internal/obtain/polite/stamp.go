package polite

import (
	"context"
	"fmt"
	"net/http"

	"github.com/trawl/trawl/functions/internal/obtain/variant"
	"github.com/trawl/trawl/functions/internal/read"
	"github.com/trawl/trawl/shared/weburl"
)

// Stamp returns what to store with the response to the chain's last request, which has the given header.
func (s *Sender) Stamp(response http.Header) variant.Stamp {
	if s.sent == nil {
		return nil
	}
	return s.sent.Stamp(s.session.program.StampKey, response)
}

// Gained reports whether the cookies of a reply have changed the job's settings, or opened a session.
func (s *Sender) Gained(reply *read.Body) (settings, session bool) {
	if s.sent == nil || len(reply.Header["Set-Cookie"]) == 0 {
		return false, false
	}
	return s.sent.Gained(s.describe(reply.URL))
}

// WouldGet reports whether the chain asks for its URL as did the one that got a stored response. It
// signs in if need be, since that may give cookies.
func (c *Chain) WouldGet(ctx context.Context, stored *Copy) (bool, error) {
	final, err := weburl.Parse(stored.URL)
	if err != nil || len(stored.Stamp) == 0 {
		return false, nil //nolint:nilerr // a copy that cannot be used is as good as none
	}
	if err := c.session.load(ctx, []weburl.URL{c.task.URL, final}); err != nil {
		return false, err
	}
	if err := c.signInFor(ctx, c.task.URL); err != nil {
		return false, err
	}
	c.hideGranted(c.task.URL)
	return c.describe(final).Gets(c.session.program.StampKey, stored.Stamp), nil
}

// describe returns the request that the chain would now make for u, which its own URL leads to.
func (s *Sender) describe(u weburl.URL) *variant.Request {
	held := s.jar().header(u)
	r := &variant.Request{Configured: s.configured(u), Cookies: variant.Pairs(held), Visit: s.session.program.Visit(), Header: s.usualHeader(u, held)}
	if u != s.task.URL { // they chose where it led
		r.Cookies = append(r.Cookies, variant.Pairs(s.jar().header(s.task.URL))...)
	}
	for _, cookie := range s.offered {
		if !hasCookie(held, cookie.Name) {
			r.Cookies = append(r.Cookies, cookie.Name+"="+cookie.Value)
		}
	}
	return r
}

// configured lists what the config has the chain say on its way to u. It holds secrets.
func (s *Sender) configured(u weburl.URL) []string {
	r, program := &s.request, s.session.program
	parts := []string{s.session.plan.TenantID.String(), fmt.Sprint(r.Header, s.session.plan.Config.Global.TLS)}
	add := func(name string, values ...any) { parts = append(parts, name+fmt.Sprintf("%q", values)) }
	if len(r.Private) > 0 || r.Auth != nil {
		add("private", r.Private, fmt.Sprint(program.Configured(s.task.URL), program.Configured(u)))
	}
	if r.Auth != nil {
		add("sign-in", r.Auth.SignIn.URL, r.Auth.SignIn.Body)
	}
	if r.Proxy != nil {
		add("proxy", r.Proxy)
	}
	if r.Gates != nil {
		add("gates", r.Gates.Cookie, r.Gates.Birth)
	}
	if revealed := program.Reveal(s.task.URL); revealed != s.task.URL {
		add("url", revealed)
	}
	if s.parent != nil { // a side chain is a plain GET
		return parts
	}
	if r.Method != http.MethodGet || r.Body != nil {
		add("body", r.Method, r.Body)
	}
	if r.Render != nil {
		add("browser", s.session.plan.Config.Fetcher(s.task.Step))
		for _, cookie := range r.Render.Cookies {
			add("cookie", cookie.Name, cookie.Value, cookie.Domain, cookie.Path)
		}
		for _, action := range r.Render.Actions {
			add("action", action.Value)
		}
	}
	return parts
}
