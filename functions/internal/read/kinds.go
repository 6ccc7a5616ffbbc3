package read

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/read/filetype"
	"github.com/trawl/trawl/functions/internal/read/sitemap"
	"github.com/trawl/trawl/functions/internal/taskerr"
	"github.com/trawl/trawl/shared/outcome"
)

const (
	// MaxPage is the most that is read of any body but a sitemap or a file.
	MaxPage = 10 << 20
	// SniffSize is how much of a body tells its kind, where its Content-Type does not.
	SniffSize = 512
)

// Kind is a kind of content, and how to read it.
type Kind struct {
	// MaxSize is the most of it that is read into memory.
	MaxSize int64
	// IsFile is set if it is streamed to the archive instead.
	IsFile bool

	// claims tells by its headers whether a body is of this kind.
	claims func(r *Reader, b *Body, media page.Kind) bool
	// wanted, if set, tells whether the task has a use for it. If not, it is dropped at its headers.
	wanted func(r *Reader) bool
	// parse, if set, looks for walls and runs a step's selectors.
	parse func(ctx context.Context, r *Reader, b *Body) Parsed
	// read gives the items and links where there are no steps. Secrets are masked for it.
	read func(r *Reader, b *Body) (Reading, error)
}

// kinds is tried in order. A new kind of content is a row here, and a file with its functions.
var kinds = []*Kind{
	{claims: isFile, IsFile: true, read: readFile},
	{claims: isSitemap, MaxSize: sitemap.MaxSize, read: readSitemap},
	{claims: isJSON, MaxSize: MaxPage, parse: parseText, read: readText},
	{claims: isHTML, MaxSize: MaxPage, parse: parseHTML, read: readHTML},
	{claims: isTable, MaxSize: MaxPage, parse: parseText, read: readText},
	{claims: isSampledStyle, MaxSize: MaxPage, parse: parseText, read: readText},
	{claims: isText, MaxSize: MaxPage, wanted: wantsText, parse: parseText, read: readText},
}

// unknown is what no kind claims. Only the archive can give one, from a step that read it as JSON.
var unknown = &Kind{
	wanted: func(*Reader) bool { return false },
	parse:  parseText,
	read:   func(_ *Reader, b *Body) (Reading, error) { return Reading{}, notAPage(b.Header.Get("Content-Type")) },
}

// HeadSize returns how much of a body it takes to tell its kind. A script that sends a PDF and states
// no type has it served as HTML.
func HeadSize(header http.Header) int64 {
	if contentType := header.Get("Content-Type"); page.NeedsSniff(contentType) {
		return SniffSize
	} else if page.Sniff(contentType, nil) == page.HTML {
		return int64(len(filetype.PDFStart))
	}
	return 0
}

// KindOf returns a body's kind. Of its Bytes it needs only the first HeadSize.
func (r *Reader) KindOf(b *Body) *Kind {
	r, media := r.For(b), b.Media()
	for _, kind := range kinds {
		if kind.claims(r, b, media) {
			return kind
		}
	}
	return unknown
}

// Refuse returns why a body whose Kind is set is not worth downloading, or nil.
func (r *Reader) Refuse(b *Body) error {
	r = r.For(b)
	switch contentType := b.Header.Get("Content-Type"); {
	case b.Status == http.StatusNoContent && !r.ReadByStep() && r.Task.Kind != frontier.KindSitemap:
		return taskerr.Skip(outcome.NotAPage, "the site answered 204 No Content")
	case b.Kind.wanted == nil || b.Kind.wanted(r):
		return nil
	case r.ReadByStep() && r.IsPreview() && r.wantsFileText() && filetype.HasText(b.URL, b.Header, b.Bytes, false):
		return taskerr.Skip(outcome.NotAPage, "it is a document, which a run reads and a preview does not")
	case r.ReadByStep():
		return taskerr.Fail(outcome.BadContent, notAPage(contentType).Error()+"; to store a file, select its link in a field named documents")
	default:
		return notAPage(contentType)
	}
}

func notAPage(contentType string) error {
	return taskerr.Skip(outcome.NotAPage, fmt.Sprintf("its content is %.100s, not HTML", cmp.Or(contentType, "of no stated type")))
}
