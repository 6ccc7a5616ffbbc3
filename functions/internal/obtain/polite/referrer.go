package polite

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/trawl/trawl/shared/secretshape"
	"github.com/trawl/trawl/shared/weburl"
)

// maxReferrer is the length past which browsers send only the origin.
const maxReferrer = 4096

// Linked returns a side chain for a file that the chain's page links to.
func (c *Chain) Linked(u weburl.URL) *Chain {
	side := c.Side(u)
	side.task.Parent = cmp.Or(c.Final, c.task.URL)
	side.referrer = side.referrerOf(side.task.Parent, u)
	return side
}

// referrerOf returns what a request for u may tell of the page that led to it, which may be zero.
func (s *Sender) referrerOf(page, u weburl.URL) weburl.URL {
	page = page.WithoutRoute()
	switch program := s.session.program; {
	case page.IsZero():
	case program.Scrub(page.Origin()) != page.Origin():
		page = weburl.URL{}
	case len(page.String()) > maxReferrer || program.HoldsHidden(page) || carriesCredential(page):
		page = originOf(page)
	}
	return referrerFor(page, u)
}

// referrerFor is the policy strict-origin-when-cross-origin. What one hop loses, no later one gets back.
func referrerFor(referrer, u weburl.URL) weburl.URL {
	switch {
	case referrer.IsZero() || referrer.Origin() == u.Origin():
		return referrer
	case referrer.Scheme() == "https" && u.Scheme() != "https":
		return weburl.URL{}
	}
	return originOf(referrer)
}

func originOf(u weburl.URL) weburl.URL {
	origin, _ := weburl.Parse(u.Origin() + "/") // it is the start of a URL that has been parsed
	return origin
}

// carriesCredential reports whether a parameter of u's query or path looks like a key or a session's id.
func carriesCredential(u weburl.URL) bool {
	for parameter := range strings.FieldsFuncSeq(u.Target(), func(r rune) bool { return strings.ContainsRune("/?&;", r) }) {
		if name, value, ok := strings.Cut(parameter, "="); ok {
			if plain, err := url.QueryUnescape(name); err == nil {
				name = plain
			}
			if secretshape.NamesSecret(name) || secretshape.IsSession(name, value) {
				return true
			}
		}
	}
	return false
}
