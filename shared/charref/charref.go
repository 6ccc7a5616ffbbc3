// Package charref decodes HTML's character references as x/net/html does, for the parsers that stand in for it.
package charref

import (
	"strings"

	"golang.org/x/net/html"
)

// usualReferences are nearly all that pages use.
var usualReferences = [...]struct{ written, text string }{
	{"&lt;", "<"}, {"&gt;", ">"}, {"&nbsp;", "\u00a0"}, {"&quot;", `"`}, {"&amp;", "&"}, {"&#39;", "'"},
}

// InText decodes a run of text, and leaves it to the library from the first reference that is not usual.
func InText(text string) string {
	at := strings.IndexByte(text, '&')
	if at < 0 {
		return text
	} else if decoded, size := usualReference(text); size == len(text) { // as between the tags of code and tables
		return decoded
	}
	var out strings.Builder
	out.Grow(len(text))
	for ; at >= 0; at = strings.IndexByte(text, '&') {
		decoded, size := usualReference(text[at:])
		if size == 0 {
			decoded, size = html.UnescapeString(text[at:]), len(text)-at
		}
		out.WriteString(text[:at])
		out.WriteString(decoded)
		text = text[at+size:]
	}
	out.WriteString(text)
	return out.String()
}

// usualReference decodes the one that text starts with. size is 0 if there is none.
func usualReference(text string) (decoded string, size int) {
	for i := range usualReferences {
		if r := &usualReferences[i]; strings.HasPrefix(text, r.written) {
			return r.text, len(r.written)
		}
	}
	return "", 0
}

// InAttribute decodes an attribute's value, in which "&copy=1" and "&copyright" are no references.
func InAttribute(value string) string {
	if strings.IndexByte(value, '&') < 0 {
		return value
	}
	var out strings.Builder
	out.Grow(len(value))
	for {
		before, after, found := strings.Cut(value, "&")
		if out.WriteString(before); !found {
			return out.String()
		}
		end := 0
		for end < len(after) && (isLetter(after[end]) || after[end]-'0' < 10 || end == 0 && after[end] == '#') {
			end++
		}
		if strings.HasPrefix(after[end:], ";") {
			end++
		}
		reference := value[len(before):][:end+1]
		value = after[end:]
		out.WriteString(decodeReference(reference, strings.HasPrefix(value, "=")))
	}
}

func decodeReference(reference string, beforeEquals bool) string {
	switch {
	case reference == "&amp;":
		return "&"
	case strings.HasPrefix(reference, "&#"):
		return InText(reference)
	case beforeEquals && !strings.HasSuffix(reference, ";"):
		return reference
	}
	// A name that only begins with a known one leaves its last character behind.
	if decoded := InText(reference); decoded[len(decoded)-1] != reference[len(reference)-1] || reference == "&semi;" {
		return decoded
	}
	return reference
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
