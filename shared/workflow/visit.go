package workflow

// Visit stands for all that the job's config has it tell its sites, of which a session may keep any
// part. It is made from secrets with no key, so it must not be stored.
func (p *Program) Visit() string { return p.visit }

func (p *preflight) describeVisit() string {
	sc := &scope{secrets: p.secrets, input: &input{}, reveal: true} // what differs from task to task is left empty
	parts := []any{p.job.SeedURL}
	if p.job.Spider != nil {
		parts = append(parts, p.job.Spider.SeedURLs)
	}
	for _, t := range p.start {
		parts = append(parts, t.URL.String())
	}
	for _, s := range p.steps {
		var r Request
		p.authorize(&r, s.access, sc)
		_, body := s.send(sc)
		query := map[string]string{}
		for name, t := range s.query {
			query[name] = sc.text(t)
		}
		parts = append(parts, s.method, sc.text(s.url), query, body, r.Header, r.Private)
		if r.Auth != nil {
			parts = append(parts, r.Auth.SignIn.URL.String(), r.Auth.SignIn.Body)
		}
		if s.browser != nil {
			shown := s.browser.fill(sc)
			parts = append(parts, shown.Cookies, shown.Actions)
		}
	}
	return digest(jsonOf(parts))
}
