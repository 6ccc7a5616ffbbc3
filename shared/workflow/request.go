package workflow

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/template"
	"github.com/trawl/trawl/shared/weburl"
)

// Request returns how to fetch a task. For a spider or a list, pass Task{URL: u}.
func (p *Program) Request(t Task) (Request, error) {
	s, in, err := p.open(t)
	if err != nil {
		return Request{}, err
	}
	r := Request{
		Timeout:         cmp.Or(s.timeout(), p.job.Global.Timeout.HTTPRequest).Duration(),
		FollowRedirects: p.job.FollowRedirects,
		Submits:         s.submits(&in.Page),
	}
	r.JSON, r.Encoding = s.reads()
	if own := s.Config.FollowRedirects; own != nil {
		r.FollowRedirects = *own
	}
	if own := s.Config.ErrorHandling; own != nil {
		r.RetryOn, r.RetryAfterHeader = own.RetryOnStatus, own.RetryAfterHeader
	}

	sc := &scope{secrets: p.secrets, input: in, reveal: true}
	r.Method, r.Body = s.send(sc)
	if sc.usedSecret && !p.Configured(t.URL) {
		return Request{}, &Error{outcome.BadVariable, fmt.Sprintf(
			"the body of step %q holds an ENV value, and %s is not an origin that the config names; name it in base_url or the step's url", s.Name, t.URL.Origin())}
	}
	p.authorize(&r, s.access, sc)
	p.hideCarried(s.access, sc)
	r.Render, r.Gates = p.render(s, t.URL, sc), p.gates(t.URL, sc)
	r.Proxy, _ = p.proxy.url(sc) // Compile has checked it
	if sc.err != nil {
		return Request{}, &Error{outcome.BadVariable, p.Scrub(sc.err.Error())}
	}
	if r.Body != nil && r.Header.Get("Content-Type") == "" {
		r.Header.Set("Content-Type", s.body.contentType())
	}
	if s.extractor.format == config.FormatCSV && r.Header.Get("Accept") == "" {
		r.Header.Set("Accept", "text/csv, */*;q=0.5")
	} else if r.JSON && r.Header.Get("Accept") == "" {
		r.Header.Set("Accept", "application/json, */*;q=0.5")
	}
	if len(p.job.Steps) > 0 || s.browser != nil {
		// An archived page gives no picture.
		r.Reusable = s.Type == config.StepScrape && !s.extractor.lists && s.pager == nil && s.form == nil && !s.Config.TakesScreenshot() && !s.setsTheScene()
	}
	r.Recipe = p.recipe(s, t, in, r.FollowRedirects)
	return r, nil
}

// setsTheScene reports whether later steps may depend on the step's request being made, as they do
// on a sign-in or on the choice of a currency.
func (s *step) setsTheScene() bool {
	return len(s.targets) > 0 && (s.source == nil || !s.source.extractor.lists || s.method != http.MethodGet)
}

// recipe leaves what the request says of its sender to the stamp of its response.
func (p *Program) recipe(s *step, t Task, in *input, follow bool) [16]byte {
	sc := &scope{secrets: p.secrets, input: in}
	inherited, _ := s.carry(in)
	parts := []any{s.shape, t.Identity, follow, mapStrings(inherited, p.store)}
	if s.browser != nil {
		parts = append(parts, p.job.Fetcher(s.index), s.browser.fill(sc), in.Page.Clicks)
	}
	sum := sha256.Sum256([]byte(jsonOf(parts)))
	return [16]byte(sum[:16])
}

// send returns the method and body of a task's request.
func (s *step) send(sc *scope) (method string, body []byte) {
	at := &sc.input.Page
	switch {
	case at.Linked, s.form != nil && s.submits(at) == NoForm:
		return http.MethodGet, nil
	case s.body == nil:
		return s.method, nil
	}
	data := sc.value(s.body.data)
	s.pager.setInBody(data, at)
	return s.method, s.body.encode(data)
}

// newTask returns the task that requests u, which must hold no placeholder that a site wrote.
func (p *Program) newTask(s *step, u weburl.URL, in *input) (Task, error) {
	if s.browser == nil {
		u = u.WithoutRoute()
	}
	t := Task{Step: s.index, URL: p.Conceal(u), Input: p.encodeInput(in), Next: in.Page.Before > 0, Click: in.Page.Clicks > 0}
	sc := &scope{secrets: p.secrets, input: new(in.mapText(p.secrets.store).mapText(in.withoutTokens))}
	method, body := s.send(sc)
	varying := map[string]string{}
	for _, texts := range []map[string]text{s.access.headers, s.access.cookies} {
		for name, value := range texts {
			if value.uses(isLate) {
				varying[name] = sc.text(value)
			}
		}
	}
	for i, value := range s.browser.texts() {
		if value.uses(isLate) {
			varying[fault.Index("browser", i)] = sc.text(value)
		}
	}
	if method != http.MethodGet || body != nil || len(varying) > 0 {
		t.Identity = method + " " + digest(string(body)+jsonOf(varying))
	}
	if in.Page.Form != nil {
		t.Identity = strings.TrimSpace(fmt.Sprintf("%s%d %s", formIdentity, in.Page.Before, t.Identity))
	}
	if t.Click {
		t.Identity = strings.TrimSpace(fmt.Sprintf("click %d %s", in.Page.Clicks, t.Identity))
	}
	return t, sc.err
}

