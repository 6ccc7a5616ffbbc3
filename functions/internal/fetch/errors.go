package fetch

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"syscall"

	"github.com/trawl/trawl/shared/netguard"
	"github.com/trawl/trawl/shared/outcome"
)

// Error is a failed exchange. Its message is fit to store and show: it may name the host, but
// holds nothing else of the URL, no header value and nothing that the server sent.
type Error struct {
	Reason outcome.Reason
	// Retry says whether the same request might succeed later.
	Retry bool
	Err   error
}

func (e *Error) Error() string { return e.Err.Error() }

func (e *Error) Unwrap() error { return e.Err }

func transient(reason outcome.Reason, format string, args ...any) *Error {
	return &Error{Reason: reason, Retry: true, Err: fmt.Errorf(format, args...)}
}

func final(reason outcome.Reason, format string, args ...any) *Error {
	return &Error{Reason: reason, Err: fmt.Errorf(format, args...)}
}

// requestError explains why no response came from host.
func requestError(host string, err error) *Error {
	if blocked, ok := errors.AsType[*netguard.BlockedError](err); ok {
		return &Error{Reason: outcome.AddressBlocked, Err: blocked}
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		if dns.IsNotFound {
			return final(outcome.DNSError, "the name %s does not exist", dns.Name)
		}
		return transient(outcome.DNSError, "the DNS lookup of %s failed", dns.Name)
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return final(outcome.TLSError, "the certificate of %s %s; to accept it, see global_config.tls (ca_pem, insecure_skip_verify)", host, certificateFault(err))
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return final(outcome.TLSError, "%s does not speak TLS; try http://", host)
	}
	if network, ok := errors.AsType[net.Error](err); ok && network.Timeout() {
		return transient(outcome.Timeout, "connecting to %s timed out", host)
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return transient(outcome.ConnectionError, "the connection to %s failed: %s", host, errno.Error())
	}

	// The standard library gives the remaining faults no types.
	switch text := err.Error(); {
	case strings.Contains(text, "response headers exceeded"), strings.Contains(text, "header list larger"):
		return final(outcome.TooLarge, "the response's headers are larger than %s", size(maxHeaderBytes))
	case strings.Contains(text, "malformed"):
		return transient(outcome.ConnectionError, "the answer of %s is not valid HTTP", host)
	case strings.Contains(text, "tls: "):
		return transient(outcome.TLSError, "the TLS handshake with %s failed", host)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return transient(outcome.ConnectionError, "%s closed the connection without answering", host)
	}
	return transient(outcome.ConnectionError, "the exchange with %s broke off before a valid response", host)
}

func certificateFault(err error) string {
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return "is for another name"
	}
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return "is signed by an unknown authority"
	}
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return "has expired or is not yet valid"
	}
	return "is not valid"
}

// size writes a limit in the unit that it was most likely given in.
func size(n int64) string {
	for _, unit := range []struct {
		bytes int64
		name  string
	}{{1e6, "MB"}, {1 << 20, "MiB"}, {1 << 10, "KiB"}} {
		if n > 0 && n%unit.bytes == 0 {
			return fmt.Sprintf("%d %s", n/unit.bytes, unit.name)
		}
	}
	return fmt.Sprintf("%d bytes", n)
}
