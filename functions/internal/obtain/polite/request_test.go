package polite

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRedirectsChangeTheMethodAsBrowsersDo(t *testing.T) {
	t.Parallel()
	for status, want := range map[int][2]bool{301: {true, false}, 302: {true, false}, 303: {true, true}, 307: {}, 308: {}} {
		assert.Equal(t, want, [2]bool{becomesGET(http.MethodPost, status), becomesGET(http.MethodPut, status)}, status)
	}
}

func TestACookieFromTheSiteReplacesAConfiguredOne(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "id=1; lang=en; sid=new", mergeCookies("sid=old; id=1; lang=en", "sid=new"))
}
