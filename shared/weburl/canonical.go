package weburl

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
)

// Canonical returns the key that is equal for URLs which name one page. It is never requested.
// Parameters are sorted by name, trackers and session ids dropped, and escapes normalised; what
// may tell pages apart (case, a closing slash, the order of a repeated parameter) is kept.
func (u URL) Canonical() string {
	if route := u.Route(); route != "" {
		return u.WithoutRoute().Canonical() + normalEscapes(route)
	}
	path := normalEscapes(withoutPathSession(u.Path()))
	query := canonicalQuery(normalEscapes(u.Query()))
	switch {
	case query == "" && path == u.Path():
		return u.s[:u.query]
	case query == "":
		return u.Origin() + path
	case query == u.Query() && path == u.Path():
		return u.s
	}
	return u.Origin() + path + "?" + query
}

func canonicalQuery(query string) string {
	if query == "" || isCanonicalQuery(query) {
		return query
	}
	params := slices.DeleteFunc(strings.Split(query, "&"), isNoise)
	slices.SortStableFunc(params, func(a, b string) int { return strings.Compare(nameOf(a), nameOf(b)) })
	return strings.Join(params, "&")
}

func isCanonicalQuery(query string) bool {
	previous := ""
	for param := range strings.SplitSeq(query, "&") {
		name := nameOf(param)
		if name < previous || isNoise(param) {
			return false
		}
		previous = name
	}
	return true
}

func nameOf(param string) string {
	name, _, _ := strings.Cut(param, "=")
	return name
}

// normalEscapes decodes escaped unreserved characters and writes other escapes in upper case.
// Text with a stray "%" is left alone, since decoding what follows it could forge an escape.
func normalEscapes(s string) string {
	var out []byte
	copied := 0
	for i := range len(s) {
		if s[i] != '%' {
			continue
		}
		if i+2 >= len(s) || !isHex(s[i+1]) || !isHex(s[i+2]) {
			return s
		}
		digits := s[i+1 : i+3]
		n, _ := strconv.ParseUint(digits, 16, 8)
		if c := byte(n); isLetter(c) || isDigit(c) || c == '-' || c == '.' || c == '_' || c == '~' {
			out, copied = append(append(out, s[copied:i]...), c), i+3
		} else if upper := strings.ToUpper(digits); upper != digits {
			out, copied = append(append(out, s[copied:i+1]...), upper...), i+3
		}
	}
	if out == nil {
		return s
	}
	return string(out) + s[copied:]
}

// ID returns the url_id that page_latest and the warehouse know a page by: the first 128 bits of the
// SHA-256 of Canonical, as 32 hex digits. Any database can work it out from a canonical URL.
func (u URL) ID() string {
	sum := sha256.Sum256([]byte(u.Canonical()))
	return hex.EncodeToString(sum[:16])
}
