package weburl

import (
	"errors"
	"fmt"
	"net"
	"strings"

	"golang.org/x/net/publicsuffix"
)

var (
	errNotURL = errors.New("not a URL; write it like https://example.com/page")
	errHost   = errors.New("the host name is not valid; write the URL like https://example.com/page")
)

// ParseTyped reads a URL that a person typed or listed. It supplies a missing scheme (https, or
// http for localhost, an IP address or a port other than 443), and refuses credentials and what
// is likelier a slip than an address. Its errors quote the redacted text.
func ParseTyped(raw string) (URL, error) {
	raw = strings.TrimSpace(raw)
	u, err := parseTyped(raw)
	if err != nil {
		return URL{}, fmt.Errorf("%.100q: %w", Redact(raw), err)
	}
	return u, nil
}

func parseTyped(raw string) (URL, error) {
	if strings.ContainsFunc(raw, isTabOrNewline) {
		return URL{}, errNotURL
	}
	if !isWebScheme(schemeOf(raw)) {
		var err error
		if raw, err = addScheme(strings.TrimPrefix(raw, "//")); err != nil {
			return URL{}, err
		}
	}
	_, rest, _ := strings.Cut(raw, ":")
	authority := authorityOf(strings.TrimLeft(rest, `/\`))
	if strings.Contains(authority, "@") {
		return URL{}, ErrCredentials
	}
	u, err := URL{}.Resolve(raw)
	if err != nil {
		return URL{}, err
	}
	doubledScheme := isWebScheme(u.Host()) && strings.HasPrefix(u.Path(), "//")
	if doubledScheme || !isHostname(u.Hostname()) {
		return URL{}, errHost
	}
	return u, nil
}

// addScheme completes text that starts with a host.
func addScheme(raw string) (string, error) {
	authority := authorityOf(raw)
	scheme := strings.ToLower(schemeOf(raw))
	name, port, err := net.SplitHostPort(authority)
	if err != nil {
		name, port = strings.Trim(authority, "[]"), ""
	}
	hasPort := port != "" && strings.Trim(port, "0123456789") == ""
	switch {
	case scheme == "mailto", scheme == "tel":
		return "", ErrScheme
	case strings.Contains(authority, "@") && strings.Contains(authority, ":"):
		return "", ErrCredentials
	case scheme != "" && !hasPort && !strings.Contains(scheme, "."):
		return "", ErrScheme
	case name == "", strings.Contains(authority, "@"):
		return "", errNotURL
	}

	u, err := Parse("http://" + authority)
	if err != nil {
		return "", errNotURL
	}
	host := u.Hostname()
	switch {
	case isIP(host) && !isIP(name): // a number, such as 42, 1.5 or 12:30
		return "", errNotURL
	case port == "443":
		return "https://" + raw, nil
	case hasPort, isIP(host), host == "localhost", strings.HasSuffix(host, ".localhost"):
		return "http://" + raw, nil
	case hasKnownSuffix(host):
		return "https://" + raw, nil
	}
	return "", errNotURL
}

// hasKnownSuffix tells "example.com" from "urls.txt".
func hasKnownSuffix(host string) bool {
	host = strings.TrimSuffix(host, ".")
	dot := strings.LastIndexByte(host, '.')
	if dot <= 0 {
		return false
	}
	switch host[dot+1:] {
	case "test", "example", "invalid", "local", "internal", "lan", "corp", "home":
		return true
	}
	suffix, icann := publicsuffix.PublicSuffix(host)
	return icann || strings.Contains(suffix, ".")
}

// isHostname is stricter than the standard, which takes "a.com,b.com" for one host.
func isHostname(name string) bool {
	for i := range len(name) {
		if c := name[i]; !isLetter(c) && !isDigit(c) && c != '.' && c != '-' && c != '_' && c != ':' {
			return false
		}
	}
	return !strings.HasPrefix(name, ".") && !strings.Contains(name, "..")
}

func authorityOf(s string) string {
	if end := strings.IndexAny(s, `/\?#`); end >= 0 {
		return s[:end]
	}
	return s
}

// Redact hides whatever may be credentials in text that was refused as a URL. It hides all up to
// the last "@", because an unescaped password may hold any delimiter.
func Redact(text string) string {
	at := strings.LastIndexByte(text, '@')
	if at < 0 {
		return text
	}
	kept := ""
	if scheme := schemeOf(text); scheme != "" && strings.HasPrefix(text[len(scheme):], "://") {
		kept = scheme + "://"
	}
	return kept + "***" + text[at:]
}
