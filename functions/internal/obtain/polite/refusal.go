package polite

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/trawl/trawl/functions/internal/html/login"
	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/read"
	"github.com/trawl/trawl/functions/internal/taskerr"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// refusal returns how the task ends if the chain's end shows that the site does not let the job in.
func (c *Chain) refusal(reply *read.Body, err error) *taskerr.Error {
	stop, stopped := errors.AsType[*taskerr.Error](err)
	credentials := c.request.Auth != nil || len(c.request.Private) > 0
	switch {
	case c.forRobots:
		return nil
	case err == nil:
		return c.AtLogin(reply)
	case !stopped, stop.State == outcome.Open, stop.State == outcome.Duplicate:
		return nil
	case stop.AtLogin:
		return stop
	case stop.Reason == outcome.HTTPStatus(http.StatusUnauthorized) && credentials && c.session.program.Configured(cmp.Or(c.Final, c.task.URL)):
		refusal := *stop
		refusal.Reason, refusal.Detail = outcome.AuthFailed, "the site refused the configured credentials, with "+stop.Detail
		return &refusal
	case c.Hops == 0, stop.Retry, stop.Reason == outcome.AuthFailed, stop.Reason == outcome.ActionFailed, stop.Reason == outcome.RedirectNotFollowed && c.role().SendsPassword:
		return nil
	}
	return c.wall(c.Final, nil) // a login page is often off the site, or closed to robots
}

// AtLogin returns how the task ends if a reply is a login page that it has no use for, or else nil.
func (c *Chain) AtLogin(reply *read.Body) *taskerr.Error {
	final := cmp.Or(reply.URL, c.Final, c.task.URL)
	if html := reply.Parsed.HTML; html != nil {
		return c.wall(final, &html.Page)
	}
	// A step that reads JSON, a sitemap and a document have no page of their own.
	if shown := read.LoginCandidate(reply); shown != nil {
		defer shown.Release()
		return c.wall(final, shown)
	} else if c.Hops > 0 && len(reply.Bytes) > 0 {
		return c.wall(final, nil)
	}
	return nil
}

// forbiddenAtLogin is AtLogin for the start of an error page, which no caller has parsed.
func (c *Chain) forbiddenAtLogin(reply *read.Body) *taskerr.Error {
	shown := read.LoginCandidate(reply)
	if shown == nil {
		return nil
	}
	defer shown.Release()
	return c.wall(reply.URL, shown)
}

// wall judges the page at which the chain has ended. shown is nil if it could not be read.
func (c *Chain) wall(final weburl.URL, shown *page.Page) *taskerr.Error {
	asked, followed := c.task.URL, c.session.plan.Scope != nil && !c.task.Submitted && c.parent == nil
	if !login.IsWall(asked, final, shown) && (!followed || shown == nil || !login.IsFormless(final, shown)) {
		return nil
	}
	auth, role := c.request.Auth, c.role()
	askedForIt := login.IsURL(asked) || auth != nil && auth.SignIn.URL.Origin() == asked.Origin() && auth.SignIn.URL.Target() == asked.Target()
	switch {
	case followed && askedForIt:
		return taskerr.Skip(outcome.LoginPage, "it is a login page")
	case role.Leads && askedForIt, role.ReadsForm && auth == nil:
		return nil
	}
	detail := "the site answered with a login page"
	if final != asked {
		detail = "it redirects to a login page, " + final.String()
	}
	stop := taskerr.Fail(outcome.AuthFailed, detail+"; "+c.loginAdvice(role))
	stop.AtLogin = true
	return stop
}

func (c *Chain) role() workflow.SignInRole {
	if c.parent != nil {
		return workflow.SignInRole{}
	}
	return c.session.program.SignInRole(workflow.Task{Step: c.task.Step, URL: c.task.URL, Input: c.task.Input})
}

func (c *Chain) loginAdvice(role workflow.SignInRole) string {
	switch {
	case role.SendsPassword:
		return "check the credentials that the step sends"
	case c.request.Auth != nil:
		return "signing in did not open it, so check the credentials in the config's authentication"
	case c.session.plan.Config.HasCredentials():
		return "the session has ended or does not open it; with authentication.session_config.login_url, Trawl signs in again by itself"
	}
	return "if the job did not sign in, give it authentication, and if it did, its session has ended"
}
