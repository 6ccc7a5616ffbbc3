package polite

import (
	"context"

	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/weburl"
)

// Profile returns what the chain's tab is to be made with.
func (c *Chain) Profile() render.Profile {
	plan, r := c.session.plan, c.request.Render
	hosts := c.session.frontier // not the session, which a tab would keep alive
	return render.Profile{
		Job: plan.JobID, Step: c.task.Step, Priority: plan.Priority,
		Viewport: r.Viewport, JavaScript: r.JavaScript, Images: r.Images,
		UserAgent: c.request.Header.Get("User-Agent"), Agent: c.session.userAgent,
		TLS: plan.Config.Global.TLS, Proxy: c.request.Proxy,
		Named: func(ctx context.Context, host string) bool {
			u, err := weburl.Parse("http://" + host)
			if err != nil {
				return false
			}
			known, err := hosts.Hosts(ctx, plan, []weburl.URL{u})
			return err == nil && known[0].Named
		},
	}
}

// Visit returns how the chain's tab is to load its page. Cookies go by way of Cookies.
func (c *Chain) Visit() render.Visit {
	r, program := c.request.Render, c.session.program
	return render.Visit{
		URL: program.Reveal(c.task.URL), Method: c.method(), Body: c.body(),
		Header: without(c.request.Header, "User-Agent"), Private: without(c.private(), "Cookie"), PrivateTo: program.Origins(),
		Until: r.WaitUntil, Timeout: r.PageLoad, SelectorWait: r.SelectorWait, Items: r.Items, Next: r.Next,
	}
}
