package page

import (
	"bytes"
	"net/http"
	"regexp"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/charset"
)

// Kind says how a response can be read.
type Kind int

// The kinds of response.
const (
	Other Kind = iota // no page: an image, a document, a script, a stream
	HTML              // for Read
	Text              // for ReadText: plain text, JSON, XML, CSV and the like
)

// NeedsSniff reports whether a Content-Type says so little that Sniff needs the body's start.
func NeedsSniff(contentType string) bool {
	switch t := mediaType(contentType); t {
	case "application/octet-stream", "binary/octet-stream", "application/unknown", "unknown/unknown", "*/*":
		return true
	default:
		return !strings.Contains(t, "/")
	}
}

// Sniff returns a response's kind. head, the body's first 512 bytes, matters only if NeedsSniff.
func Sniff(contentType string, head []byte) Kind {
	if NeedsSniff(contentType) {
		return sniffContent(head)
	}
	switch t := mediaType(contentType); t {
	case "text/html", "application/xhtml+xml":
		return HTML
	case "text/css", "text/javascript", "text/event-stream", "text/rtf":
		return Other
	case "application/json", "application/x-ndjson", "application/jsonl", "application/xml", "application/csv", "application/yaml":
		return Text
	default:
		structured := strings.HasSuffix(t, "+json") || strings.HasSuffix(t, "+xml")
		if strings.HasPrefix(t, "text/") || structured && strings.HasPrefix(t, "application/") {
			return Text
		}
		return Other
	}
}

// htmlStart finds the openings of HTML that http.DetectContentType does not know.
var htmlStart = regexp.MustCompile(`(?is)^\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(?:!doctype\s+html|html|head|body|meta|link|title)[\s>]`)

func sniffContent(head []byte) Kind {
	if !strings.HasPrefix(http.DetectContentType(head), "text/") {
		return Other
	}
	text, _ := charset.Decode(head, "text/plain") // a byte-order mark would hide the first tag
	if htmlStart.Match(text) || strings.HasPrefix(http.DetectContentType(text), "text/html") {
		return HTML
	}
	return Text
}

func isXHTML(contentType string, doc []byte) bool {
	if NeedsSniff(contentType) {
		return bytes.HasPrefix(doc, []byte("<?xml"))
	}
	return strings.HasSuffix(mediaType(contentType), "xml")
}

func mediaType(contentType string) string {
	t := strings.TrimSpace(contentType)
	if end := strings.IndexAny(t, ";, \t"); end >= 0 {
		t = t[:end]
	}
	return strings.ToLower(t)
}