func digest(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:16])
}

// handoff is what a step gets from the one before it, for one of its lists or pages.
type handoff struct {
	// url is the one that was found for it, if any, and page is where; both are concealed.
	url, page weburl.URL
	// fields are all that the item has, and carried are those that go on to the record.
	// spare go on only for later requests.
	fields, carried, spare map[string]any
	// response is the JSON that the item was in.
	response any
	// tokens and sole are as an input's.
	tokens map[string]string
	sole   bool
}

// firstTask returns the task with which a step starts on what it is handed.
func (p *Program) firstTask(s *step, from handoff) (Task, error) {
	in := &input{Fields: from.carried, Spare: from.spare, Refs: map[string]any{}, Page: s.pager.start()}
	in.Tokens, in.Sole = from.tokens, from.sole && len(s.targets) > 0
	p.hideTokens(in)
	for _, ref := range s.late {
		var value any
		var ok bool
		switch {
		case ref == inputURL && !from.url.IsZero():
			value, ok = p.restore(from.url.String()), true
		case ref.Source == template.Pagination && s.pager == nil:
			in.Page.Number = 1
		case ref.Source == template.Input:
			value, ok = dig(from.fields, ref.Key)
		case ref.Source == template.Response:
			// A list's first page has no response before it.
			value, ok = dig(from.response, ref.Key)
			ok = ok || s.pager != nil
		}
		if ok {
			in.Refs[ref.String()] = value
		}
	}

	sc := &scope{secrets: p.secrets, input: in}
	u, err := p.firstURL(s, from, sc)
	if err == nil {
		u, err = s.pager.begin(u, sc)
	}
	if err == nil {
		u, err = s.withParams(u, sc, true)
	}
	if err = cmp.Or(sc.err, err); err != nil {
		return Task{}, err
	}
	return p.newTask(s, u, in)
}

func (p *Program) firstURL(s *step, from handoff, sc *scope) (weburl.URL, error) {
	switch {
	case s.url != nil:
		base := p.base
		if base.IsZero() || isLate(s.url[0].ref) {
			base = cmp.Or(from.page, from.url)
		}
		u, err := resolve(base, sc.address(s.url))
		if err == nil && s.source == nil && p.job.SeedURL != "" && samePage(u, from.url) && !s.url.uses(isPaging) {
			return withFiltersOf(from.url, u)
		}
		return u, err
	case !from.url.IsZero():
		return from.url, nil
	case s.pager.is(urlPattern):
		return resolve(p.base, strings.ReplaceAll(sc.address(s.pager.pattern), pageMark, textOf(sc.input.Page.Number)))
	}
	return weburl.URL{}, errors.New("there is no URL to start from; give the step a url, or the job a seed_url")
}

func samePage(a, b weburl.URL) bool {
	return a.Origin() == b.Origin() && a.Path() == b.Path()
}

// withFiltersOf is for a seed that is the step's own page with another query: it gives the seed's
// route and parameters, and then those of the step that the seed lacks.
func withFiltersOf(seed, own weburl.URL) (weburl.URL, error) {
	given, page := queryOf(seed), own
	if seed.Route() != "" {
		page = seed
	}
	return append(given, queryOf(own).without(func(param string) bool {
		name, _ := splitParam(param)
		return given.has(name)
	})...).on(page)
}

// resolve reads an address that the config gave, which may be relative if there is a base.
func resolve(base weburl.URL, address string) (weburl.URL, error) {
	u, err := base.ResolveRouted(address, nil)
	if err != nil {
		return u, fmt.Errorf("%.200q is not a URL that can be crawled: %w", weburl.Redact(address), err)
	}
	return u, nil
}

// withParams sets the step's query_params on u: those that change with the page always, and the
// others on the first page, unless u has its own.
func (s *step) withParams(u weburl.URL, sc *scope, first bool) (weburl.URL, error) {
	q := queryOf(u)
	for _, name := range slices.Sorted(maps.Keys(s.query)) {
		t := s.query[name]
		if sc.isNull(t) || !t.uses(isPaging) && (!first || q.has(name)) {
			continue
		}
		var value strings.Builder
		for _, part := range t {
			piece := textOf(sc.part(part))
			if isLate(part.ref) {
				piece = sc.secrets.disarm(piece)
			}
			value.WriteString(piece)
		}
		q = q.set(name, value.String())
	}
	return s.pager.setInQuery(q, sc, first).on(u)
}
