package loopback_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/controlplane/internal/loopback"
)

func TestOnlyThisMachinesNamesAndTheAPIsOwnOriginPass(t *testing.T) {
	t.Parallel()
	guard := loopback.Guard(
		http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}),
		func(w http.ResponseWriter, _ string) { w.WriteHeader(http.StatusForbidden) })
	for _, c := range []struct {
		host, origin string
		passes       bool
	}{
		{"127.0.0.1:8080", "", true},
		{"[::1]:8080", "", true},
		{"LocalHost", "", true},
		{"localhost:8080", "http://localhost:8080", true},
		{"localhost:8080", "http://localhost:3000", false},
		{"localhost:8080", "null", false},
		{"localhost.example.test:8080", "", false},
		{"127.0.0.1.example.test", "http://127.0.0.1.example.test", false},
		{"0.0.0.0:8080", "", false},
		{"", "", false},
	} {
		reply := httptest.NewRecorder()
		guard.ServeHTTP(reply, &http.Request{Host: c.host, Header: http.Header{"Origin": {c.origin}}})
		assert.Equal(t, c.passes, reply.Code == http.StatusOK, "%+v", c)
	}
}
