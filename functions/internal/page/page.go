// Package page reads the title, text and links of a fetched page, as a browser without scripts
// would see them. It makes one pass and builds no tree, so time is linear in the page's size
// however it is nested. What it returns is valid UTF-8 with no NUL, and shares no memory with
// the body.
package page

import (
	"strings"

	"github.com/trawl/trawl/functions/internal/charset"
	"github.com/trawl/trawl/shared/weburl"
)

// Options names the optional work.
type Options struct {
	Links    bool // fill Page.Links and Page.TooLong
	LinkText bool // with Links, fill Link.Text
	// Rendered is for a page whose scripts a browser has run: its <noscript> is left out, and links
	// keep their #/ routes.
	Rendered bool
}

// Page is what an HTML document says.
type Page struct {
	Title string
	// Text has a line to a block, and white space collapsed except where it is preformatted.
	Text string
	// Links are in document order, each URL once, without the page's own.
	Links []Link
	// TooLong holds the start of each href that was left out of Links for the size of its URL.
	TooLong []string
	// NoFollow is set when a robots <meta> asks that no link be followed.
	NoFollow bool
	Refresh  Refresh
}

// Link is a URL to which a page leads.
type Link struct {
	URL weburl.URL
	// Text is the start of a label that the URL has on the page: the first, unless the URL is
	// spelled in several ways.
	Text string
	// NoFollow is set when every link to the URL has rel=nofollow.
	NoFollow bool
}

// Read reads the HTML or XHTML in body, which was served from url in any charset.
func Read(body []byte, contentType string, url weburl.URL, opts Options) Page {
	doc, enc := charset.Decode(body, contentType)
	r := newReader(doc, isXHTML(contentType, doc), opts)
	defer r.release()
	r.run()

	base := url
	if u, err := url.ResolveIn(r.base, enc); err == nil {
		base = u
	}
	p := Page{Title: r.title, Text: r.text.String(), NoFollow: r.noFollow}
	p.Links, p.TooLong = r.links.resolve(url, base, enc, opts.Rendered)
	p.Refresh = r.refresh.resolve(base, enc)
	return p
}

// ReadText returns the content of a body whose Kind is Text.
func ReadText(body []byte, contentType string) string {
	text, _ := charset.Decode(body, contentType)
	return strings.ReplaceAll(string(text), "\x00", "")
}
