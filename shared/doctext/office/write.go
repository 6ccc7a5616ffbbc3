package office

import (
	"strconv"
	"strings"
)

// Sink takes a file's blocks in reading order. Their text is raw, and may be empty.
type Sink interface {
	Heading(level int, text string)
	Paragraph(text string)
	// Item takes a list's item. Its depth is from 0, and its label is "" for a bullet.
	Item(depth int, label, text string)
	Table(rows [][]string)
	// Full reports whether the sink takes no more.
	Full() bool
}

// Properties are what a file says of itself.
type Properties struct {
	Title string
	Pages int
}

// Write gives the file's text to out. It leaves out comments, running headers and footers, and deleted text.
func (f *File) Write(out Sink) (Properties, error) {
	switch f.kind {
	case docx:
		f.writeDOCX(out)
	case pptx:
		f.writePPTX(out)
	case odt, odp:
		f.writeODF(out)
	case xlsx, ods:
		f.writeSheets(out)
	}
	about := f.properties()
	return about, f.err
}

// mayWrite reports whether the reading may go on.
func (f *File) mayWrite(out Sink) bool {
	if out.Full() {
		f.fail(ErrFull)
	}
	return f.err == nil
}

func (f *File) properties() Properties {
	var about Properties
	for _, part := range []string{f.root.ofType("core-properties"), f.root.ofType("extended-properties"), "meta.xml"} {
		for e := range f.openIfThere(part).all() {
			switch e.name {
			case "title":
				about.Title = e.text()
			case "Pages":
				about.Pages, _ = strconv.Atoi(e.text())
			case "document-statistic":
				about.Pages = e.number("page-count", 0)
			}
		}
	}
	if f.kind != docx && f.kind != odt {
		about.Pages = f.pages
	}
	about.Pages = min(max(about.Pages, 0), 1<<20)
	return about
}

// buffer is a Sink for blocks that come out of their order, or have to become one text.
type buffer struct {
	file   *File
	blocks []func(Sink)
	texts  []string
}

func (b *buffer) add(text string, block func(Sink)) {
	if strings.TrimSpace(text) != "" && b.file.hold(len(text)+4*overhead) {
		b.blocks, b.texts = append(b.blocks, block), append(b.texts, text)
	}
}

func (b *buffer) Heading(level int, text string) {
	b.add(text, func(out Sink) { out.Heading(level, text) })
}

func (b *buffer) Paragraph(text string) { b.add(text, func(out Sink) { out.Paragraph(text) }) }

func (b *buffer) Item(depth int, label, text string) {
	b.add(labelled(label, text), func(out Sink) { out.Item(depth, label, text) })
}

func (b *buffer) Table(rows [][]string) {
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = strings.Join(row, " ")
	}
	b.add(strings.Join(lines, "\n"), func(out Sink) { out.Table(rows) })
}

func (*buffer) Full() bool { return false }

func (b *buffer) String() string { return strings.Join(b.texts, "\n") }

func (b *buffer) writeTo(out Sink) {
	for _, block := range b.blocks {
		block(out)
	}
}

// flatten returns as one text the blocks that write gives.
func (f *File) flatten(write func(Sink)) string {
	held, b := f.left.Held, buffer{file: f}
	write(&b)
	f.left.Held = held
	return f.keep(b.String())
}

func labelled(label, text string) string {
	if label == "" || strings.TrimSpace(text) == "" {
		return text
	}
	return label + " " + text
}

// slide gathers a slide's parts, since a file has them in the order in which they are drawn.
type slide struct {
	title       string
	body, notes buffer
}

func (f *File) newSlide() *slide { return &slide{body: buffer{file: f}, notes: buffer{file: f}} }

func (s *slide) writeTo(out Sink) {
	out.Heading(1, s.title)
	if s.body.writeTo(out); len(s.notes.blocks) > 0 {
		out.Paragraph("Notes: " + s.notes.String())
	}
}
