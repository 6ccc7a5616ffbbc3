package office

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

var (
	// odfLeftOut names deleted text, comments, templates, and what describes a picture.
	odfLeftOut = []string{"tracked-changes", "annotation", "forms", "title", "desc", "binary-data", "ruby-text", "number", "index-title-template"}
	// odfFurniture names the frames that repeat on every slide.
	odfFurniture = []string{"page-number", "date-time", "footer", "header"}
)

// odf reads the text of an OpenDocument file.
type odf struct {
	file     *File
	styles   *odfStyles
	headings counter
	// counters has those of the lists so far, by id and by style, for a list that continues one.
	counters map[[2]string]*counter
	notes    buffer
	// link is the target of the first link since it was cleared.
	link string
}

func (f *File) newODF() *odf {
	return &odf{file: f, styles: newODFStyles(), counters: map[[2]string]*counter{}, notes: buffer{file: f}}
}

// content gives the children of the document's body, once its styles are read.
func (o *odf) content() iter.Seq[element] {
	return func(yield func(element) bool) {
		for section := range o.file.open(o.file.main).elements() {
			if section.name != "body" {
				o.styles.read(section)
				continue
			}
			for body := range section.elements() {
				for e := range body.elements() {
					if !yield(e) {
						return
					}
				}
			}
		}
	}
}

func (f *File) writeODF(out Sink) {
	o := f.newODF()
	o.styles.read(f.openIfThere("styles.xml"))
	for e := range o.content() {
		if f.kind == odt {
			o.block(e, out)
		} else if e.name == "page" && f.countPage() && f.mayWrite(out) {
			o.slide(e).writeTo(out)
		}
	}
	o.notes.writeTo(out)
}

func (o *odf) slide(page element) *slide {
	s := o.file.newSlide()
	for e := range page.elements() {
		switch {
		case e.name == "notes":
			o.blocks(e, &s.notes)
		case e.attr("class") == "title" && s.title == "":
			s.title = o.file.flatten(func(out Sink) { o.blocks(e, out) })
		default:
			o.block(e, &s.body)
		}
	}
	return s
}

func (o *odf) blocks(e element, out Sink) {
	for child := range e.elements() {
		o.block(child, out)
	}
}

func (o *odf) block(e element, out Sink) {
	switch {
	case slices.Contains(odfLeftOut, e.name), slices.Contains(odfFurniture, e.attr("class")), !o.file.mayWrite(out):
	case e.name == "h":
		o.paragraph(e, out, func(text string) {
			level, label := e.number("outline-level", 1), ""
			if !isTrue(e.attr("is-list-header")) {
				label = o.headings.next(o.styles.outline, listDepth(level-1))
			}
			out.Heading(level, labelled(label, text))
		})
	case e.name == "p" && o.styles.titles[e.attr("style-name")]:
		o.paragraph(e, out, func(text string) { out.Heading(1, text) })
	case e.name == "p":
		o.paragraph(e, out, out.Paragraph)
	case e.name == "list":
		o.list(e, out, nil, o.counterOf(e), 0)
	case e.name == "table":
		out.Table(o.file.gather(o.rows(e)))
	default:
		o.blocks(e, out)
	}
}

// paragraph gives its text to place, and then writes the frames that are anchored in it.
func (o *odf) paragraph(e element, out Sink, place func(text string)) {
	var text strings.Builder
	frames := buffer{file: o.file}
	o.inline(e, &text, &frames)
	place(text.String())
	frames.writeTo(out)
}

func (o *odf) inline(e element, text *strings.Builder, frames Sink) {
	for child := range e.children() {
		switch child.name {
		case "":
			o.file.hold(len(child.data))
			text.WriteString(strings.ReplaceAll(child.data, "\n", " "))
		case "s", "tab": // one space stands for any number
			text.WriteByte(' ')
		case "line-break":
			text.WriteByte('\n')
		case "note":
			text.WriteString(o.note(child))
		case "p", "h", "list", "table", "frame":
			o.block(child, frames)
		default:
			if child.name == "a" {
				o.link = cmp.Or(o.link, child.attr("href"))
			}
			if !slices.Contains(odfLeftOut, child.name) && !o.styles.hidden[child.attr("style-name")] {
				o.inline(child, text, frames)
			}
		}
	}
}

// note keeps a note for the document's end, and returns its mark.
func (o *odf) note(e element) (mark string) {
	for child := range e.elements() {
		if child.name == "note-citation" {
			mark = "[" + child.text() + "]"
		} else {
			o.notes.Paragraph(labelled(mark, o.file.flatten(func(out Sink) { o.blocks(child, out) })))
		}
	}
	return mark
}

func (o *odf) counterOf(list element) *counter {
	byStyle := [2]string{"style", o.file.keep(list.attr("style-name"))}
	count := o.counters[[2]string{"id", list.attr("continue-list")}]
	if list.attr("continue-list") == "" || count == nil {
		if count = o.counters[byStyle]; count == nil || !isTrue(list.attr("continue-numbering")) {
			count = &counter{}
			o.file.hold(4 * overhead)
		}
	}
	o.counters[byStyle], o.counters[[2]string{"id", o.file.keep(list.attr("id"))}] = count, count
	return count
}

func (o *odf) list(e element, out Sink, style *listStyle, count *counter, depth int) {
	style = cmp.Or(o.styles.lists[e.attr("style-name")], style)
	for item := range e.elements() {
		if start := item.number("start-value", -1); start >= 0 {
			count.restart(depth, start)
		}
		isFirst := item.name == "list-item"
		for child := range item.elements() {
			switch {
			case child.name == "list":
				o.list(child, out, style, count, listDepth(depth+1))
			case isFirst && child.name == "p":
				o.paragraph(child, out, func(text string) { out.Item(depth, count.next(style, depth), text) })
			case isFirst && child.name == "h" && style != nil:
				o.paragraph(child, out, func(text string) {
					out.Heading(child.number("outline-level", 1), labelled(count.next(style, depth), text))
				})
			default:
				o.block(child, out)
			}
			isFirst = isFirst && child.name != "p" && child.name != "h"
		}
	}
}
