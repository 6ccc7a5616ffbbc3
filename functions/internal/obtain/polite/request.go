package polite

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/obtain/variant"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// Sender decides what a chain's requests say: their method, headers, credentials and cookies. It
// makes none of them.
type Sender struct {
	// Copy, if set, makes the GET of its URL conditional, if that asks as the copy's own request did.
	Copy *Copy

	session *Session
	task    frontier.Task
	request workflow.Request
	// parent is the chain that this one works for, if any. page is the URL that the first of them crawls.
	parent *Chain
	page   weburl.URL
	// referrer is what the next request tells of the page that led to it, or zero.
	referrer weburl.URL
	// asGET is set once the request has lost its method and body.
	asGET bool
	// offered is added to the cookies for the page's site.
	offered []http.Cookie
	grant   *grant
	// sent is the last request, as it was before its response set any cookie.
	sent *variant.Request
}

func (s *Sender) method() string {
	if s.asGET {
		return http.MethodGet
	}
	return cmp.Or(s.request.Method, http.MethodGet)
}

func (s *Sender) body() []byte {
	if s.asGET {
		return nil
	}
	return s.request.Body
}

// conditional reports whether the request for u asks only for what is newer than the Copy. Many
// sites give all of a page's variants one ETag or date, so their 304 cannot tell which is meant.
func (s *Sender) conditional(u weburl.URL) bool {
	return s.Copy != nil && s.Copy.URL == u.String() && s.Copy.ETag+s.Copy.LastModified != "" && s.method() == http.MethodGet &&
		s.sent.Gets(s.session.program.StampKey, s.Copy.Stamp)
}

// header notes the request that is about to be made for u, and returns its header.
func (s *Sender) header(u weburl.URL) http.Header {
	s.sent = s.describe(u)
	header := s.sent.Header
	// It is no part of sent: which page links to u first differs from one crawl to the next.
	if _, configured := header["Referer"]; !configured && !s.referrer.IsZero() {
		header = with(header, "Referer", s.referrer.String())
	}
	if s.conditional(u) {
		for name, value := range map[string]string{"If-None-Match": s.Copy.ETag, "If-Modified-Since": s.Copy.LastModified} {
			if value != "" {
				header = with(header, name, value)
			}
		}
	}
	return header
}

// usualHeader is made anew for each hop, so that nothing private follows a redirect to another
// origin. held is the jar's cookies for u.
func (s *Sender) usualHeader(u weburl.URL, held string) http.Header {
	header := http.Header{"User-Agent": {s.session.userAgent}}
	maps.Copy(header, s.request.Header)
	if s.session.program.Configured(u) {
		maps.Copy(header, s.private())
	}
	if s.asGET {
		header.Del("Content-Type")
	}
	if cookies := mergeCookies(mergeCookies(s.gateCookies(u), header.Get("Cookie")), held); cookies != "" {
		header.Set("Cookie", cookies)
	}
	return header
}

// private returns the headers that only a configured origin may see.
func (s *Sender) private() http.Header {
	if s.grant != nil && s.grant.token != "" {
		return with(s.request.Private, "Authorization", "Bearer "+s.grant.token)
	}
	return s.request.Private
}

func (s *Sender) jar() *jar {
	if s.grant != nil && s.grant.jar != nil {
		return s.grant.jar
	}
	return s.session.jar
}

// mergeCookies joins two Cookie headers. A cookie in the second replaces its namesake in the first.
func mergeCookies(configured, set string) string {
	if configured == "" || set == "" {
		return configured + set
	}
	kept := slices.DeleteFunc(strings.Split(configured, "; "), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return hasCookie(set, name)
	})
	return strings.Join(append(kept, set), "; ")
}

func hasCookie(header, name string) bool { return strings.Contains("; "+header, "; "+name+"=") }

// scrub takes out of a response's header any secret that the site has echoed.
func (s *Sender) scrub(header http.Header) {
	for name, values := range header {
		if name == "Content-Type" { // a match there is by chance, and the body is read by it
			continue
		}
		for i, value := range values {
			if s.grant != nil && s.grant.token != "" {
				value = strings.ReplaceAll(value, s.grant.token, "[token]")
			}
			if name == "Link" {
				values[i] = s.session.program.ScrubLink(value)
			} else {
				values[i] = s.session.program.Scrub(value)
			}
		}
	}
}

// freshen lays over a stored header what a 304 says anew of the list that the page is in.
func (s *Sender) freshen(stored, confirmation http.Header) {
	s.scrub(confirmation)
	for name, values := range confirmation {
		if workflow.IsListHeader(name) {
			stored[name] = values
		}
	}
}

func without(header http.Header, name string) http.Header {
	header = maps.Clone(header)
	delete(header, name)
	return header
}

func with(header http.Header, name, value string) http.Header {
	changed := http.Header{}
	maps.Copy(changed, header)
	changed.Set(name, value)
	return changed
}
