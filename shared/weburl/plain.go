package weburl

import (
	"bytes"
	"net/netip"
	"strconv"
	"strings"
)

// resolvePlain serializes the cleaned references that need no escaping and no host mapping, which
// is nearly all of them, many times faster than the full parser. It declines every other.
func (u URL) resolvePlain(ref string) (string, bool) {
	path, query := ref, ""
	if i := strings.IndexByte(ref, '?'); i >= 0 {
		path, query = ref[:i], ref[i:]
	}
	if !isPlainPath(path) || !isPlainQuery(query) {
		return "", false
	}

	out := make([]byte, 0, 256)
	root := int(u.path)
	scheme := schemeOf(path)
	switch {
	case scheme == "" && u.IsZero():
		return "", false
	case scheme != "" || strings.HasPrefix(path, "//"):
		rest, ok := strings.CutPrefix(path[len(scheme):], "://")
		if scheme == "" {
			scheme, rest, ok = u.Scheme(), path[len("//"):], true
		}
		var host string
		host, path, _ = strings.Cut(rest, "/")
		if !ok || !isPlainOrigin(scheme, host) {
			return "", false
		}
		out = append(append(append(out, scheme...), "://"...), host...)
		root = len(out)
		out = append(out, '/')
	case ref == "":
		return u.s, true
	case path == "":
		out = append(out, u.s[:u.query]...)
	case path[0] == '/':
		out, path = append(out, u.s[:root+1]...), path[1:]
	default:
		out = append(out, u.s[:strings.LastIndexByte(u.s[:u.query], '/')+1]...)
	}
	return string(append(appendSegments(out, root, path), query...)), true
}

// appendSegments adds a relative path to the folder in out, never climbing above the slash at root.
func appendSegments(out []byte, root int, path string) []byte {
	for path != "" {
		segment, rest, more := strings.Cut(path, "/")
		switch segment {
		case ".":
		case "..":
			if len(out) > root+1 {
				out = out[:bytes.LastIndexByte(out[:len(out)-1], '/')+1]
			}
		default:
			out = append(out, segment...)
			if more {
				out = append(out, '/')
			}
		}
		path = rest
	}
	return out
}

func isPlainPath(path string) bool {
	for i := range len(path) {
		switch c := path[i]; c {
		case '"', '<', '>', '\\', '^', '`', '{', '}':
			return false
		case '%':
			if i+2 < len(path) && path[i+1] == '2' && path[i+2]|0x20 == 'e' {
				return false // an escaped dot may be part of a dot segment
			}
		default:
			if c <= ' ' || c > '~' {
				return false
			}
		}
	}
	return true
}

func isPlainQuery(query string) bool {
	for i := range len(query) {
		if escapedInQuery(query[i]) {
			return false
		}
	}
	return true
}

func escapedInQuery(c byte) bool {
	return c <= ' ' || c > '~' || c == '"' || c == '#' || c == '\'' || c == '<' || c == '>'
}

// isPlainOrigin reports whether the scheme and host are already as the standard writes them.
func isPlainOrigin(scheme, host string) bool {
	name, port, hasPort := strings.Cut(host, ":")
	if hasPort {
		if _, err := strconv.ParseUint(port, 10, 16); err != nil || port[0] == '0' || port == "80" || port == "443" {
			return false
		}
	}
	return (scheme == "https" || scheme == "http") && isPlainHostname(name)
}

func isPlainHostname(name string) bool {
	for i := range len(name) {
		if c := name[i]; (c < 'a' || c > 'z') && !isDigit(c) && c != '-' && c != '.' {
			return false
		}
	}
	last := name[strings.LastIndexByte(name, '.')+1:]
	if last == "" {
		return false
	}
	if isLetter(last[0]) {
		return true
	}
	_, err := netip.ParseAddr(name) // accepts only the usual spelling of an IPv4 address
	return err == nil
}
