package charset

import (
	"bytes"
	"cmp"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/functions/internal/html/markup"
)

// prescanSize is how far a browser looks for a declaration before it starts to parse.
const prescanSize = 1024

// inDocument returns the encoding that the document declares for itself, or "".
func inDocument(body []byte, contentType string) string {
	mediaType, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	isHTML, isXML := strings.Contains(mediaType, "html"), strings.Contains(mediaType, "xml")
	switch {
	case bytes.HasPrefix(body, []byte("<\x00?\x00x\x00")):
		return nameUTF16LE
	case bytes.HasPrefix(body, []byte("\x00<\x00?\x00x")):
		return nameUTF16BE
	case isXML && isHTML:
		return cmp.Or(inXMLDeclaration(body), inMeta(body))
	case isXML:
		return inXMLDeclaration(body)
	case !isHTML && (strings.HasPrefix(mediaType, "text/") || strings.Contains(mediaType, "json")):
		return "" // a <meta> in plain text is only a quotation
	}
	return cmp.Or(inMeta(body), inXMLDeclaration(body))
}

func inXMLDeclaration(body []byte) string {
	head := bytes.TrimLeft(body[:min(len(body), prescanSize)], markup.Space)
	if !bytes.HasPrefix(head, []byte("<?xml")) {
		return ""
	}
	declaration, _, _ := bytes.Cut(head, []byte("?>"))
	return selfDeclared(labelAfter("encoding", string(declaration)))
}

// inMeta looks twice, as a browser does: its prescan sees into scripts, and its parser then
// honours a real <meta> anywhere.
func inMeta(body []byte) string {
	if name := firstMeta(body, prescanSize, true); name != "" {
		return name
	}
	return firstMeta(body, lastMetaOffset(body), false)
}

// firstMeta returns the first encoding named by a <meta> that starts at or before limit.
func firstMeta(body []byte, limit int, prescan bool) string {
	for s := markup.NewScanner(body); ; {
		kind := s.Next()
		if kind == html.ErrorToken || s.Offset() > limit {
			return ""
		}
		if prescan {
			s.ParseContent()
		}
		if kind == html.EndTagToken || string(s.Name()) != "meta" {
			continue
		}
		label := ""
		if value, ok := s.Attr("charset"); ok {
			label = string(value)
		} else if s.AttrIs("http-equiv", "content-type") {
			content, _ := s.Attr("content")
			label = labelAfter("charset", string(content))
		}
		if name := selfDeclared(label); name != "" {
			return name
		}
	}
}

// lastMetaOffset spares most pages from being tokenized beyond their head.
func lastMetaOffset(body []byte) int {
	last := -1
	for at := 0; ; {
		i := bytes.IndexByte(body[at:], '<')
		if i < 0 {
			return last
		}
		at += i + 1
		if name := body[at:min(at+len("meta"), len(body))]; bytes.EqualFold(name, []byte("meta")) {
			last = at - 1
		}
	}
}

// selfDeclared is lookup for a label that was read as ASCII, and so cannot truly be UTF-16.
func selfDeclared(label string) string {
	switch name := lookup(label); name {
	case nameUTF16LE, nameUTF16BE:
		return nameUTF8
	case "x-user-defined":
		return nameWestern
	default:
		return name
	}
}

// labelAfter returns the value in `key = value`, by HTML's forgiving rule for Content-Type.
func labelAfter(key, s string) string {
	s = strings.ToLower(s)
	for found := false; !found; {
		_, s, found = strings.Cut(s, key)
		if !found {
			return ""
		}
		s, found = strings.CutPrefix(strings.TrimLeft(s, markup.Space), "=")
	}
	s = strings.TrimLeft(s, markup.Space)
	if s != "" && (s[0] == '"' || s[0] == '\'') {
		if label, _, closed := strings.Cut(s[1:], s[:1]); closed {
			return label
		}
		return ""
	}
	if end := strings.IndexAny(s, markup.Space+";,"); end >= 0 {
		return s[:end]
	}
	return s
}
