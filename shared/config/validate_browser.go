package config

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/selector"
)

// validateRendering checks the keys of a step's config that depend on whether it has a browser.
func (s *Step) validateRendering(faults *fault.List) {
	c := &s.Config
	if !mayRender(s.Method) {
		allowOnly(faults, c.Browser, forBrowserSteps)
		return
	}
	if s.Method == MethodBrowser || c.handlesPage() {
		refuse(faults, *c, "is for plain HTTP; a browser finds a page's encoding by itself", "encoding")
	}
	c.validateBrowser(faults)
	for _, name := range sortedKeys(c.Headers) {
		if hasHeader(c.ExtraHeaders, name) {
			faults.Add(fault.Key("headers", name), "is also in extra_headers; keep one")
		}
	}
	if c.UserAgent != "" && hasHeader(c.Headers, "User-Agent") {
		faults.Add("user_agent", "is also given in headers; keep one")
	}
}

func hasHeader(headers map[string]string, name string) bool {
	return slices.ContainsFunc(sortedKeys(headers), func(own string) bool { return strings.EqualFold(own, name) })
}

func (b *Browser) validateBrowser(faults *fault.List) {
	validateHeaders(faults, "extra_headers", b.ExtraHeaders)
	if !httpguts.ValidHeaderFieldValue(b.UserAgent) {
		faults.Add("user_agent", "must not hold a line break or another control character")
	} else if b.UserAgent != "" && hasHeader(b.ExtraHeaders, "User-Agent") {
		faults.Add("user_agent", "is also given in extra_headers; keep one")
	}
	for i, cookie := range b.Cookies {
		under(faults, fault.Index("cookies", i), cookie.validate)
	}
	if b.Screenshot != nil {
		under(faults, "screenshot", b.Screenshot.validate)
	}
	for i, action := range b.Actions {
		under(faults, fault.Index("actions", i), action.validate)
	}
}

func (a Action) validate(faults *fault.List) {
	own, known := map[string][]string{
		"wait":           {"selector", "duration"},
		"click":          {"selector"},
		"hover":          {"selector"},
		"fill":           {"selector", "value"},
		"scroll":         {"direction", "count"},
		"execute_script": {"script"},
	}[a.Type]
	if !known {
		return
	}
	allowOnly(faults, a, fmt.Sprintf("is not for the action %q", a.Type), append(own, "type", "optional", "timeout", "delay")...)
	report(faults, "selector", unlessVariable(selector.CheckBrowserCSS, a.Selector))
	if a.Type != "scroll" && a.Duration == 0 && !slices.Contains(givenKeys(a), own[0]) {
		faults.Add(own[0], "is required for the action %q", a.Type)
	}
}

// checkCSS leaves a selector with references to be checked once they are filled in.
func checkCSS(source string) error {
	if strings.Contains(source, "${") {
		return nil
	}
	return selector.CheckCSS(source)
}

func (c BrowserCookie) validate(faults *fault.List) {
	if !isCookieName(c.Name) {
		faults.Add("name", notACookieName)
	}
	if !isCookieValue(c.Value) {
		faults.Add("value", `must not hold ";" or a line break; give each cookie its own entry`)
	}
	if _, ok := ParseHostPattern(strings.TrimPrefix(c.Domain, ".")); c.Domain != "" && (!ok || strings.ContainsAny(c.Domain, "*: ")) {
		faults.Add("domain", `must be a host with no port, like "example.com", or ".example.com" with its subdomains`)
	}
	if c.Path != "" && !strings.HasPrefix(c.Path, "/") {
		faults.Add("path", `must start with "/"`)
	}
}

func (s *Screenshot) validate(faults *fault.List) {
	switch name := s.fill("job", "hash"); {
	case strings.ContainsAny(name, "{}"):
		faults.Add("path_template", "may hold only {job_id} and {url_hash} in braces")
	case !fs.ValidPath(name) || name == "." || strings.Contains(name, `\`):
		faults.Add("path_template", `must be a relative name with no "." or ".." part, like "screenshots/{url_hash}.png"`)
	}
}
