// Package workflow turns a job's config into requests, and their answers into records and further tasks.
package workflow

import (
	"net/http"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/weburl"
)

type Program struct{ job *config.Job }
type Auth struct {
	SignIn    SignIn
	TokenPath string
}
type SignIn struct {
	URL         weburl.URL
	ContentType string
	Body        []byte
}

func (a *Auth) Token(body []byte) (string, error)                      { return "", nil }
func EnvNames(*config.Job) []string                                    { return nil }
func Compile(job *config.Job, env map[string]string) (*Program, error) { return &Program{job}, nil }
func (p *Program) Start() ([]Task, error)                              { return nil, nil }
func (p *Program) Hostnames() []string                                 { return nil }
func (p *Program) Configured(u weburl.URL) bool                        { return false }
func (p *Program) Request(t Task) (Request, error) {
	return Request{Method: "GET", Header: http.Header{}, Private: http.Header{}, Timeout: p.job.Global.Timeout.HTTPRequest.Duration(), FollowRedirects: p.job.FollowRedirects}, nil
}
func (p *Program) Reveal(u weburl.URL) weburl.URL                      { return u }
func (p *Program) Conceal(u weburl.URL) weburl.URL                     { return u }
func (p *Program) Scrub(text string) string                            { return text }
func (p *Program) Read(t Task, a Answer) (Yield, error)                { return Yield{}, nil }
func (p *Program) Missed(t Task, status int) (y Yield, endOfList bool) { return Yield{}, false }
