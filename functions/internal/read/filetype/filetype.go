// Package filetype tells which links and responses are documents, and what to call them.
package filetype

import (
	"bytes"
	"cmp"
	"mime"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/trawl/trawl/shared/weburl"
)

// maxName is what file systems allow, in bytes.
const maxName = 255

var (
	extensions = regexp.MustCompile(`(?i)\.(pdf|rtf|epub|docx?|xls[xmb]?|pptx?|od[tsp]|csv|tsv|zip|rar|7z|tar|tgz|tar\.gz)$`)
	mediaTypes = regexp.MustCompile(`(?i)^\s*(text/(csv|rtf|tab-sep)|application/(x-)?(pdf|rtf|epub|msword|csv|zip|rar|7z|tar|` +
		`download|force-download|vnd\.(ms-(excel|word|powerpoint)|openxmlformats|oasis|rar)))`)
	// looseFilename reads the Content-Disposition that breaks its grammar, as many do with a space.
	looseFilename = regexp.MustCompile(`(?i)filename\s*=\s*"?([^";]+)`)
)

// These tell the files that have a text.
var (
	textTypes      = []string{"application/pdf", "application/x-pdf", "application/vnd.openxmlformats-officedocument.", "application/vnd.oasis.opendocument."}
	textExtensions = []string{".pdf", ".docx", ".xlsx", ".xlsm", ".pptx", ".odt", ".ods", ".odp"}
	// packageParts are what an Office or OpenDocument file's first entry is called.
	packageParts = []string{"[Content_Types].xml", "_rels/.rels", "docProps/", "application/vnd.oasis.opendocument."}
)

// Linked reports whether a link is to a document, going by its extension.
func Linked(u weburl.URL) bool {
	return extensions.MatchString(u.Path())
}

// Offered reports whether a response that is not HTML is a document.
func Offered(u weburl.URL, header http.Header) bool {
	return strings.HasPrefix(strings.ToLower(header.Get("Content-Disposition")), "attachment") ||
		mediaTypes.MatchString(header.Get("Content-Type")) || extensions.MatchString(Name(header, u))
}

// PDFStart is how a PDF begins.
const PDFStart = "%PDF-"

// IsPDF reports whether a body's first bytes are those of a PDF.
func IsPDF(head []byte) bool { return bytes.HasPrefix(head, []byte(PDFStart)) }

// HasText reports whether a response is of a kind that Trawl reads a text from. head is the start of its
// body, if that is known. A name counts for nothing if the body is plain text, as an error message may be.
func HasText(u weburl.URL, header http.Header, head []byte, isPlainText bool) bool {
	mediaType := strings.ToLower(strings.TrimSpace(header.Get("Content-Type")))
	typed := slices.ContainsFunc(textTypes, func(prefix string) bool { return strings.HasPrefix(mediaType, prefix) })
	if typed || IsPDF(head) {
		return true
	} else if isPlainText {
		return false
	}
	isPackage := bytes.HasPrefix(head, []byte("PK\x03\x04")) &&
		slices.ContainsFunc(packageParts, func(part string) bool { return bytes.Contains(head, []byte(part)) })
	return isPackage || slices.Contains(textExtensions, strings.ToLower(path.Ext(Name(header, u))))
}

// Name returns a name that is safe to save a file under: the one in Content-Disposition, or else
// the last part of one of the URLs, by choice one with a document's extension.
func Name(header http.Header, urls ...weburl.URL) string {
	disposition := header.Get("Content-Disposition")
	_, params, _ := mime.ParseMediaType(disposition)
	given := params["filename"]
	if loose := looseFilename.FindStringSubmatch(disposition); given == "" && loose != nil {
		given = loose[1]
	}
	name := Clean(given)
	if name != "" {
		return name
	}
	for _, u := range urls {
		last := path.Base(u.Path())
		if decoded, err := url.PathUnescape(last); err == nil {
			last = decoded
		}
		if name == "" || Linked(u) && !extensions.MatchString(name) {
			name = Clean(last)
		}
	}
	return cmp.Or(name, "document")
}

// Clean makes a name that a site chose safe to save a file under.
func Clean(name string) string {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	name = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, name)
	name = strings.Trim(name, ". ")
	return strings.ToValidUTF8(name[max(len(name)-maxName, 0):], "") // the end has the extension
}
