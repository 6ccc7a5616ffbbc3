package workflow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/weburl"
)

// named holds the origins that a config names by itself, whatever a run gives it.
type named struct {
	pages, signIns []string
}

// ownOrigins reads the config as if the run had given no seed, variables or metadata.
func (p *Program) ownOrigins() (own named) {
	job := *p.job
	job.SeedURL, job.JobVariables, job.Metadata = "", nil, nil
	bare, _ := compile(&job, p.secrets.values) // what is unset names no origin
	if job.Spider != nil && p.job.SeedURL == "" {
		for _, address := range job.Spider.SeedURLs {
			if u, err := weburl.Parse(address); err == nil {
				own.pages = append(own.pages, u.Origin())
			}
		}
	}
	add := func(origins []string, t text) []string {
		if u, err := resolve(p.base, (&scope{secrets: p.secrets}).address(withLate(t, "/one"))); err == nil {
			return append(origins, u.Origin())
		}
		return origins
	}
	for _, s := range bare.steps {
		for _, t := range s.addresses() {
			own.pages = add(own.pages, t)
		}
		own.signIns = add(own.signIns, s.access.auth.signInURL)
	}
	return own
}

// trusts reports whether the config's credentials are for u's origin. Whoever may run a website's
// config must not be able to send them elsewhere with a seed or a variable.
func (p *Program) trusts(u weburl.URL) bool {
	twin := bareHost(u) == bareHost(p.base) && (strings.HasPrefix(u.Origin(), "https:") || strings.HasPrefix(p.base.Origin(), "http:"))
	return p.base.IsZero() || twin || slices.Contains(p.own.pages, u.Origin())
}

func bareHost(u weburl.URL) string { return strings.TrimPrefix(u.Host(), "www.") }

// needsOrigin reports whether a step has, beside its headers, what only a Configured origin is given.
func (p *Program) needsOrigin(s *step) bool { return len(p.gateCookies) > 0 || s.browser.needsOrigin() }

// Withheld returns a warning if the run sent a task to an origin that its credentials are not for.
func (p *Program) Withheld(t Task) string {
	if !p.distrusted[t.URL.Origin()] {
		return ""
	}
	r, err := p.Request(t)
	if err == nil && len(r.Private) == 0 && r.Auth == nil && !p.needsOrigin(p.steps[t.Step]) && !strings.Contains(afterOrigin(t.URL), placeholderStart) {
		return ""
	}
	return fmt.Sprintf("Credentials, cookies and custom headers were withheld from %s, since only the job's seed or variables name it "+
		"and base_url is on %s; to send them, name it in the config", t.URL.Origin(), p.base.Origin())
}
