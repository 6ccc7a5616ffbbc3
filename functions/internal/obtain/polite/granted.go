package polite

import (
	"net/url"
	"strings"

	"github.com/trawl/trawl/shared/secretshape"
	"github.com/trawl/trawl/shared/weburl"
)

// hideGranted tells the job's program of the token and the session cookies that the chain has for
// u's site, however the job signed in, so that no echo of one is stored.
func (s *Sender) hideGranted(u weburl.URL) {
	program := s.session.program
	if !program.SignsIn() {
		return
	}
	if s.grant != nil {
		program.HideGranted("token", s.grant.token)
	}
	var signInURL string
	if s.request.Auth != nil {
		signInURL = program.Conceal(s.request.Auth.SignIn.URL).String()
	}
	for _, stored := range s.jar().ofSite(u.Site()) {
		_, cookie, ok := parseStored(stored)
		// A form's token opens nothing by itself, and later steps are known by the value that they send.
		if !ok || strings.Contains(strings.ToLower(cookie.Name), "srf") {
			continue
		}
		value := cookie.Value
		if plain, err := url.PathUnescape(value); err == nil { // it is then found in either form
			value = plain
		}
		if secretshape.IsSession(cookie.Name, value) || (cookie.HttpOnly || stored.URL == signInURL) && secretshape.IsRandom(value) {
			program.HideGranted("cookie."+cookie.Name, value)
		}
	}
}
