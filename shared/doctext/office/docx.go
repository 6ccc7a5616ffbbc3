package office

import (
	"strconv"
	"strings"
)

// word reads a DOCX.
type word struct {
	file   *File
	styles map[string]wordStyle
	lists  map[string]*wordList
	// marks has the mark of each note that the text refers to, by its kind and id.
	marks  map[[2]string]string
	counts map[string]int
}

func (f *File) writeDOCX(out Sink) {
	related := f.relationsOf(f.main)
	w := word{f, f.readWordStyles(related.ofType("styles")), f.readWordLists(related.ofType("numbering")), map[[2]string]string{}, map[string]int{}}
	w.blocks(f.open(f.main), out)
	for _, kind := range []string{"footnote", "endnote"} {
		for note := range f.openIfThere(related.ofType(kind + "s")).descendants(kind) {
			if mark := w.marks[[2]string{kind, note.attr("id")}]; mark != "" {
				out.Paragraph(labelled(mark, f.flatten(func(out Sink) { w.blocks(note, out) })))
			}
		}
	}
}

// isLeftOut holds for deleted text, for the second copy of a drawing, and for a ruby's reading aid.
func isLeftOut(name string) bool {
	return name == "del" || name == "moveFrom" || name == "Fallback" || name == "rt"
}

func (w word) blocks(e element, out Sink) {
	for child := range e.elements() {
		w.block(child, out)
	}
}

func (w word) block(e element, out Sink) {
	switch {
	case isLeftOut(e.name), !w.file.mayWrite(out):
	case e.name == "p":
		w.paragraph(e, out)
	case e.name == "tbl":
		out.Table(w.table(e))
	default:
		w.blocks(e, out)
	}
}

func (w word) paragraph(e element, out Sink) {
	var text strings.Builder
	var style wordStyle
	boxes := buffer{file: w.file}
	for inner := range e.all() {
		switch {
		case isLeftOut(inner.name):
			inner.skip()
		case inner.name == "pPr":
			style = readWordStyle(inner).inherit(w.styles)
		case inner.name == "r":
			w.run(inner, &text, &boxes)
		}
	}
	if text.Len() > 0 {
		w.place(style, text.String(), out)
	}
	boxes.writeTo(out)
}

func (w word) place(style wordStyle, text string, out Sink) {
	depth, _ := strconv.Atoi(style.depth)
	label, list := "", w.lists[style.list]
	if list != nil {
		label = list.label(listDepth(depth))
	}
	switch outline, err := strconv.Atoi(style.outline); {
	case err == nil && outline < 9:
		out.Heading(outline+1, labelled(label, text))
	case list != nil:
		out.Item(listDepth(depth), label, text)
	default:
		out.Paragraph(text)
	}
}

func (w word) run(e element, text *strings.Builder, boxes Sink) {
	for inner := range e.all() {
		switch inner.name {
		case "rPrChange":
			inner.skip()
		case "vanish":
			if value := inner.attr("val"); value == "" || isTrue(value) {
				e.skip()
			}
		case "t":
			text.WriteString(inner.text())
		case "tab", "ptab":
			text.WriteByte(' ')
		case "br", "cr":
			text.WriteByte('\n')
		case "noBreakHyphen":
			text.WriteByte('-')
		case "footnoteReference", "endnoteReference":
			text.WriteString(w.mark(strings.TrimSuffix(inner.name, "Reference"), inner.attr("id")))
		case "txbxContent":
			w.blocks(inner, boxes)
		default:
			if isLeftOut(inner.name) {
				inner.skip()
			}
		}
	}
}

func (w word) mark(kind, id string) string {
	digits := "1"
	if w.counts[kind]++; kind == "endnote" {
		digits = "i"
	}
	mark := w.file.keep("[" + spell(w.counts[kind], digits) + "]")
	w.marks[[2]string{kind, w.file.keep(id)}] = mark
	return mark
}

func (w word) table(e element) (rows [][]string) {
	for row := range e.descendants("tr") {
		var cells []string
		pad := func(n int) {
			if n = min(n, maxColumns); n > 0 && w.file.hold(n*overhead) {
				cells = append(cells, make([]string, n)...)
			}
		}
		for inner := range row.descendants("del", "gridBefore", "tc") {
			switch inner.name {
			case "del":
				row.skip()
			case "gridBefore":
				pad(inner.number("val", 0))
			default:
				text, span := w.cell(inner)
				cells = append(cells, text)
				pad(span - 1)
			}
		}
		if w.file.hold(overhead) {
			rows = append(rows, cells)
		}
	}
	return rows
}

func (w word) cell(e element) (text string, span int) {
	text = w.file.flatten(func(out Sink) {
		for child := range e.elements() {
			if child.name != "tcPr" {
				w.block(child, out)
				continue
			}
			for property := range child.elements() {
				if property.name == "gridSpan" {
					span = property.number("val", 1)
				}
			}
		}
	})
	return text, span
}
