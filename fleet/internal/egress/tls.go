package egress

import (
	"bufio"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"net"
	"time"
)

// newStandIn makes a certificate that nobody trusts, and whose key never leaves memory.
func newStandIn() (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "Trawl"},
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().AddDate(1, 0, 0),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, nil
}

// startsTLS waits for a tunnel's first byte. A ws:// WebSocket is tunnelled too, in the clear.
func startsTLS(r *bufio.Reader) bool {
	const handshakeRecord = 0x16
	first, err := r.Peek(1)
	return err == nil && first[0] == handshakeRecord
}

// terminate relays between two TLS sessions, since a browser context cannot be given an authority
// of its own. The browser's handshake completes only once the origin has been verified, and on the
// protocol that the origin chose from the browser's offer.
func (p *Proxy) terminate(ctx context.Context, browser, origin net.Conn, target endpoint) {
	var verified *tls.Conn
	inner := tls.Server(browser, &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		var err error
		if verified, err = p.sites.Handshake(ctx, origin, target.name, hello.SupportedProtos); err != nil {
			p.note(ctx, target, err)
			return nil, err
		}
		p.failures.Remove(target)
		answer := &tls.Config{Certificates: []tls.Certificate{*p.standIn}, SessionTicketsDisabled: true}
		if protocol := verified.ConnectionState().NegotiatedProtocol; protocol != "" {
			answer.NextProtos = []string{protocol}
		}
		return answer, nil
	}})
	if inner.HandshakeContext(ctx) == nil {
		relay(inner, verified)
	}
}
