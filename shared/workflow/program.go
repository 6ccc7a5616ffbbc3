// Package workflow turns a job's config into requests, and their answers into records and further
// tasks. It does no I/O and keeps nothing between calls: all that a task must know of the pages
// before it is in its Input, so any worker can take any task, and an archived answer reads the same.
//
// No Task, Note, Warning or error holds an ENV value. In a URL a placeholder stands for it until
// Reveal, just before the request.
package workflow

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/template"
	"github.com/trawl/trawl/shared/weburl"
)

// Program is a job's config, compiled. It is safe for concurrent use.
type Program struct {
	// StampKey is for hashes of its requests that are stored. A worker sets it before the first request.
	StampKey []byte

	*secrets
	origins

	job *config.Job
	// steps holds one empty step for a spider or a list.
	steps       []*step
	proxy       proxy
	gateCookies map[string]text
	start       []Task
	// seedUnused is set if the job has a seed that no step starts from.
	seedUnused bool
	// sent holds the refs of the requests that sites get, which those of the proxy are not.
	sent  map[template.Ref]bool
	visit string
}

// EnvNames returns, sorted, the ENV values that Compile needs for a job.
func EnvNames(job *config.Job) []string {
	_, c := compile(job, nil)
	return c.envNames()
}

// Compile prepares a job to run with the given ENV values. Its error is a fault.List.
func Compile(job *config.Job, env map[string]string) (*Program, error) {
	p, c := compile(job, env)
	values := map[string]string{}
	for _, name := range c.envNames() {
		values[name] = env[name]
	}
	p.secrets = newSecrets(values)
	check := preflight{p, &c.faults}
	if len(c.faults) == 0 {
		check.findOriginsAndSecrets()
	}
	if len(c.faults) == 0 {
		check.findStart()
	}
	if len(c.faults) > 0 {
		for i := range c.faults {
			c.faults[i].Message = p.Scrub(c.faults[i].Message)
		}
		return nil, c.faults
	}
	p.visit = check.describeVisit()
	seed, _ := weburl.Parse(job.SeedURL)
	p.seedUnused = !seed.IsZero() && !job.Matches() && !c.refs[template.Ref{Source: template.Variables, Key: seedVariable}] &&
		!slices.ContainsFunc(p.start, func(t Task) bool { return samePage(t.URL, seed) && strings.Contains(t.URL.Query(), seed.Query()) })
	return p, nil
}

func compile(job *config.Job, env map[string]string) (*Program, *compiler) {
	c := &compiler{job: job, env: env, refs: map[template.Ref]bool{}}
	p := &Program{
		job: job, proxy: c.proxy(),
		origins: origins{configured: map[string]bool{}, hostnames: map[string]bool{}, distrusted: map[string]bool{}, signIns: map[string][]string{}},
	}
	p.base, _ = weburl.Parse(job.BaseURL) // zero if there is none

	proxyRefs := c.refs
	c.refs = map[template.Ref]bool{}
	global := c.globalAccess()
	if job.Gates.Enabled {
		p.gateCookies = c.texts("gates.cookies", job.Gates.Cookies)
	}
	if len(job.Steps) == 0 {
		s := &step{Step: &config.Step{}, method: http.MethodGet}
		s.browser, s.access = c.browser("browser", 0, &job.Browser, global)
		p.steps = []*step{s}
	}
	globalRefs := c.refs
	all := maps.Clone(c.refs)
	for i := range job.Steps {
		c.refs = maps.Clone(globalRefs)
		p.steps = append(p.steps, c.step(i, global))
		maps.Copy(all, c.refs)
	}
	p.sent, c.refs = all, proxyRefs
	maps.Copy(c.refs, all)
	for _, s := range p.steps {
		for _, source := range p.steps {
			if s.InputFrom != "" && source.Name == s.Source() {
				s.source, source.targets = source, append(source.targets, s)
			}
		}
	}
	return p, c
}

func (c *compiler) envNames() []string {
	var names []string
	for ref := range c.refs {
		if ref.Source == template.Env {
			names = append(names, ref.Key)
		}
	}
	slices.Sort(names)
	return names
}

// Start returns the first task of each step that takes input from no other. A spider or a list has none.
func (p *Program) Start() ([]Task, error) {
	return slices.Clone(p.start), nil
}
