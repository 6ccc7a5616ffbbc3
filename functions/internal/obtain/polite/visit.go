package polite

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/weburl"
)

const namedCached = 256

// Profile returns what the chain's tab is to be made with.
func (s *Sender) Profile() render.Profile {
	plan, r := s.session.plan, s.request.Render
	return render.Profile{
		Job: plan.JobID, Step: s.task.Step, Priority: plan.Priority,
		Viewport: r.Viewport, JavaScript: r.JavaScript, Images: r.Images,
		UserAgent: s.request.Header.Get("User-Agent"), Agent: s.session.userAgent,
		TLS: plan.Config.Global.TLS, Proxy: s.request.Proxy,
		Named: named(s.session.frontier, plan),
	}
}

// named returns the test for a host that the job's local user named. It is asked on every connection
// that a page opens.
func named(f *frontier.Work, plan *frontier.Plan) func(context.Context, string) bool {
	answers, _ := lru.New[string, bool](namedCached) // fails only on a size under 1
	return func(ctx context.Context, host string) bool {
		if answer, ok := answers.Get(host); ok {
			return answer
		}
		u, err := weburl.Parse("http://" + host)
		if err != nil {
			return false
		}
		known, err := f.Hosts(ctx, plan, []weburl.URL{u})
		if err != nil {
			return false
		}
		answers.Add(host, known[0].Named)
		return known[0].Named
	}
}

// Visit returns how the chain's tab is to load its page. Cookies go by way of Cookies. The load is
// noted as the chain's last request.
func (s *Sender) Visit() render.Visit {
	s.sent = s.describe(s.task.URL)
	r, program := s.request.Render, s.session.program
	return render.Visit{
		URL: program.Reveal(s.task.URL), Method: s.method(), Body: s.body(), Referrer: s.tabReferrer(),
		Header: without(s.request.Header, "User-Agent"), Private: without(s.private(), "Cookie"), PrivateTo: program.Origins(),
		Until: r.WaitUntil, Timeout: r.PageLoad, SelectorWait: r.SelectorWait, Items: r.Items, Next: r.Next,
	}
}

// tabReferrer is zero if the config gives a Referer of its own.
func (s *Sender) tabReferrer() weburl.URL {
	if _, configured := s.sent.Header["Referer"]; configured {
		return weburl.URL{}
	}
	return s.referrerOf(s.task.Parent, s.task.URL)
}
