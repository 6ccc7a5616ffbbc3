package config

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/selector"
)

// No fault in this file quotes a header's, a cookie's or a credential's value.

func validateHeaders(faults *fault.List, path string, headers map[string]string) {
	seen := map[string]string{}
	for _, name := range sortedKeys(headers) {
		at, canonical := fault.Key(path, name), http.CanonicalHeaderKey(name)
		switch {
		case !httpguts.ValidHeaderFieldName(name):
			faults.Add(at, `is not a header's name; write it like "Accept-Language", with no colon or space`)
		case slices.Contains([]string{"Host", "Content-Length", "Transfer-Encoding", "Trailer", "Upgrade"}, canonical):
			faults.Add(at, "follows from the request itself and cannot be set; take it out")
		case seen[canonical] != "":
			faults.Add(at, "is the same header as %q; keep one", seen[canonical])
		case !httpguts.ValidHeaderFieldValue(headers[name]):
			faults.Add(at, "must not hold a line break or another control character")
		}
		seen[canonical] = name
	}
}

func validateCookies(faults *fault.List, path string, cookies map[string]string) {
	for _, name := range sortedKeys(cookies) {
		switch {
		case !isCookieName(name):
			faults.Add(fault.Key(path, name), notACookieName)
		case !isCookieValue(cookies[name]):
			faults.Add(fault.Key(path, name), `must not hold ";" or a line break; give each cookie its own key`)
		}
	}
}

const notACookieName = `is not a cookie's name, which has no "=", ";" or space`

func isCookieName(name string) bool {
	return name != "" && !strings.ContainsAny(name, "= \t") && isCookieValue(name)
}

func isCookieValue(value string) bool {
	return !strings.Contains(value, ";") && httpguts.ValidHeaderFieldValue(value)
}

func (a *Authentication) validate(faults *fault.List) {
	notForType := fmt.Sprintf("is not for the type %q", a.Type)
	switch a.Type {
	case "":
		if len(givenKeys(a.Credentials)) > 0 {
			faults.Add("type", "is required with credentials; use one of: bearer, basic, session")
		}
	case "bearer":
		refuse(faults, a.Credentials, notForType, "username", "password", "session_config")
		a.validateBearer(faults)
	case "basic":
		allowOnly(faults, a.Credentials, notForType, "username", "password")
		if a.Username == "" && a.Password == "" {
			faults.Add("username", "is required for basic authentication")
		}
	case "session":
		allowOnly(faults, a.Credentials, notForType+"; what signs in goes in session_config.body", "session_config")
		if s := a.SessionConfig; s == nil || s.LoginURL == "" && len(s.Cookies) == 0 {
			faults.Add("session_config", "needs the session's cookies, or a login_url that answers with them")
		} else {
			under(faults, "session_config", s.validate)
		}
	}
}

func (c *Credentials) validateBearer(faults *fault.List) {
	if !httpguts.ValidHeaderFieldValue(c.TokenField) {
		faults.Add("token_field", "must not hold a line break or another control character")
	}
	if c.RefreshEndpoint == "" {
		refuse(faults, *c, "needs a refresh_endpoint", "refresh_token", "refresh_body", "token_path")
		if c.TokenField == "" {
			faults.Add("token_field", "give the token, or a refresh_endpoint that answers with one")
		}
		return
	}
	validateURL(faults, "refresh_endpoint", c.RefreshEndpoint)
	report(faults, "token_path", selector.CheckPath(c.TokenPath))
	if c.RefreshBody != nil {
		refuse(faults, *c, "is not sent when there is a refresh_body; put it in that body", "refresh_token")
		under(faults, "refresh_body", c.RefreshBody.validate)
	}
}

func (s *Session) validate(faults *fault.List) {
	validateCookies(faults, "cookies", s.Cookies)
	validateURL(faults, "login_url", s.LoginURL)
	report(faults, "signed_in", selector.CheckCSS(s.SignedIn))
	if s.LoginURL == "" {
		refuse(faults, *s, "needs a login_url to be sent to", "body")
		refuse(faults, *s, "needs a login_url, whose answer it checks", "signed_in")
	} else if s.Body != nil {
		under(faults, "body", s.Body.validate)
	}
}

func (p *Proxy) validate(faults *fault.List) {
	if !p.Enabled {
		return
	}
	if p.Config.Password != "" && p.Config.Username == "" {
		faults.Add("config.username", "is required with a password")
	}
	raw := p.Config.URL
	if strings.Contains(raw, "${") {
		return
	}
	if !strings.Contains(raw, "://") {
		raw = "//" + raw
	}
	switch u, err := url.Parse(raw); {
	case err != nil || u.Hostname() == "" || !slices.Contains([]string{"", "http", "https", "socks5", "socks5h"}, u.Scheme):
		faults.Add("config.url", `must be the proxy's address, like "http://proxy.example.com:3128" or "socks5://proxy.example.com:1080"`)
	case p.Type != "" && u.Scheme != "" && p.Type != strings.TrimSuffix(u.Scheme, "h"):
		faults.Add("type", "is %q, but config.url starts with %q; take one of them out", p.Type, u.Scheme)
	}
}
