package doctext

import (
	"errors"
	"io"
	"strings"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// An outline may be a loop, so it is followed only this far.
const (
	maxBookmarks    = 5000
	maxOutlineDepth = 6
	maxTitle        = 300
)

// pdf is an open file.
type pdf struct {
	engine   pdfium.Pdfium
	document references.FPDF_DOCUMENT
}

func readPDF(engine pdfium.Pdfium, file *io.SectionReader) (Text, error) {
	opened, err := engine.OpenDocument(&requests.OpenDocument{FileReader: file, FileReaderSize: file.Size()})
	if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
		return Text{}, errLocked
	} else if err != nil {
		return Text{}, errDamaged
	}
	p := pdf{engine, opened.Document}
	pages, err := p.pages()
	if err != nil {
		return Text{}, err
	}
	var title string
	if meta, err := engine.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: p.document, Tag: "Title"}); err == nil {
		title = meta.Value
	}
	headings := outline{levels: map[place]int{}}
	p.walkOutline(nil, 1, &headings)

	var w writer
	hyphens := newHyphens(pages)
	for number, page := range pages {
		writePage(&w, hyphens.mend(page), func(line string) int { return headings.take(number, line) })
	}
	return w.text(title, len(pages))
}

func (p pdf) pages() ([]string, error) {
	count, err := p.engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: p.document})
	if err != nil || count.PageCount <= 0 {
		return nil, errDamaged
	} else if count.PageCount > MaxPages {
		return nil, errTooManyPages
	}
	pages, size := make([]string, count.PageCount), 0
	for i := range pages {
		page, err := p.engine.GetPageText(&requests.GetPageText{Page: requests.Page{ByIndex: &requests.PageByIndex{Document: p.document, Index: i}}})
		if err != nil { // the rest alone would read as a file from which this page was removed
			return nil, errDamaged
		}
		if size += len(page.Text); size > MaxText {
			return nil, errTooMuchText
		}
		pages[i] = page.Text
	}
	return pages, nil
}

// outline tells which lines are headings: those that a bookmark names.
type outline struct {
	levels map[place]int
	seen   int
}

type place struct {
	page int
	key  string
}

// headingKey ignores a section's number, which often only the page or the bookmark has.
func headingKey(line string) string {
	return strings.ToLower(strings.ReplaceAll(strings.TrimLeft(line, "0123456789. "), " ", ""))
}

// take returns the level of a heading, once, and otherwise 0.
func (o *outline) take(page int, line string) int {
	at := place{page, headingKey(line)}
	level := o.levels[at]
	delete(o.levels, at)
	return level
}

// walkOutline stops quietly at a fault, since the text is whole without its headings' marks.
func (p pdf) walkOutline(parent *references.FPDF_BOOKMARK, level int, o *outline) {
	first, err := p.engine.FPDFBookmark_GetFirstChild(&requests.FPDFBookmark_GetFirstChild{Document: p.document, Bookmark: parent})
	if err != nil {
		return
	}
	for mark := first.Bookmark; mark != nil && o.seen < maxBookmarks; {
		o.seen++
		if at, ok := p.placeOf(*mark); ok && o.levels[at] == 0 {
			o.levels[at] = level
		}
		if level < maxOutlineDepth {
			p.walkOutline(mark, level+1, o)
		}
		next, err := p.engine.FPDFBookmark_GetNextSibling(&requests.FPDFBookmark_GetNextSibling{Document: p.document, Bookmark: *mark})
		if err != nil {
			return
		}
		mark = next.Bookmark
	}
}

func (p pdf) placeOf(mark references.FPDF_BOOKMARK) (place, bool) {
	title, err := p.engine.FPDFBookmark_GetTitle(&requests.FPDFBookmark_GetTitle{Bookmark: mark})
	if err != nil || len(title.Title) > maxTitle {
		return place{}, false
	}
	target, err := p.engine.FPDFBookmark_GetDest(&requests.FPDFBookmark_GetDest{Document: p.document, Bookmark: mark})
	if err != nil || target.Dest == nil {
		return place{}, false
	}
	page, err := p.engine.FPDFDest_GetDestPageIndex(&requests.FPDFDest_GetDestPageIndex{Document: p.document, Dest: *target.Dest})
	if err != nil {
		return place{}, false
	}
	key := headingKey(clean(title.Title))
	return place{page.Index, key}, key != ""
}

func writePage(w *writer, page string, levelOf func(line string) int) {
	w.endBlock()
	for line := range strings.FieldsFuncSeq(page, func(r rune) bool { return r == '\r' || r == '\n' }) {
		line = clean(line)
		if level := levelOf(line); level > 0 {
			w.Heading(level, line)
		} else {
			w.printedLine(line)
		}
	}
}
