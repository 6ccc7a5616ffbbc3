package workflow

import (
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/template"
	"github.com/trawl/trawl/shared/weburl"
)

// preflight completes a Program before it has any task: it finds where the job's requests go, what
// must be hidden, and the tasks to start with.
type preflight struct {
	*Program
	faults *fault.List
}

func (p *preflight) findOriginsAndSecrets() {
	p.findOwnOrigins()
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
		params := appendNamed(nil, s.query)
		if s.form != nil { // which may be sent in a URL
			params = appendLeaves(params, "", s.body.data)
		}
		for _, param := range params {
			name, t := param.name, param.text
			samples = append(samples, (&scope{secrets: p.secrets}).address(append(text{{value: "?" + escape(name) + "=", written: true}}, withLate(t, "late")...)))
		}
	}
	for _, address := range addresses {
		u, _ := weburl.Parse(address)
		p.configure(u)
	}
	p.watchSecrets(samples, shown)
	p.checkAccess()
	p.watchEchoes(shown)
}

// findOwnOrigins reads the config as if the run had given no seed, variables or metadata.
func (p *preflight) findOwnOrigins() {
	job := *p.job
	job.SeedURL, job.JobVariables, job.Metadata = "", nil, nil
	bare, _ := compile(&job, p.values) // what is unset names no origin
	if job.Spider != nil && p.job.SeedURL == "" {
		for _, address := range job.Spider.SeedURLs {
			if u, err := weburl.Parse(address); err == nil {
				p.ownPages = append(p.ownPages, u.Origin())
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
			p.ownPages = add(p.ownPages, t)
		}
		p.ownSignIns = add(p.ownSignIns, s.access.auth.signInURL)
	}
}

func (p *preflight) checkAccess() {
	sc := &scope{secrets: p.secrets, input: &input{}, reveal: true}
	switch proxy, err := p.proxy.url(sc); {
	case err != nil:
		p.faults.Add("global_config.proxy.config.url", "%v", err)
	case proxy != nil:
		p.hostnames[proxy.Hostname()] = true
		if password, _ := proxy.User.Password(); password != "" {
			p.proxyPassword = newEcho("", password, reachOf(password, secretRole))
		}
	}
	for _, s := range p.steps {
		sc.err = nil
		var r Request
		p.authorize(&r, s.access, sc)
		if r.Auth != nil && r.Auth.SignIn.URL.IsZero() {
			p.faults.Add(s.access.auth.path, "%v", sc.err)
		} else if r.Auth != nil {
			p.allowSignIn(r.Auth.SignIn.URL, s.access.auth.path)
		}
		if p.job.Crawled(s.index) && len(p.configured) == 0 && (len(r.Private) > 0 || r.Auth != nil || p.needsOrigin(s)) {
			p.faults.Add("global_config", "a list of URLs has no origin that credentials, cookies or custom headers are for; list the URLs of one origin at once, or set base_url in a config")
			return
		}
	}
}

// allowSignIn lets the secrets in a sign-in's URL, and no others, be revealed to its origin.
func (p *preflight) allowSignIn(u weburl.URL, path string) {
	if !p.trusts(u) && !slices.Contains(p.ownSignIns, u.Origin()) {
		p.faults.Add(path, "only the job's variables name %s, so it gets no credentials; name the URL to sign in at in the config", u.Origin())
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

func (p *preflight) findStart() {
	for _, s := range p.steps[:len(p.job.Steps)] {
		if s.source != nil || p.job.Matches() {
			continue
		}
		seed, _ := weburl.Parse(strings.TrimSpace(p.job.SeedURL))
		if seed.IsZero() && !s.pager.is(urlPattern) {
			seed = p.base
		}
		task, err := p.firstTask(s, handoff{url: seed, page: p.base})
		if err != nil {
			p.faults.Add(s.path+".config.url", "%v", err)
			continue
		}
		p.start = append(p.start, task)
		p.configure(task.URL)
	}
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
