package tree

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// SniffSize is how much of a text IsXML looks at.
const SniffSize = 4096

var (
	opening = regexp.MustCompile(`(?s)^[\s\x{FEFF}]*(<\?xml\s+version)?(?:[^<>]*\?>)?(?:\s|<\?.*?\?>|<!--.*?-->)*<(?:!(?i:doctype)\s+)?([\pL_][\pL\d_.:-]*)`)

	feedRoots = []string{"rss", "feed", "rdf:rdf", "atom:feed", "urlset", "sitemapindex"}
	// htmlRoots start a page or a fragment of HTML even where it is served as XML.
	htmlRoots = strings.Fields(`head body meta link title script style div span p a b br img h1 h2 h3 h4 ul ol li dl
		table thead tbody tr td th form input option section article main header nav template`)
)

// IsXML reports whether a text in UTF-8 is XML other than XHTML. Its start counts for more than its
// Content-Type, which servers often get wrong.
func IsXML(text []byte, contentType string) bool {
	match := opening.FindSubmatch(text[:min(len(text), SniffSize)])
	if match == nil {
		return false
	}
	mediaType, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	declared, root, servedAsHTML := len(match[1]) > 0, strings.ToLower(string(match[2])), strings.Contains(mediaType, "html")
	servedAsXML := strings.Contains(mediaType, "xml") && !servedAsHTML
	switch {
	case root == "html":
		return false
	case slices.Contains(htmlRoots, root):
		return declared && !servedAsHTML
	case declared, servedAsXML, slices.Contains(feedRoots, root):
		return true
	}
	// A fragment of HTML starts with a name that HTML knows, or with an element of its own, whose name has a hyphen.
	return mediaType != "" && !servedAsHTML && atom.Lookup([]byte(root)) == 0 && !strings.Contains(root, "-")
}
