package polite

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/trawl/trawl/functions/internal/html/charset"
	"github.com/trawl/trawl/functions/internal/html/login"
	"github.com/trawl/trawl/functions/internal/read"
	"github.com/trawl/trawl/functions/internal/taskerr"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// maxLoginRefresh is the longest that a page which says "you are signed in" stays before it moves on.
const maxLoginRefresh = 5 * time.Second

// sessionLogin is one try at opening a session, the way that a person's browser does.
type sessionLogin struct {
	// chain is the one that needs the session.
	chain *Chain
	auth  *workflow.Auth
	grant *grant
	// given holds the configured fields, if the body is a form.
	given url.Values
}

// openSession loads the login form if there is one, sends it, and checks that the site took it.
func openSession(ctx context.Context, c *Chain) (*grant, error) {
	s := &sessionLogin{chain: c, auth: c.request.Auth, grant: &grant{jar: newJar()}, given: c.request.Auth.SignIn.Fields()}
	post, err := s.prepare(ctx)
	if err != nil {
		return nil, err
	}
	s.grant.jar.takeChanged()
	reply, err := post.get(ctx, post.task.URL)
	if err := s.check(post, reply, err); err != nil {
		return nil, err
	}
	return s.grant, nil
}

// side returns a chain for u that has the new session's cookies, and follows a page's own refresh.
func (s *sessionLogin) side(u weburl.URL) *Chain {
	side := s.chain.signInSide(u)
	side.grant, side.forLogin = s.grant, true
	return side
}

// loginRefresh returns where a page that is met while signing in moves on to, or the zero URL.
func loginRefresh(program *workflow.Program, reply *read.Body) weburl.URL {
	shown := read.LoginCandidate(reply)
	if shown == nil {
		return weburl.URL{}
	}
	defer shown.Release()
	if refresh := shown.Refresh; refresh.URL != reply.URL && !refresh.InNoscript && refresh.Delay <= maxLoginRefresh {
		return program.Reveal(refresh.URL)
	}
	return weburl.URL{}
}

// prepare returns the chain that posts the credentials, with all that the form adds to them.
func (s *sessionLogin) prepare(ctx context.Context) (*Chain, error) {
	program, in := s.chain.session.program, s.auth.SignIn
	target := program.Conceal(in.URL)
	if len(s.given) == 0 {
		return s.side(target).posting(in.ContentType, in.Body), nil
	}
	from, body := target, in.Body
	reply, err := s.load(ctx, target)
	if err != nil {
		return nil, err
	}
	if shown := read.LoginCandidate(reply); shown != nil {
		defer shown.Release()
		if form, ok := login.FindForm(shown, s.given); ok {
			rest, action, posts := form.Fill(s.given)
			if from = reply.URL; len(rest) > 0 {
				body = bytes.Join([][]byte{[]byte(rest.Encode()), body}, []byte("&"))
			}
			if posts {
				if target, err = s.actionURL(reply.URL, shown.Base, action); err != nil {
					return nil, err
				}
			}
		} else if err := read.Outage(reply); err != nil {
			return nil, err
		}
	}
	post := s.side(target).posting(in.ContentType, body)
	// Django, for one, takes no form over HTTPS without these. The query may hold a secret.
	post.request.Header = with(with(post.request.Header, "Origin", from.Origin()), "Referer", from.Origin()+from.Path())
	return post, nil
}

// load gets the page at login_url. The reply is empty if that URL only takes a POST, which it may
// say by any status, even 500. So that one counts as an outage only until it has come twice.
func (s *sessionLogin) load(ctx context.Context, u weburl.URL) (*read.Body, error) {
	for try := 1; ; try++ {
		get := s.side(u)
		reply, err := get.get(ctx, u)
		stop, stopped := errors.AsType[*taskerr.Error](err)
		switch broken := get.Status == http.StatusInternalServerError; {
		case !stopped:
			return reply, err
		case broken && try == 1:
		case stop.State == outcome.Open, stop.Retry && !broken && get.Status != http.StatusNotImplemented:
			return nil, err
		default:
			return &read.Body{}, nil
		}
	}
}

// actionURL returns where a form posts to, if the credentials may go there: a page is not trusted with that choice.
func (s *sessionLogin) actionURL(at, base weburl.URL, action string) (weburl.URL, error) {
	program, named := s.chain.session.program, s.auth.SignIn.URL
	target := at
	if action != "" {
		resolved, err := program.Reveal(base).Resolve(action)
		if err != nil { // such as "javascript:"
			return program.Conceal(named), nil //nolint:nilerr // then a script posts it, presumably to login_url
		}
		target = program.Adopt(resolved)
	}
	bare := func(u weburl.URL) string { return strings.TrimPrefix(u.Host(), "www.") }
	twin := bare(target) == bare(named) && (target.Scheme() == "https" || named.Scheme() == "http")
	if !twin && !program.Configured(target) {
		return target, taskerr.Fail(outcome.AuthFailed, fmt.Sprintf(
			"the login form is sent to %s, which is not an origin that the config names; if it is to have the credentials, give a login_url there", target.Origin()))
	}
	return target, nil
}

// check returns an error unless the end of the POST's chain shows that the session is open.
func (s *sessionLogin) check(post *Chain, reply *read.Body, err error) error {
	jar := s.grant.jar
	answer := login.Answer{Sent: post.task.URL, Final: cmp.Or(post.Final, post.task.URL), Given: s.given, NewCookie: len(jar.takeChanged()) > 0}
	answer.AnyCookie = !jar.isEmpty() || s.chain.request.Private.Get("Cookie") != ""
	if err == nil {
		err = read.Outage(reply)
	}
	_, stopped := errors.AsType[*taskerr.Error](err)
	switch {
	case stopped && post.Hops > 0 && answer.NewCookie && s.auth.SignedIn == nil:
		return nil // the session is open, whatever became of the page that it leads to
	case err != nil:
		return err
	case s.auth.SignedIn != nil:
		if text, _ := charset.Decode(reply.Bytes, reply.Header.Get("Content-Type")); !s.auth.SignedIn.Matches(text) {
			return taskerr.Fail(outcome.AuthFailed, fmt.Sprintf("signed_in, %q, matches nothing at %s; check the credentials", s.auth.SignedIn.Source, answer.Final.Path()))
		}
		return nil
	}
	if answer.Body, answer.Page = reply.Bytes, read.LoginCandidate(reply); answer.Page != nil {
		defer answer.Page.Release()
	}
	if sign := answer.Refusal(); sign != "" {
		return taskerr.Fail(outcome.AuthFailed, "the site did not take the credentials: "+sign)
	}
	return nil
}
