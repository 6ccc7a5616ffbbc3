// Package sitemap reads the URLs in a sitemap, a sitemap index, a text list or an RSS, RDF or Atom
// feed, gzipped or not. It forgives the faults of real files, counts the entries that it cannot
// use, and never expands an entity that a document defines.
package sitemap

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/charset"
	"github.com/trawl/trawl/shared/weburl"
)

// MaxSize is the protocol's limit on a sitemap after decompression.
const MaxSize = 50 << 20

// Reasons for which a document is not read, or not to its end.
var (
	ErrNotSitemap = errors.New("the document is no sitemap, feed or list of URLs")
	ErrTooLarge   = errors.New("the sitemap is larger than 50 MiB, and the rest was not read")
	ErrTruncated  = errors.New("the sitemap breaks off before its end")
)

// Sitemap is what a document lists, in its order.
type Sitemap struct {
	Pages    []weburl.URL
	Sitemaps []weburl.URL
	Invalid  int // entries that were no usable URL
}

// Parse reads the document that was served from base. With ErrTooLarge and ErrTruncated it also
// returns the whole entries that came before the fault.
func Parse(body []byte, base weburl.URL) (Sitemap, error) {
	body, cutErr := unpack(body)
	doc, _ := charset.Decode(body, "application/xml")
	sitemap, err := parseXML(doc, base)
	if errors.Is(err, ErrNotSitemap) {
		if cutErr != nil {
			doc = doc[:bytes.LastIndexAny(doc, "\r\n")+1]
		}
		sitemap, err = parseText(doc)
	}
	return sitemap, cmp.Or(cutErr, err)
}

// unpack returns as much of the content as it can.
func unpack(body []byte) ([]byte, error) {
	var err error
	// Twice, for servers that compress a .gz file again and do not say so.
	for range 2 {
		if !bytes.HasPrefix(body, []byte("\x1F\x8B")) {
			break
		}
		r, headerErr := gzip.NewReader(bytes.NewReader(body))
		if headerErr != nil {
			return nil, ErrTruncated
		}
		var readErr error
		body, readErr = io.ReadAll(io.LimitReader(r, MaxSize+1))
		// ErrHeader here is only padding after the last member.
		if readErr != nil && !errors.Is(readErr, gzip.ErrHeader) {
			err = ErrTruncated
		}
	}
	if len(body) > MaxSize {
		return body[:MaxSize], ErrTooLarge
	}
	return body, err
}

func parseText(doc []byte) (Sitemap, error) {
	if bytes.HasPrefix(bytes.TrimSpace(doc), []byte("<")) {
		return Sitemap{}, ErrNotSitemap
	}
	var sitemap Sitemap
	for line := range bytes.FieldsFuncSeq(doc, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '#' {
			sitemap.add(&sitemap.Pages, string(line), weburl.URL{})
		}
	}
	if len(sitemap.Pages) == 0 {
		return Sitemap{}, ErrNotSitemap
	}
	return sitemap, nil
}

// add takes a relative location only when it is plainly a path: "None" or "www.example.com/a"
// would resolve too, to a page that nobody meant.
func (s *Sitemap) add(list *[]weburl.URL, location string, base weburl.URL) {
	location = strings.TrimSpace(location)
	if !strings.HasPrefix(location, "/") && !strings.HasPrefix(location, "./") && !strings.HasPrefix(location, "../") {
		base = weburl.URL{}
	}
	if u, err := base.Resolve(location); err == nil {
		*list = append(*list, u)
	} else {
		s.Invalid++
	}
}
