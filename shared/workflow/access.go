package workflow

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/jsonvalue"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// Auth is the request that gets credentials, to be made when there are none or they are refused.
type Auth struct {
	SignIn SignIn
	// TokenPath finds a bearer token in the answer. It is "" for a login, which answers with cookies.
	TokenPath string
	// SignedIn, if set, must match the page that a login leads to.
	SignedIn *SignedIn
}

// SignIn is a POST. Its URL and body hold their secrets, and must not be stored.
type SignIn struct {
	URL         weburl.URL
	ContentType string
	Body        []byte
}

const defaultTokenPath = "access_token"

// Token returns the bearer token in the answer to a SignIn.
func (a *Auth) Token(body []byte) (string, error) {
	answer, err := jsonvalue.Parse(body)
	if err != nil {
		return "", &Error{outcome.AuthFailed, "the refresh endpoint did not answer with JSON"}
	}
	value, ok := dig(answer, a.TokenPath)
	if !ok && a.TokenPath == defaultTokenPath {
		value, _ = dig(answer, "token")
	}
	token, _ := value.(string)
	if token = bareToken(token); token == "" || strings.ContainsAny(token, "\r\n\x00") {
		return "", &Error{outcome.AuthFailed, fmt.Sprintf("the refresh endpoint's answer has no token at %q; check token_path", a.TokenPath)}
	}
	return token, nil
}

func bareToken(token string) string {
	return strings.TrimPrefix(strings.TrimSpace(token), "Bearer ")
}

// access is what a step's requests say of their sender.
type access struct {
	// headers has canonical names.
	headers, cookies map[string]text
	auth             authentication
}

type authentication struct {
	path, kind, tokenPath                   string
	token, refreshToken, username, password text
	cookies                                 map[string]text
	signInURL                               text
	signInBody                              *body
	signedIn                                *SignedIn
}

func (c *compiler) globalAccess() access {
	global := &c.job.Global
	none := access{cookies: c.texts("global_config.cookies", global.Cookies)}
	return c.access("global_config", none, global.Headers, &global.Authentication)
}

// access lays one level's headers and authentication over those of the level above.
func (c *compiler) access(path string, above access, headers map[string]string, auth *config.Authentication) access {
	a := above.withHeaders(c.texts(path+".headers", headers))
	if auth != nil && auth.Type != "" {
		a.auth = c.authentication(path+".authentication", auth)
	}
	return a
}

// withHeaders returns a copy with more headers.
func (a access) withHeaders(own map[string]text) access {
	above := a.headers
	a.headers = map[string]text{}
	maps.Copy(a.headers, above)
	for _, name := range slices.Sorted(maps.Keys(own)) {
		canonical := http.CanonicalHeaderKey(name)
		a.headers[canonical] = own[name]
		if canonical == "Authorization" && a.auth.kind != "session" && a.auth.signInURL == nil {
			a.auth = authentication{}
		}
	}
	return a
}

func (c *compiler) authentication(path string, from *config.Authentication) authentication {
	a := authentication{path: path, kind: from.Type}
	switch session := from.SessionConfig; {
	case from.Type == "basic":
		a.username, a.password = c.text(path+".username", from.Username), c.text(path+".password", from.Password)
	case from.Type == "bearer":
		a.token = c.text(path+".token_field", from.TokenField)
		a.tokenPath = cmp.Or(from.TokenPath, defaultTokenPath)
		a.signInURL = c.text(path+".refresh_endpoint", from.RefreshEndpoint)
		a.refreshToken = c.text(path+".refresh_token", from.RefreshToken)
		if a.signInBody = c.body(path+".refresh_body", from.RefreshBody); a.signInBody == nil && a.refreshToken != nil {
			a.signInBody = &body{data: map[string]any{"refresh_token": a.refreshToken}}
		}
	case session != nil:
		a.cookies = c.texts(path+".session_config.cookies", session.Cookies)
		a.signInURL = c.text(path+".session_config.login_url", session.LoginURL)
		a.signInBody = c.body(path+".session_config.body", session.Body)
		a.signedIn = c.signedIn(path+".session_config.signed_in", session.SignedIn)
	}
	return a
}

// isPublic reports whether a header says only what kind of client this is and what it wants.
func isPublic(name string) bool {
	return strings.HasPrefix(name, "Accept") || strings.HasPrefix(name, "Sec-") ||
		slices.Contains([]string{"User-Agent", "Content-Type", "Cache-Control", "Pragma", "Dnt", "From", "Upgrade-Insecure-Requests"}, name)
}

// authorize fills in a request's headers and Auth.
func (p *Program) authorize(r *Request, a access, sc *scope) {
	r.Header, r.Private = http.Header{}, http.Header{}
	for name, t := range a.headers {
		if sc.isNull(t) {
			continue
		}
		sc.usedSecret = false
		if value := sc.line(t); isPublic(name) && !sc.usedSecret {
			r.Header.Set(name, value)
		} else {
			r.Private.Set(name, value)
		}
	}

	cookies := map[string]text{}
	maps.Copy(cookies, a.cookies)
	maps.Copy(cookies, a.auth.cookies)
	if pairs := append(r.Private.Values("Cookie"), cookiePairs(cookies, sc)...); len(pairs) > 0 {
		r.Private.Set("Cookie", strings.Join(pairs, "; "))
	}

	if token := bareToken(sc.line(a.auth.token)); token != "" {
		r.Private.Set("Authorization", "Bearer "+token)
	}
	if a.auth.kind == "basic" {
		pair := sc.text(a.auth.username) + ":" + sc.text(a.auth.password)
		r.Private.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(pair)))
	}
	if a.auth.signInURL != nil {
		r.Auth = &Auth{SignIn: p.signIn(a.auth, sc), TokenPath: a.auth.tokenPath, SignedIn: a.auth.signedIn}
	}
}

func (p *Program) signIn(a authentication, sc *scope) (in SignIn) {
	base := p.base
	if base.IsZero() {
		base, _ = weburl.Parse(p.job.SeedURL)
	}
	var err error
	if in.URL, err = resolve(base, sc.address(a.signInURL)); err != nil {
		sc.fail("the URL to sign in at cannot be used: %w", err)
	}
	if a.signInBody != nil {
		in.ContentType, in.Body = a.signInBody.contentType(), a.signInBody.encode(sc.value(a.signInBody.data))
	}
	return in
}

// proxy has no address if the job uses none.
type proxy struct {
	scheme                      string
	address, username, password text
}

func (c *compiler) proxy() proxy {
	const path = "global_config.proxy.config"
	from := c.job.Global.Proxy
	if !from.Enabled {
		return proxy{}
	}
	return proxy{
		scheme: from.Type, address: c.text(path+".url", from.Config.URL),
		username: c.text(path+".username", from.Config.Username), password: c.text(path+".password", from.Config.Password),
	}
}

func (p proxy) url(sc *scope) (*url.URL, error) {
	if p.address == nil {
		return nil, nil
	}
	address := sc.line(p.address)
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err == nil {
		u.Scheme = cmp.Or(p.scheme, u.Scheme)
	}
	if err != nil || u.Hostname() == "" || !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, u.Scheme) {
		// The parser's error would quote the password.
		return nil, errors.New(`is not a proxy's address; write it like "http://host:3128" or "socks5://host:1080"`)
	}
	if p.username != nil {
		u.User = url.UserPassword(sc.text(p.username), sc.text(p.password))
	}
	return u, nil
}
