package polite

import (
	"net/http"
	"regexp"
	"time"

	"github.com/trawl/trawl/shared/weburl"
)

// sharedUnavailability is the longest Retry-After of a 503 that binds every job, whoever was sent it.
// After a longer one, other clients ask once and are told for themselves.
const sharedUnavailability = time.Minute

// keyParameter finds a query parameter that is named as an API key is.
var keyParameter = regexp.MustCompile(`(?i)[?&]((api|app|access|auth|client)[-_]?)?(key|token|secret)=[^&]`)

// restsCredential reports whether a Retry-After in the answer for u was meant for the job's
// credentials, and not for everyone who asks from this address.
func (c *Chain) restsCredential(u weburl.URL, wait time.Duration) bool {
	if wait <= 0 || c.Status == http.StatusServiceUnavailable && wait <= sharedUnavailability {
		return false
	}
	program, body := c.session.program, string(c.body())
	return c.request.Proxy != nil ||
		program.Configured(u) && (len(c.request.Private) > 0 || c.request.Auth != nil) ||
		program.Reveal(u) != u || keyParameter.MatchString(u.Target()) || program.Scrub(body) != body
}
