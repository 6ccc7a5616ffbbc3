package webconn

import (
	"cmp"
	"context"
	"crypto/x509"
	"encoding/asn1"
	"encoding/pem"
	"io"
	"net/http"
	"net/url"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/trawl/trawl/shared/netfault"
	"github.com/trawl/trawl/shared/netguard"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/version"
)

const (
	// maxIssuerFetches, for one handshake, and maxIssuerBytes are Chromium's limits.
	maxIssuerFetches   = 5
	maxIssuerBytes     = 64 << 10
	maxIssuerRedirects = 3
	issuerTimeout      = 5 * time.Second
	// maxKnown bounds the signatures that a server can have checked in the search for a missing issuer.
	maxKnown = 16

	issuersCached = 128
	// An address that has answered is not asked again for issuerTTL, or for refusalTTL if it had no certificate.
	issuerTTL  = time.Hour
	refusalTTL = time.Minute
	// silenceTTL spares the handshakes that queue behind a fetch that has timed out the same wait each.
	silenceTTL = 5 * time.Second
)

// issuers fetches the certificates that servers leave out, from the addresses that their own give
// (RFC 5280, Authority Information Access).
type issuers struct {
	guard     *netguard.Dialer
	proxied   bool
	transport Transport
	answers   *lru.Cache[string, *issuerAnswer]
}

type issuerAnswer struct {
	// turn guards the rest, so that handshakes at one time make one request.
	turn         chan struct{}
	certificates []*x509.Certificate
	err          error
	until        time.Time
}

func newIssuers(site *Dialer) *issuers {
	guarded := &Dialer{config: site.config, trust: site.trust}
	if site.config.Proxy == nil {
		guarded.config.Dial = site.config.Guard.DialContext
	}
	answers, _ := lru.New[string, *issuerAnswer](issuersCached) // fails only on a size under 1
	return &issuers{
		guard: site.config.Guard, proxied: site.config.Proxy != nil, answers: answers,
		transport: guarded.Transport(&http.Transport{DisableKeepAlives: true, MaxResponseHeaderBytes: maxIssuerBytes}),
	}
}

// isPlainHTTP keeps a handshake from needing another.
func isPlainHTTP(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Scheme == "http" && u.Hostname() != "" && u.User == nil
}

func (s *issuers) get(ctx context.Context, address string) ([]*x509.Certificate, error) {
	answer, ok := s.answers.Get(address)
	if !ok {
		fresh := &issuerAnswer{turn: make(chan struct{}, 1)}
		known, _, _ := s.answers.PeekOrAdd(address, fresh)
		answer = cmp.Or(known, fresh)
	}
	select {
	case answer.turn <- struct{}{}:
		defer func() { <-answer.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if time.Now().After(answer.until) {
		if answer.certificates, answer.err = s.fetch(ctx, address); answer.err == nil {
			answer.until = time.Now().Add(issuerTTL)
		} else if fault := netfault.Explain("", answer.err); !fault.Retry {
			answer.until = time.Now().Add(refusalTTL)
		} else if fault.Reason == outcome.Timeout {
			answer.until = time.Now().Add(silenceTTL)
		}
	}
	return answer.certificates, answer.err
}

func (s *issuers) fetch(ctx context.Context, address string) ([]*x509.Certificate, error) {
	// The handshake's context carries the trace of the request that it is for, which is not this one's.
	own, cancel := context.WithTimeout(context.Background(), issuerTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	request, err := http.NewRequestWithContext(own, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "trawl/"+version.Number)
	client := http.Client{Transport: s, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) > maxIssuerRedirects || !isPlainHTTP(next.URL.String()) {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if status := response.StatusCode; status != http.StatusOK {
		fault := netfault.Final(outcome.TLSError, "its address answers with HTTP %d", status)
		fault.Retry = status >= http.StatusInternalServerError || status == http.StatusTooManyRequests
		return nil, fault
	}
	file, err := io.ReadAll(io.LimitReader(response.Body, maxIssuerBytes+1))
	if err != nil {
		return nil, err
	} else if len(file) > maxIssuerBytes {
		return nil, netfault.Final(outcome.TLSError, "the file at its address is larger than %d KiB", maxIssuerBytes>>10)
	}
	certificates := parseCertificates(file)
	if len(certificates) == 0 {
		return nil, netfault.Final(outcome.TLSError, "the file at its address holds no certificate")
	}
	return certificates, nil
}

// RoundTrip makes one hop of a fetch. The guard cannot see a connection that a proxy makes.
func (s *issuers) RoundTrip(r *http.Request) (*http.Response, error) {
	if s.proxied {
		if err := s.guard.Check(r.Context(), r.URL.Hostname()); err != nil {
			return nil, err
		}
	}
	return s.transport.RoundTrip(r)
}

// parseCertificates reads certificates or a PKCS #7 bundle of them, in DER or PEM.
func parseCertificates(file []byte) []*x509.Certificate {
	certificates := parseDER(file)
	for block, rest := pem.Decode(file); block != nil; block, rest = pem.Decode(rest) {
		certificates = append(certificates, parseDER(block.Bytes)...)
	}
	return certificates
}

func parseDER(der []byte) []*x509.Certificate {
	var bundle struct {
		Type   asn1.ObjectIdentifier
		Signed struct {
			Version          int
			Digests, Content asn1.RawValue
			Certificates     asn1.RawValue `asn1:"tag:0"`
		} `asn1:"explicit,tag:0"`
	}
	if _, err := asn1.Unmarshal(der, &bundle); err == nil {
		der = bundle.Signed.Certificates.Bytes
	}
	certificates, _ := x509.ParseCertificates(der) // The caller reports that there are none.
	return certificates
}
