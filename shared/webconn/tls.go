package webconn

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"slices"
	"time"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/netfault"
	"github.com/trawl/trawl/shared/netguard"
	"github.com/trawl/trawl/shared/outcome"
)

const (
	// handshakeTimeout covers fetching missing issuers too.
	handshakeTimeout = 10 * time.Second
	sessionsCached   = 256
)

func trustOf(s config.TLS) (*tls.Config, error) {
	c := &tls.Config{
		InsecureSkipVerify: s.InsecureSkipVerify, //nolint:gosec // The website's owner asked for it.
		ClientSessionCache: tls.NewLRUClientSessionCache(sessionsCached),
		// Browsers still offer these four with RSA key exchange. crypto/tls puts them last.
		CipherSuites: []uint16{
			tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384,
			tls.TLS_RSA_WITH_AES_128_CBC_SHA, tls.TLS_RSA_WITH_AES_256_CBC_SHA,
		},
	}
	for _, suite := range tls.CipherSuites() {
		c.CipherSuites = append(c.CipherSuites, suite.ID)
	}
	if s.CAPEM == "" {
		return c, nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM([]byte(s.CAPEM)) {
		return nil, netfault.Final(outcome.TLSError, "global_config.tls.ca_pem holds no certificate; give the text that starts with -----BEGIN CERTIFICATE-----")
	}
	c.RootCAs = roots
	return c, nil
}

// Handshake starts TLS with the site called name, offering it the given protocols.
func (d *Dialer) Handshake(ctx context.Context, conn net.Conn, name string, protocols []string) (*tls.Conn, error) {
	return d.handshake(ctx, conn, name, protocols, d.issuers)
}

// handshake fetches no issuer if missing is nil.
func (d *Dialer) handshake(ctx context.Context, conn net.Conn, name string, protocols []string, missing *issuers) (*tls.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	settings := d.trust.Clone()
	settings.ServerName, settings.NextProtos = name, protocols
	// x509 checks no name if it is given none, and crypto/tls then refuses to start.
	if missing != nil && name != "" && !settings.InsecureSkipVerify {
		// crypto/tls takes no intermediates but the server's, so its check is made here instead.
		settings.InsecureSkipVerify = true
		settings.VerifyConnection = func(state tls.ConnectionState) error {
			if state.DidResume { // A session is cached by name, and only once it has passed.
				return nil
			}
			return verify(ctx, state.PeerCertificates, x509.VerifyOptions{DNSName: name, Roots: settings.RootCAs}, missing)
		}
	}
	secure := tls.Client(conn, settings)
	return secure, secure.HandshakeContext(ctx)
}

// verify checks the certificates that a server sent. What it fetches is trusted no more than they are.
func verify(ctx context.Context, sent []*x509.Certificate, options x509.VerifyOptions, missing *issuers) error {
	options.Intermediates = x509.NewCertPool()
	var (
		known, added = sent[:1:1], sent[1:]
		asked        []string
		unfetched    error
	)
	for {
		for _, certificate := range added {
			options.Intermediates.AddCert(certificate)
		}
		known = append(known, added...)
		_, err := sent[0].Verify(options)
		if err == nil {
			return nil
		}
		refusal := &tls.CertificateVerificationError{UnverifiedCertificates: sent, Err: err}
		if _, unknown := errors.AsType[x509.UnknownAuthorityError](err); !unknown {
			return refusal
		}
		address := nextIssuer(known, asked)
		if address == "" || len(asked) == maxIssuerFetches {
			if unfetched != nil {
				return unfetched
			}
			return refusal
		}
		asked = append(asked, address)
		if added, err = missing.get(ctx, address); err != nil {
			unfetched = unfetchedIssuer(options.DNSName, err)
		}
	}
}

// nextIssuer returns an address, not yet asked, for the issuer of a certificate whose issuer is not known.
func nextIssuer(known []*x509.Certificate, asked []string) string {
	known = known[:min(len(known), maxKnown)]
	for _, certificate := range known {
		if slices.ContainsFunc(known, func(other *x509.Certificate) bool {
			return slices.Equal(certificate.RawIssuer, other.RawSubject) && certificate.CheckSignatureFrom(other) == nil
		}) {
			continue
		}
		for _, address := range certificate.IssuingCertificateURL {
			if isPlainHTTP(address) && !slices.Contains(asked, address) {
				return address
			}
		}
	}
	return ""
}

// unfetchedIssuer is never Unreached, since the site itself has answered.
func unfetchedIssuer(name string, err error) *netfault.Error {
	cause := netfault.Explain("its address", err)
	if netguard.IsShortage(cause) {
		return cause
	}
	fault := netfault.Final(outcome.TLSError,
		"%s does not send its certificate's issuer, which could not be fetched: %v; to supply it, see global_config.tls.ca_pem", name, cause)
	fault.Retry = cause.Retry
	return fault
}
