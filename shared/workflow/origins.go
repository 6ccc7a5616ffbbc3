package workflow

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/weburl"
)

// origins says where a job's credentials may go.
type origins struct {
	base                  weburl.URL
	configured, hostnames map[string]bool
	// ownPages and ownSignIns are those that the config names by itself, whatever a run gives it.
	ownPages, ownSignIns []string
	// distrusted holds those that only the run names, which get no credentials.
	distrusted map[string]bool
	// signIns holds, for each origin to sign in at, the placeholders in its URLs and their values.
	signIns map[string][]string
}

// Configured reports whether credentials may go to a URL's origin: that of base_url, of a URL that
// a step names itself, or of a seed. With a base_url, one that only the run names must be its twin.
func (o *origins) Configured(u weburl.URL) bool { return o.configured[u.Origin()] }

// Hostnames returns, sorted, the hosts that the config names, those of the proxy and of signing in too.
func (o *origins) Hostnames() []string { return slices.Sorted(maps.Keys(o.hostnames)) }

func (o *origins) configure(u weburl.URL) {
	if u.IsZero() {
		return
	}
	o.hostnames[u.Hostname()] = true
	if o.trusts(u) {
		o.configured[u.Origin()] = true
	} else {
		o.distrusted[u.Origin()] = true
	}
}

// isInOrigin reports whether a value says no more than where the job's requests go. A short one may
// be there by chance.
func (o *origins) isInOrigin(e *echo) bool {
	origins := slices.Concat(slices.Collect(maps.Keys(o.configured)), slices.Collect(maps.Keys(o.signIns)))
	return len(e.value) >= distinctive && slices.ContainsFunc(origins, func(origin string) bool { return strings.Contains(origin+"/", e.value) })
}

// Origins returns those that are Configured.
func (o *origins) Origins() []string { return slices.Sorted(maps.Keys(o.configured)) }

// trusts reports whether the config's credentials are for u's origin. Whoever may run a website's
// config must not be able to send them elsewhere with a seed or a variable.
func (o *origins) trusts(u weburl.URL) bool {
	twin := bareHost(u) == bareHost(o.base) && (strings.HasPrefix(u.Origin(), "https:") || strings.HasPrefix(o.base.Origin(), "http:"))
	return o.base.IsZero() || twin || slices.Contains(o.ownPages, u.Origin())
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
