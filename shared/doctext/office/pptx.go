package office

import (
	"slices"
	"strings"
)

// furniture names the placeholders that repeat on every slide.
var furniture = []string{"sldNum", "dt", "ftr", "hdr", "sldImg"}

func (f *File) writePPTX(out Sink) {
	related := f.relationsOf(f.main)
	var parts []string
	for e := range f.open(f.main).descendants("sldId") {
		// A section lists its slides again, with no relation.
		if e.relation() != "" && f.countPage() {
			parts = append(parts, related.byID[e.relation()])
		}
	}
	for _, part := range parts {
		s, related := f.newSlide(), f.relationsOf(part)
		s.title = writeShapes(f.open(part), related, &s.body, true)
		writeShapes(f.openIfThere(related.ofType("notesSlide")), related, &s.notes, false)
		if s.writeTo(out); !f.mayWrite(out) {
			return
		}
	}
}

// writeShapes returns the title, and writes the rest. bulleted says whether a body is a list unless it says otherwise.
func writeShapes(root element, related relations, out Sink, bulleted bool) (title string) {
	f := root.file
	for e := range root.all() {
		switch e.name {
		case "Fallback":
			e.skip()
		case "tbl":
			out.Table(slideTable(e))
		case "relIds": // SmartArt keeps its words in a part of their own
			writeSlideText(f.openIfThere(related.byID[e.attr("dm")]), out, true)
		case "sp":
			role, isPlaceholder := "", false
			for inner := range e.descendants("ph", "txBody") {
				switch {
				case inner.name == "ph":
					role, isPlaceholder = inner.attr("type"), true
				case slices.Contains(furniture, role):
				case title == "" && (role == "title" || role == "ctrTitle"):
					title = f.flatten(func(out Sink) { writeSlideText(inner, out, false) })
				default:
					writeSlideText(inner, out, bulleted && isPlaceholder && (role == "" || role == "body"))
				}
			}
		}
	}
	return title
}

func slideTable(e element) (rows [][]string) {
	for row := range e.descendants("tr") {
		var cells []string
		for cell := range row.descendants("tc") {
			cells = append(cells, e.file.flatten(func(out Sink) { writeSlideText(cell, out, false) }))
		}
		if e.file.hold(overhead) {
			rows = append(rows, cells)
		}
	}
	return rows
}

func writeSlideText(e element, out Sink, bulleted bool) {
	var count counter
	for paragraph := range e.descendants("p") {
		var text strings.Builder
		var style listStyle
		depth, isItem := 0, bulleted
		for inner := range paragraph.all() {
			switch inner.name {
			case "pPr":
				depth = listDepth(inner.number("lvl", 0))
			case "buNone", "buChar", "buBlip":
				isItem = inner.name != "buNone"
			case "buAutoNum":
				isItem, style[depth] = true, slideLevel(inner, depth)
			case "t":
				text.WriteString(inner.text())
			case "br":
				text.WriteByte('\n')
			}
		}
		switch {
		case text.Len() == 0:
		case isItem && style[depth].pattern != "":
			out.Item(depth, count.next(&style, depth), text.String())
		case isItem:
			clear(count.begun[depth:])
			out.Item(depth, "", text.String())
		default:
			clear(count.begun[depth:])
			out.Paragraph(text.String())
		}
	}
}

// slideLevel reads a scheme such as "alphaLcParenR".
func slideLevel(e element, depth int) listLevel {
	scheme, number := e.attr("type"), "%"+spell(depth+1, "1")
	level := listLevel{pattern: number + ".", start: e.number("startAt", 1)}
	level.digits = map[string]string{"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}[scheme[:min(len(scheme), 7)]]
	if strings.HasSuffix(scheme, "ParenBoth") {
		level.pattern = "(" + number + ")"
	} else if strings.HasSuffix(scheme, "ParenR") {
		level.pattern = number + ")"
	}
	return level
}
