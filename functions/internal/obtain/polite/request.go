package polite

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/weburl"
)

func (c *Chain) method() string {
	if c.asGET {
		return http.MethodGet
	}
	return cmp.Or(c.request.Method, http.MethodGet)
}

func (c *Chain) body() []byte {
	if c.asGET {
		return nil
	}
	return c.request.Body
}

// conditional reports whether the request for u asks only for what is newer than the Copy. Many
// sites give all of a page's variants one ETag or date, so their 304 cannot tell which is meant.
func (c *Chain) conditional(u weburl.URL) bool {
	return c.Copy != nil && c.Copy.URL == u.String() && c.Copy.ETag+c.Copy.LastModified != "" && c.method() == http.MethodGet &&
		c.sent.Gets(c.session.program.StampKey, c.Copy.Stamp)
}

// header notes the request that is about to be made for u, and returns its header.
func (c *Chain) header(u weburl.URL) http.Header {
	c.sent = c.describe(u)
	header := c.sent.Header
	if c.conditional(u) {
		for name, value := range map[string]string{"If-None-Match": c.Copy.ETag, "If-Modified-Since": c.Copy.LastModified} {
			if value != "" {
				header = with(header, name, value)
			}
		}
	}
	return header
}

// usualHeader is made anew for each hop, so that nothing private follows a redirect to another
// origin. held is the jar's cookies for u.
func (c *Chain) usualHeader(u weburl.URL, held string) http.Header {
	header := http.Header{"User-Agent": {c.session.userAgent}}
	maps.Copy(header, c.request.Header)
	if c.session.program.Configured(u) {
		maps.Copy(header, c.private())
	}
	if c.asGET {
		header.Del("Content-Type")
	}
	if cookies := mergeCookies(mergeCookies(c.gateCookies(u), header.Get("Cookie")), held); cookies != "" {
		header.Set("Cookie", cookies)
	}
	return header
}

// private returns the headers that only a configured origin may see.
func (c *Chain) private() http.Header {
	if c.grant != nil && c.grant.token != "" {
		return with(c.request.Private, "Authorization", "Bearer "+c.grant.token)
	}
	return c.request.Private
}

func (c *Chain) jar() *jar {
	if c.grant != nil && c.grant.jar != nil {
		return c.grant.jar
	}
	return c.session.jar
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
func (c *Chain) scrub(header http.Header) {
	for name, values := range header {
		if name == "Content-Type" { // a match there is by chance, and the body is read by it
			continue
		}
		for i, value := range values {
			if c.grant != nil && c.grant.token != "" {
				value = strings.ReplaceAll(value, c.grant.token, "[token]")
			}
			values[i] = c.session.program.Scrub(value)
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
