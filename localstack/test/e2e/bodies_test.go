package e2e

import (
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTextIsDecodedAsABrowserWould(t *testing.T) {
	in := func(charset encoding.Encoding, contentType, head, title string) siteCase {
		markup := must(charset.NewEncoder().String(head + document(title)))
		return siteCase{site: site{"/": body(contentType, markup)}, titles: []string{title}}
	}
	longStyle := "<style>" + strings.Repeat("p { margin: 0 } ", 200) + "</style>"
	crawlSites(t, map[string]siteCase{
		"charset in the header":     in(charmap.KOI8R, "text/html; charset=koi8-r", "", "Расписание"),
		"charset in a meta":         in(korean.EUCKR, "text/html", `<meta charset=euc-kr>`, "시간표"),
		"charset in a late meta":    in(charmap.ISO8859_7, "text/html", longStyle+`<meta http-equiv=content-type content="text/html;charset=iso-8859-7">`, "Λιμάνι"),
		"a BOM outranks the header": in(unicode.UTF8BOM, "text/html; charset=windows-1251", "", "Smørrebrød"),
		"latin1 is windows-1252":    in(charmap.Windows1252, "text/html; charset=latin1", "", "Œuvres – 9€"),
		"undeclared UTF-8":          in(unicode.UTF8, "text/html", longStyle, "Þingvellir"),
		"UTF-16":                    in(unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "text/html", "", "Fähre"),
		"NUL and broken bytes": {
			site:   site{"/": body("text/html; charset=utf-8", document("Tides")+"\x00\xfe\xe2\x82<a href=/moon>m</a>"), "/moon": page("Moon")},
			titles: []string{"Tides", "Moon"},
		},
	})
}

func packed(content string, pack func(io.Writer) io.WriteCloser) string {
	var out strings.Builder
	w := pack(&out)
	must(io.WriteString(w, content))
	must(0, w.Close())
	return out.String()
}

func gzipWriter(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) }

func TestContentCodingsAreUndone(t *testing.T) {
	as := func(coding string, pack func(io.Writer) io.WriteCloser) siteCase {
		return siteCase{site: site{"/": with("Content-Encoding", coding, html(packed(document("Cargo"), pack)))}, titles: []string{"Cargo"}}
	}
	crawlSites(t, map[string]siteCase{
		"gzip":         as("gzip", gzipWriter),
		"brotli":       as("br", func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) }),
		"zstd":         as("zstd", func(w io.Writer) io.WriteCloser { return must(zstd.NewWriter(w)) }),
		"deflate":      as("deflate", func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) }),
		"bare deflate": as("deflate", func(w io.Writer) io.WriteCloser { return must(flate.NewWriter(w, 5)) }),
		"a coding that is none": {
			site:   site{"/": with("Content-Encoding", "8bit", page("Cargo"))},
			titles: []string{"Cargo"},
		},
	})
}

func TestOnlyPagesAreStored(t *testing.T) {
	endlessVideo := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "video/mp4")
		for r.Context().Err() == nil {
			_, _ = w.Write(make([]byte, 8<<10))
			time.Sleep(50 * time.Millisecond)
		}
	}
	huge := document("Huge") + strings.Repeat("krill ", 2<<20)
	smallPrint := strings.Repeat("Tickets are valid on the day of sailing only. ", 100)
	crawlSites(t, map[string]siteCase{
		"no Content-Type": {
			site:   site{"/": body("", document("Quay", "/a", "/logo")), "/a": page("A"), "/logo": body("", "\x89PNG\r\n\x1a\n")},
			titles: []string{"Quay", "A"}, fates: map[string]string{"/logo": "skipped not_a_page"},
		},
		"XHTML with a self-closed script": {
			site: site{"/a": page("A"), "/": body("application/xhtml+xml",
				`<html xmlns="http://www.w3.org/1999/xhtml"><head><script src="/x.js"/><title>Quay</title></head><body><a href="a"/></body></html>`)},
			titles: []string{"Quay", "A"},
		},
		"an icon's title": {
			site:   site{"/": html("<svg><title>anchor</title></svg>" + document("Quay"))},
			titles: []string{"Quay"},
		},
		"an endless video": {
			site:   site{"/": page("Quay", "/webcam"), "/webcam": endlessVideo},
			titles: []string{"Quay"}, fates: map[string]string{"/webcam": "skipped not_a_page"}, check: requested("/webcam", 1),
		},
		"a page over 10 MB, however it is sent": {
			site: site{
				"/":     page("Quay", "/huge", "/huge-packed"),
				"/huge": html(huge), "/huge-packed": with("Content-Encoding", "gzip", html(packed(huge, gzipWriter))),
			},
			titles: []string{"Quay"}, check: requested("/huge", 2),
			fates: map[string]string{"/huge": "failed too_large", "/huge-packed": "failed too_large"},
		},
		"pages that are nearly alike": {
			site:   site{"/": page("Fares", "/adult", "/child"), "/adult": html(document("Adult") + smallPrint), "/child": html(document("Child") + smallPrint)},
			titles: []string{"Fares", "Adult", "Child"},
			check: func(t *testing.T, _ *origin, r result) {
				for _, record := range r.records {
					assert.Contains(t, record.ExtractedContent, "About "+record.Title)
				}
			},
		},
	})
}
