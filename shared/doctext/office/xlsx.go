package office

import (
	"cmp"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"github.com/trawl/trawl/shared/doctext/numfmt"
)

// escapedCharacter matches how a workbook writes what XML cannot hold.
var escapedCharacter = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// workbook is what an XLSX's sheets share.
type workbook struct {
	file     *File
	strings  []string
	formats  []*numfmt.Format
	from1904 bool
}

type position struct{ row, column int }

func (f *File) xlsxSheets(yield func(Sheet) bool) {
	related, w := f.relationsOf(f.main), &workbook{file: f}
	var sheets []Sheet
	for e := range f.open(f.main).descendants("workbookPr", "sheet") {
		if e.name == "workbookPr" {
			w.from1904 = w.from1904 || isTrue(e.attr("date1904"))
		} else if f.countPage() {
			sheets = append(sheets, Sheet{f.keep(e.attr("name")), cmp.Or(e.attr("state"), "visible") != "visible", w.rows(related.byID[e.relation()])})
		}
	}
	for e := range f.openIfThere(related.ofType("sharedStrings")).descendants("si") {
		if text := richText(e); f.hold(overhead) {
			w.strings = append(w.strings, text)
		}
	}
	w.readFormats(f.openIfThere(related.ofType("styles")))
	for _, sheet := range sheets {
		if f.err != nil || !yield(sheet) {
			return
		}
	}
}

func richText(e element) string {
	var text strings.Builder
	for inner := range e.descendants("t", "rPh") {
		if inner.name == "rPh" { // how the text is pronounced
			inner.skip()
		} else {
			text.WriteString(inner.text())
		}
	}
	return unescape(text.String())
}

func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedCharacter.ReplaceAllStringFunc(text, func(escaped string) string {
		code, _ := strconv.ParseUint(escaped[2:6], 16, 16) // the pattern has checked it
		return string(rune(code))
	})
}

func (w *workbook) readFormats(styles element) {
	formats := map[int]*numfmt.Format{}
	define := func(id int, code string) {
		w.file.hold((len(code) + 4) * overhead)
		formats[id] = numfmt.Parse(code)
	}
	for section := range styles.elements() {
		for e := range section.elements() {
			switch id := e.number("numFmtId", 0); section.name {
			case "numFmts":
				define(id, e.attr("formatCode"))
			case "cellXfs":
				if formats[id] == nil {
					define(id, numfmt.BuiltIn(id))
				}
				w.file.hold(overhead)
				w.formats = append(w.formats, formats[id])
			}
		}
	}
}

// parsePosition reads a reference such as "B12". Both numbers are from 1, and 0 if they are missing.
func parsePosition(reference string) (p position) {
	for _, c := range strings.ToUpper(reference) {
		if c >= 'A' && c <= 'Z' {
			p.column = min(p.column*26+int(c-'A')+1, maxColumns+1)
		} else if c >= '0' && c <= '9' {
			p.row = min(p.row*10+int(c-'0'), maxRows)
		}
	}
	return p
}

// links reads a sheet's hyperlinks, which follow its rows. One that covers a range is given to
// the cells of the range's first column.
func (w *workbook) links(part string) map[position]string {
	f, links := w.file, map[position]string{}
	related := f.relationsOf(part)
	if related.ofType("hyperlink") == "" {
		return nil
	}
	for e := range f.open(part).descendants("hyperlink") {
		target := related.byID[e.relation()]
		if target == "" {
			continue
		} else if fragment := e.attr("location"); fragment != "" {
			target = f.keep(target + "#" + fragment)
		}
		first, last, _ := strings.Cut(e.attr("ref"), ":")
		at := parsePosition(first)
		for end := max(at.row, min(parsePosition(last).row, at.row+1000)); at.row <= end && f.hold(2*overhead); at.row++ {
			links[at] = target
		}
	}
	return links
}

func (w *workbook) rows(part string) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		f, links, number := w.file, w.links(part), 0
		for e := range f.open(part).descendants("row") {
			if e.level != 3 { // a drawing's anchor has a "row" too
				continue
			}
			number = e.number("r", number+1)
			held, row, column := f.left.Held, Row{Number: number}, 0
			for c := range e.descendants("c") {
				column = cmp.Or(parsePosition(c.attr("r")).column, column+1)
				cell := w.cell(c)
				if cell.Text != "" { // a cell that was emptied keeps its link
					cell.Link = cmp.Or(cell.Link, links[position{number, column}])
				}
				f.put(&row, column-1, cell)
			}
			if f.left.Held = held; len(row.Cells) > 0 && f.err == nil && !yield(row) {
				return
			}
		}
	}
}

func (w *workbook) cell(c element) (cell Cell) {
	for e := range c.elements() {
		switch e.name {
		case "f":
			cell.Link = formulaLink(e.text())
		case "is":
			cell.Text = richText(e)
		case "v":
			if value := e.text(); value != "" {
				cell.Text = w.show(c, value)
			}
		}
	}
	return cell
}

func (w *workbook) show(c element, value string) string {
	switch c.attr("t") {
	case "s":
		i, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil || i < 0 || i >= len(w.strings) {
			w.file.fail(ErrDamaged)
			return ""
		}
		return w.strings[i]
	case "b":
		return strings.ToUpper(strconv.FormatBool(isTrue(value)))
	case "", "n":
		if number, err := strconv.ParseFloat(strings.TrimSpace(value), 64); err == nil {
			format := &numfmt.Format{}
			if style := c.number("s", 0); style < len(w.formats) {
				format = w.formats[style]
			}
			return format.Show(number, w.from1904)
		}
	}
	return unescape(value)
}
