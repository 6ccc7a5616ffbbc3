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

// loginCheck tells whether the end of a chain shows that the site does not let the job in.
type loginCheck struct{ *Chain }

// AtLogin returns how the task ends if a body is a login page that it has no use for, or else nil.
func (c *Chain) AtLogin(body *read.Body) *taskerr.Error { return loginCheck{c}.judge(body) }

// refusal returns how the task ends if the site has refused the job, or else nil.
func (l loginCheck) refusal(reply *read.Body, err error) *taskerr.Error {
	stop, stopped := errors.AsType[*taskerr.Error](err)
	credentials := l.request.Auth != nil || len(l.request.Private) > 0
	switch {
	case l.forRobots:
		return nil
	case err == nil:
		return l.judge(reply)
	case !stopped, stop.State == outcome.Open, stop.State == outcome.Duplicate:
		return nil
	case stop.AtLogin:
		return stop
	case stop.Reason == outcome.HTTPStatus(http.StatusUnauthorized) && credentials && l.session.program.Configured(cmp.Or(l.Final, l.task.URL)):
		refusal := *stop
		refusal.Reason, refusal.Detail = outcome.AuthFailed, "the site refused the configured credentials, with "+stop.Detail
		return &refusal
	case l.Hops == 0, stop.Retry, stop.Reason == outcome.AuthFailed, stop.Reason == outcome.ActionFailed, stop.Reason == outcome.RedirectNotFollowed && l.role().SendsPassword:
		return nil
	}
	return l.wall(l.Final, nil) // a login page is often off the site, or closed to robots
}

func (l loginCheck) judge(reply *read.Body) *taskerr.Error {
	final := cmp.Or(reply.URL, l.Final, l.task.URL)
	if html := reply.Parsed.HTML; html != nil {
		return l.wall(final, &html.Page)
	}
	// A step that reads JSON, a sitemap and a document have no page of their own.
	if shown := read.LoginCandidate(reply); shown != nil {
		defer shown.Release()
		return l.wall(final, shown)
	} else if l.Hops > 0 && len(reply.Bytes) > 0 {
		return l.wall(final, nil)
	}
	return nil
}

// judgeErrorPage is judge for the start of an error page, which no caller has parsed.
func (l loginCheck) judgeErrorPage(reply *read.Body) *taskerr.Error {
	shown := read.LoginCandidate(reply)
	if shown == nil {
		return nil
	}
	defer shown.Release()
	return l.wall(reply.URL, shown)
}

// wall judges the page at which the chain has ended. shown is nil if it could not be read.
func (l loginCheck) wall(final weburl.URL, shown *page.Page) *taskerr.Error {
	asked, followed := l.task.URL, l.session.plan.Scope != nil && l.session.plan.Config.Crawled(l.task.Step) && !l.task.Submitted && l.parent == nil
	if !login.IsWall(asked, final, shown) && (!followed || shown == nil || !login.IsFormless(final, shown)) {
		return nil
	}
	auth, role := l.request.Auth, l.role()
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
	stop := taskerr.Fail(outcome.AuthFailed, detail+"; "+l.advice(role))
	stop.AtLogin = true
	return stop
}

func (s *Sender) role() workflow.SignInRole {
	if s.parent != nil {
		return workflow.SignInRole{}
	}
	return s.session.program.SignInRole(workflow.Task{Step: s.task.Step, URL: s.task.URL, Input: s.task.Input})
}

func (l loginCheck) advice(role workflow.SignInRole) string {
	switch {
	case role.SendsPassword:
		return "check the credentials that the step sends"
	case l.request.Auth != nil:
		return "signing in did not open it, so check the credentials in the config's authentication"
	case l.session.plan.Config.HasCredentials():
		return "the session has ended or does not open it; with authentication.session_config.login_url, Trawl signs in again by itself"
	}
	return "if the job did not sign in, give it authentication, and if it did, its session has ended"
}
