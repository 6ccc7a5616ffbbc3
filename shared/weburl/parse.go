package weburl

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	whatwgerrors "github.com/nlnwa/whatwg-url/errors"
	whatwg "github.com/nlnwa/whatwg-url/url"
)

// MaxLength is the size of the longest URL, in bytes. Few servers accept a longer request line.
const MaxLength = 8 << 10

// maxHost is the longest name that DNS allows, with a closing dot and a port. It lets a host be
// the key of an index.
const maxHost = 253 + len(".:65535")

// Reasons for which a URL is refused.
var (
	ErrScheme      = errors.New("only http:// and https:// URLs can be crawled")
	ErrTooLong     = errors.New("the URL is longer than 8 KiB")
	ErrCredentials = errors.New("the URL holds a user name or password; remove it")
	errHostTooLong = errors.New("the host's name is longer than DNS allows")
)

// The standard escapes "^" in a path, which the library's default does not.
var (
	pathEscapes = whatwg.WithPathPercentEncodeSet(whatwg.PathPercentEncodeSet.Set('^'))
	standard    = whatwg.NewParser(pathEscapes)
)

// Parse reads an absolute URL, dropping its credentials and any fragment but a route.
func Parse(raw string) (URL, error) { return URL{}.ResolveRouted(raw, nil) }

// MustParse is Parse for constants. It panics on an error.
func MustParse(raw string) URL {
	u, err := Parse(raw)
	if err != nil {
		panic(fmt.Sprintf("weburl: %q: %v", Redact(raw), err))
	}
	return u
}

// Resolve returns where a link on the page at u leads, dropping its fragment and credentials.
// The result never shares memory with ref.
func (u URL) Resolve(ref string) (URL, error) {
	u, ref = u.WithoutRoute(), escapeBrokenBytes(clean(ref))
	if scheme := schemeOf(ref); scheme != "" && !isWebScheme(scheme) {
		return URL{}, ErrScheme
	}
	if len(ref) > MaxLength {
		return URL{}, ErrTooLong
	}
	if s, ok := u.resolvePlain(ref); ok {
		return index(s)
	}
	return u.resolveStandard(ref)
}

// resolveStandard runs the full parser on a cleaned reference.
func (u URL) resolveStandard(ref string) (URL, error) {
	// The empty fragment protects a space that stood before the one which clean removed.
	parsed, err := u.parseRef(ref + "#")
	if err != nil {
		// The library's own message quotes the input, password and all.
		return URL{}, fmt.Errorf("not a valid URL: %s", whatwgerrors.Type(err))
	}
	parsed.SetUsername("")
	parsed.SetPassword("")
	return index(parsed.Href(true))
}

// parseRef also takes an ASCII host whose "xn--" labels are no valid Punycode, as the standard
// does. The library refuses those, so it is shown the host in disguise.
func (u URL) parseRef(ref string) (*whatwg.Url, error) {
	parsed, err := standard.ParseRef(u.s, ref)
	if whatwgerrors.Type(err) != whatwgerrors.DomainToASCII {
		return parsed, err
	}
	var ascii string
	disguise := whatwg.WithPreParseHostFunc(func(_ *whatwg.Url, host string) string {
		if ascii = ""; strings.ContainsFunc(host, isNonASCII) || strings.Contains(host, "%") {
			return host
		}
		ascii = strings.ToLower(host)
		return strings.ReplaceAll(ascii, "xn--", "xx--")
	})
	restore := whatwg.WithPostParseHostFunc(func(_ *whatwg.Url, host string) string { return cmp.Or(ascii, host) })
	return whatwg.NewParser(pathEscapes, disguise, restore).ParseRef(u.s, ref)
}

// clean removes what has no bearing on the result: space around the reference, its fragment,
// and tabs and line breaks.
func clean(ref string) string {
	ref = strings.TrimFunc(ref, func(r rune) bool { return r <= ' ' })
	ref, _, _ = strings.Cut(ref, "#")
	for i := range len(ref) {
		if isTabOrNewline(rune(ref[i])) {
			return strings.Join(strings.FieldsFunc(ref, isTabOrNewline), "")
		}
	}
	return ref
}

// escapeBrokenBytes percent-encodes the bytes that are not UTF-8, as a browser does in a Location
// header. The parser would put U+FFFD in their place, and so name another page.
func escapeBrokenBytes(ref string) string {
	if utf8.ValidString(ref) {
		return ref
	}
	var out []byte
	for ref != "" {
		r, size := utf8.DecodeRuneInString(ref)
		if r == utf8.RuneError && size == 1 {
			out = fmt.Appendf(out, "%%%02X", ref[0])
		} else {
			out = append(out, ref[:size]...)
		}
		ref = ref[size:]
	}
	return string(out)
}

// schemeOf returns the scheme with which ref starts, as written, or "".
func schemeOf(ref string) string {
	for i := range len(ref) {
		switch c := ref[i]; {
		case c == ':':
			return ref[:i]
		case isLetter(c), i > 0 && (isDigit(c) || c == '+' || c == '-' || c == '.'):
		default:
			return ""
		}
	}
	return ""
}

func isWebScheme(s string) bool {
	return strings.EqualFold(s, "https") || strings.EqualFold(s, "http")
}

func isTabOrNewline(r rune) bool { return r == '\t' || r == '\n' || r == '\r' }
func isLetter(c byte) bool       { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isHex(c byte) bool          { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
