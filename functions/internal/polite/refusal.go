package polite

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/trawl/trawl/functions/internal/login"
	"github.com/trawl/trawl/shared/outcome"
)

// refusal returns a failure if the chain's end shows that the site does not let the job in.
func (c *Chain) refusal(reply *Reply, err error) *StopError {
	stop, stopped := errors.AsType[*StopError](err)
	if c.forRobots || err != nil && (!stopped || stop.State == outcome.Open) {
		return nil
	}
	credentials := c.request.Auth != nil || len(c.request.Private) > 0
	if stopped && stop.Reason == outcome.HTTPStatus(http.StatusUnauthorized) && credentials &&
		c.session.program.Configured(cmp.Or(c.Final, c.task.URL)) {
		refusal := *stop
		refusal.Reason, refusal.Detail = outcome.AuthFailed, "the site refused the configured credentials, with "+stop.Detail
		return &refusal
	}
	advice := c.loginAdvice()
	if advice == "" || c.Hops == 0 {
		return nil
	}
	var body []byte
	if err == nil {
		body = reply.Body
	}
	if login.Wall(c.task.URL, c.Final, body) {
		return Fail(outcome.AuthFailed, "it redirects to a login page, "+c.Final.String()+"; "+advice)
	}
	return nil
}

// loginAdvice says what to do about a login page, or "" if it is to be taken as any other page.
func (c *Chain) loginAdvice() string {
	const check = "check the credentials in the config's authentication"
	job := &c.session.plan.Config
	if job.Global.Authentication.Type != "" {
		return check
	} else if len(job.Steps) == 0 {
		return ""
	}
	switch step := &job.Steps[c.task.Step]; {
	case step.Config.Authentication != nil && step.Config.Authentication.Type != "":
		return check
	case step.InputFrom == "" && c.parent == nil:
		return "the site needs authentication, which the config does not give"
	}
	return ""
}
