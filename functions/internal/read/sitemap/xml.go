package sitemap

import (
	"bytes"
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/functions/internal/html/markup"
	"github.com/trawl/trawl/shared/weburl"
)

// xmlReader runs on an HTML tokenizer, because encoding/xml stops at the first stray byte.
type xmlReader struct {
	scan   *markup.Scanner
	base   weburl.URL
	root   string
	isFeed bool
	entry  entry
	out    Sitemap
}

// entry is the open <url>, <sitemap>, <item> or <entry>.
type entry struct {
	name     string
	prefix   string // a child with another namespace prefix belongs to an extension
	child    string // the open child, whose descendants are of no interest
	target   *[]byte
	location []byte
	fallback []byte // a <guid>, or text directly in the entry
}

func parseXML(doc []byte, base weburl.URL) (Sitemap, error) {
	r := xmlReader{scan: markup.NewScanner(doc), base: base}
	r.scan.AllowCDATA(true)
	if !r.findRoot() {
		return Sitemap{}, ErrNotSitemap
	}
	if bytes.HasSuffix(r.scan.Raw(), []byte("/>")) {
		return Sitemap{}, nil
	}
	ended := false
	for {
		kind := r.scan.Next()
		r.scan.ParseContent()
		switch kind {
		case html.ErrorToken:
			if !ended {
				return r.out, ErrTruncated
			}
			return r.out, nil
		case html.TextToken:
			if target := r.entry.target; target != nil {
				*target = appendText(*target, r.scan.Raw())
			}
		case html.StartTagToken:
			ended = ended && string(r.scan.Name()) != r.root // some files are several, joined
			r.open()
		case html.SelfClosingTagToken:
			r.open()
			r.close()
		case html.EndTagToken:
			r.close()
			if string(r.scan.Name()) == r.root {
				r.endEntry()
				ended = true
			}
		case html.CommentToken, html.DoctypeToken:
		}
	}
}

// findRoot skips what comes before the document, such as a script's warnings.
func (r *xmlReader) findRoot() bool {
	for kind := r.scan.Next(); kind != html.ErrorToken; kind = r.scan.Next() {
		if kind == html.EndTagToken {
			continue
		}
		switch _, local := splitName(r.scan.Name()); string(local) {
		case "html", "svg":
			return false
		case "rss", "feed", "rdf":
			r.isFeed = true
			fallthrough
		case "urlset", "sitemapindex":
			r.root = string(r.scan.Name())
			return true
		}
	}
	return false
}

func (r *xmlReader) open() {
	e := &r.entry
	if e.child != "" {
		return
	}
	name := r.scan.Name()
	prefix, local := splitName(name)
	if r.isEntry(string(local)) && (e.name == "" || e.name == string(name)) {
		r.endEntry()
		e.name, e.prefix, e.target = string(name), string(prefix), &e.fallback
		return
	}
	if e.name == "" {
		return
	}
	e.child, e.target = string(name), nil
	if string(prefix) != e.prefix || len(e.location) > 0 {
		return
	}
	switch string(local) {
	case "loc":
		e.target = &e.location
	case "link":
		href, isAtom := r.scan.Attr("href")
		if _, hasRel := r.scan.Attr("rel"); !isAtom {
			e.target = &e.location
		} else if !hasRel || r.scan.AttrIs("rel", "alternate") {
			e.location = append(e.location, href...)
		}
	case "guid":
		e.target = &e.fallback
	}
}

func (r *xmlReader) isEntry(local string) bool {
	if r.isFeed {
		return local == "item" || local == "entry"
	}
	return local == "url" || local == "sitemap"
}

func (r *xmlReader) close() {
	switch string(r.scan.Name()) {
	case r.entry.child:
		r.entry.child, r.entry.target = "", nil
	case r.entry.name:
		r.endEntry()
	}
}

func (r *xmlReader) endEntry() {
	e := &r.entry
	if e.name == "" {
		return
	}
	list, location := &r.out.Pages, e.location
	if strings.HasSuffix(e.name, "sitemap") {
		list = &r.out.Sitemaps
	}
	if len(bytes.TrimSpace(location)) == 0 {
		location = e.fallback
	}
	r.out.add(list, string(location), r.base)
	*e = entry{location: e.location[:0], fallback: e.fallback[:0]}
}

func splitName(name []byte) (prefix, local []byte) {
	i := bytes.IndexByte(name, ':') + 1
	return name[:i], name[i:]
}

// Only XML's own references are decoded: by HTML's rules "?a=1&copy=2" would gain a "©".
var reference = regexp.MustCompile(`&(?:amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);`)

func appendText(out, raw []byte) []byte {
	if data, ok := bytes.CutPrefix(raw, []byte("<![CDATA[")); ok {
		return append(out, bytes.TrimSuffix(data, []byte("]]>"))...)
	}
	if bytes.IndexByte(raw, '&') >= 0 {
		raw = reference.ReplaceAllFunc(raw, func(ref []byte) []byte { return []byte(html.UnescapeString(string(ref))) })
	}
	return append(out, raw...)
}
