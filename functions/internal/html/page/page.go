// Package page parses a fetched page, and reads what a crawl needs of it: its title, text and
// links, as a browser without scripts would see them. Time is linear in the page's size however it
// is nested. What it returns is valid UTF-8 with no NUL.
package page

import (
	"strings"
	"unsafe"

	"golang.org/x/text/encoding"

	"github.com/trawl/trawl/functions/internal/html/charset"
	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/shared/weburl"
)

// Options names the optional work.
type Options struct {
	Links    bool // fill Page.Links and Page.TooLong
	LinkText bool // with Links, fill Link.Text
	// Rendered is for a page whose scripts a browser has run: its <noscript> is left out, and links
	// keep their #/ routes.
	Rendered bool
	// IgnoreMarks reads a rendered page without what the browser noted of its styles and frames.
	IgnoreMarks bool
}

// Page is what an HTML document says.
type Page struct {
	// Source is the document in UTF-8, and Encoding what it was in: nil if that was UTF-8.
	Source   []byte
	Encoding encoding.Encoding
	// Tree is valid until Release. Base is what its links are relative to.
	Tree *dom.Tree
	Base weburl.URL

	Title string
	// Text has a line to a block, and white space collapsed except where it is preformatted.
	Text string
	// Links are in document order, each URL once, without the page's own.
	Links []Link
	// TooLong holds the start of each href that was left out of Links for the size of its URL.
	TooLong []string
	// NoFollow is set when a robots <meta> asks that no link be followed.
	NoFollow bool
	// NoIndex is set when one asks that the page be left out of search results.
	NoIndex bool
	Refresh Refresh
}

// Link is a URL to which a page leads.
type Link struct {
	URL weburl.URL
	// Text is the start of a label that the URL has on the page: the first, unless the URL is
	// spelled in several ways.
	Text string
	// NoFollow is set when every link to the URL has rel=nofollow.
	NoFollow bool
	// SignOut is set when some link to the URL is labelled as one that signs out.
	SignOut bool
}

// Read reads the HTML or XHTML in body, which was served from url in any charset. The page shares
// memory with body, which must never change afterwards.
func Read(body []byte, contentType string, url weburl.URL, opts Options) Page {
	doc, enc := charset.Decode(body, contentType)
	tree := dom.Parse(unsafe.String(unsafe.SliceData(doc), len(doc)), dom.Options{XML: isXHTML(contentType, doc), Scripted: opts.Rendered, IgnoreMarks: opts.IgnoreMarks})
	links, _ := spareLinks.Get().(*linkSet)
	defer links.release()
	r := reader{tree: tree, opts: opts, links: links}
	r.run()

	p := Page{Source: doc, Encoding: enc, Tree: tree, Base: url, Text: tree.Text, NoFollow: r.noFollow, NoIndex: r.noIndex}
	if r.title != dom.Root {
		p.Title = strings.Clone(tree.Line(r.title))
	}
	if u, err := url.ResolveIn(strings.Clone(tree.Attr(r.base, "href")), enc); err == nil {
		p.Base = u
	}
	p.Links, p.TooLong = links.resolve(url, p.Base, enc, opts.Rendered)
	p.Refresh = r.refresh.resolve(p.Base, enc)
	return p
}

// Release gives up the page's Tree, so that another page can use its memory.
func (p *Page) Release() {
	if p.Tree != nil {
		p.Tree.Release()
		p.Tree = nil
	}
}

// ReadText returns the content of a body whose Kind is Text.
func ReadText(body []byte, contentType string) string {
	text, _ := charset.Decode(body, contentType)
	return strings.ReplaceAll(string(text), "\x00", "")
}
