package workflow

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/template"
)

// step is a config.Step, compiled.
type step struct {
	*config.Step
	index int
	path  string
	// source gives it input, and targets take input from it. A step with no targets is final.
	source  *step
	targets []*step
	// inherited says which of the fields from its source get past it.
	inherited config.Carry

	method  string
	url     text
	query   map[string]text
	body    *body
	form    *form
	access  access
	browser *browser
	// late holds the refs of its requests that have a value only once there is a task.
	late []template.Ref

	extractor extractor
	pager     *pager
	// shape is all of its config that bears on what a page yields.
	shape string
}

// step compiles a step. c.refs must hold only the refs that all steps share.
func (c *compiler) step(index int, global access) *step {
	from := &c.job.Steps[index]
	s := &step{Step: from, index: index, path: fault.Index("steps", index), inherited: c.job.Carry(from)}
	path, cfg := s.path+".config", &from.Config

	s.url = c.text(path+".url", cfg.URL)
	s.query = c.texts(path+".query_params", cfg.QueryParams)
	s.body = c.body(path+".body", cfg.Body)
	if cfg.Form != nil {
		s.form, s.body = c.form(path+".form", cfg.Form)
	}
	s.browser, s.access = c.browser(path, index, &cfg.Browser, global)
	s.access = c.access(path, s.access, cfg.Headers, cfg.Authentication)
	s.method = http.MethodGet
	if s.body != nil {
		s.method = http.MethodPost
	}
	s.method = cmp.Or(strings.ToUpper(cfg.HTTPMethod), s.method)
	s.extractor = c.extractor(s)
	s.pager = c.pager(s)

	for ref := range c.refs {
		if isLate(ref) {
			s.late = append(s.late, ref)
		}
	}
	slices.SortFunc(s.late, func(a, b template.Ref) int { return strings.Compare(a.String(), b.String()) })
	s.shape = jsonOf([]any{s.extractor.written, s.extractor.json, s.method, s.encoding(), from.Output.MainContentField, from.Output.KeyField})
	return s
}

// addresses returns the URLs that the step names itself.
func (s *step) addresses() []text {
	if s.pager.is(urlPattern) {
		return []text{s.url, s.pager.pattern}
	}
	return []text{s.url}
}

func (s *step) encoding() string {
	if response := s.Config.Response; response != nil {
		return cmp.Or(s.Config.Encoding, response.Encoding)
	}
	return s.Config.Encoding
}

// timeout returns the step's own limit for a request, or 0.
func (s *step) timeout() config.Seconds {
	if own := s.Config.ErrorHandling; own != nil {
		return cmp.Or(own.Timeout, s.Config.Timeout)
	}
	return s.Config.Timeout
}

// leadsToBrowser reports whether a browser may show a page that the step links to.
func (s *step) leadsToBrowser() bool {
	return slices.ContainsFunc(s.targets, func(target *step) bool { return target.browser != nil })
}

// needsURL reports whether the step requests the URL that its source found.
func (s *step) needsURL() bool {
	return s.url == nil || slices.Contains(s.late, inputURL)
}

var inputURL = template.Ref{Source: template.Input, Key: "url"}

// isLink reports whether a field is the URL field of this step or of one that leads to it.
func (s *step) isLink(name string) bool {
	return s != nil && (s.extractor.urlField == name || s.source.isLink(name))
}

// Reads returns the JSON and the Encoding of a step's Request.
func (p *Program) Reads(step int) (json bool, encoding string) {
	return p.steps[step].reads()
}

// reads says whether the step's answer is itself JSON, and not a page that holds some, and in which encoding.
func (s *step) reads() (json bool, encoding string) {
	return s.extractor.json && s.extractor.from == nil, s.encoding()
}
