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
func (s *Sender) restsCredential(u weburl.URL, status int, wait time.Duration) bool {
	if wait <= 0 || status == http.StatusServiceUnavailable && wait <= sharedUnavailability {
		return false
	}
	program, body := s.session.program, string(s.body())
	return s.request.Proxy != nil ||
		program.Configured(u) && (len(s.request.Private) > 0 || s.request.Auth != nil) ||
		program.Reveal(u) != u || keyParameter.MatchString(u.Target()) || program.Scrub(body) != body
}
