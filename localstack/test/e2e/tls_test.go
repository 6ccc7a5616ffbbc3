package e2e

import (
	"encoding/pem"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestHTTP2IsSpokenToASiteWhoseCertificateTheJobTrusts(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serveTLS(t, hub(3))
		ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: o.server.Certificate().Raw})
		trusting := fmt.Sprintf(`{"rate_limit": {"requests_per_second": 0}, "tls": {"ca_pem": %q}}`, ca)

		assert.ElementsMatch(t, titlesOf(3), s.crawl(t, &newJob{SeedUrls: []string{o.url}, GlobalConfig: trusting}).titles())
		requests := o.got("/")
		for _, r := range requests {
			assert.Equal(t, "HTTP/2.0", r.proto)
		}

		// The first job's connections are still open, and are not for this one to use.
		wary := s.crawl(t, spider(o.url))
		assert.Equal(t, "failed tls_error", wary.fates(o)["/"])
		assert.Contains(t, wary.GetErrorMessage(), "certificate")
		assert.Len(t, o.got("/"), len(requests))
	})
}
