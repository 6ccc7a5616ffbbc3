package workflow

import (
	"maps"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/template"
	"github.com/trawl/trawl/shared/weburl"
)

// Configured reports whether credentials may go to a URL's origin: that of base_url, of a URL that
// a step names itself, or of a seed. With a base_url, one that only the run names must be its twin.
func (p *Program) Configured(u weburl.URL) bool { return p.origins[u.Origin()] }

// Hostnames returns, sorted, the hosts that the config names, those of the proxy and of signing in too.
func (p *Program) Hostnames() []string { return slices.Sorted(maps.Keys(p.hostnames)) }

func (p *Program) configure(u weburl.URL) {
	if u.IsZero() {
		return
	}
	p.hostnames[u.Hostname()] = true
	if p.trusts(u) {
		p.origins[u.Origin()] = true
	} else {
		p.distrusted[u.Origin()] = true
	}
}

// survey learns, before there is any task, where the job's requests go and what must be hidden.
func (p *Program) survey(faults *fault.List) {
	p.own = p.ownOrigins()
	addresses := []string{p.job.BaseURL, p.job.SeedURL}
	if p.job.Spider != nil {
		addresses = append(addresses, p.job.Spider.SeedURLs...)
	}
	// shown holds the ENV values that say where a step goes, which its tasks cannot hide.
	shown := map[string]bool{}
	var samples []string
	for _, s := range p.steps {
		for _, t := range s.addresses() {
			sc := &scope{secrets: p.secrets}
			sample := sc.address(withLate(t, "late"))
			samples = append(samples, sample)
			for _, part := range t {
				if part.ref.Source == template.Env && !strings.Contains(sample, placeholder(part.ref.Key)) {
					shown[part.ref.Key] = true
				}
			}
			// An origin is the config's own only if no fetched value can change it.
			one, _ := weburl.Parse(sc.address(withLate(t, "/one")))
			other, _ := weburl.Parse(sc.address(withLate(t, "other")))
			if one.Origin() == other.Origin() || endsInPathRef(t) {
				p.configure(one)
			}
		}
		samples = append(samples, (&scope{secrets: p.secrets}).address(withLate(s.access.auth.signInURL, "late")))
		for name, t := range s.query {
			samples = append(samples, (&scope{secrets: p.secrets}).address(append(text{{value: "?" + escape(name) + "=", written: true}}, withLate(t, "late")...)))
		}
	}
	for _, address := range addresses {
		u, _ := weburl.Parse(address)
		p.configure(u)
	}
	p.seekSecrets(samples, shown)
	p.surveyAccess(faults)
	p.seekEchoes(shown)
}

// isInOrigin reports whether a value says no more than where the job's requests go. A short one may
// be there by chance.
func (p *Program) isInOrigin(e *echo) bool {
	origins := slices.Concat(slices.Collect(maps.Keys(p.origins)), slices.Collect(maps.Keys(p.signIns)))
	return len(e.value) >= distinctive && slices.ContainsFunc(origins, func(origin string) bool { return strings.Contains(origin+"/", e.value) })
}

// surveySignIn lets the secrets in a sign-in's URL, and no others, be revealed to its origin.
func (p *Program) surveySignIn(u weburl.URL, path string, faults *fault.List) {
	if !p.trusts(u) && !slices.Contains(p.own.signIns, u.Origin()) {
		faults.Add(path, "only the job's variables name %s, so it gets no credentials; name the URL to sign in at in the config", u.Origin())
	}
	p.hostnames[u.Hostname()] = true
	target, pairs := p.Conceal(u).Target(), p.signIns[u.Origin()]
	for name, value := range p.secrets.known().linked {
		if strings.Contains(target, placeholder(name)) {
			pairs = append(pairs, placeholder(name), escape(value))
		}
	}
	p.signIns[u.Origin()] = pairs
}

// withLate returns t with value in the place of whatever differs from task to task.
func withLate(t text, value string) text {
	t = slices.Clone(t)
	for i := range t {
		if isLate(t[i].ref) {
			t[i] = part{value: value}
		}
	}
	return t
}

// endsInPathRef reports whether a URL's only fetched value is its end, as in "https://host${input.path}".
func endsInPathRef(t text) bool {
	return len(t) > 1 && isLate(t[len(t)-1].ref) && !t[:len(t)-1].uses(isLate)
}

func (p *Program) surveyAccess(faults *fault.List) {
	sc := &scope{secrets: p.secrets, input: &input{}, reveal: true}
	switch proxy, err := p.proxy.url(sc); {
	case err != nil:
		faults.Add("global_config.proxy.config.url", "%v", err)
	case proxy != nil:
		p.hostnames[proxy.Hostname()] = true
		if password, _ := proxy.User.Password(); password != "" {
			p.secrets.proxyPassword = newEcho("", password, reachOf(password, secretRole))
		}
	}
	for _, s := range p.steps {
		sc.err = nil
		var r Request
		p.authorize(&r, s.access, sc)
		if r.Auth != nil && r.Auth.SignIn.URL.IsZero() {
			faults.Add(s.access.auth.path, "%v", sc.err)
		} else if r.Auth != nil {
			p.surveySignIn(r.Auth.SignIn.URL, s.access.auth.path, faults)
		}
		if len(p.job.Steps) == 0 && len(p.origins) == 0 && (len(r.Private) > 0 || r.Auth != nil || p.needsOrigin(s)) {
			faults.Add("global_config", "a list of URLs has no origin that credentials, cookies or custom headers are for; list the URLs of one origin at once, or set base_url in a config")
		}
	}
}
