package doctext

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// block is a kind of Markdown block. Lines of one kind stay together, and a blank line parts the rest.
type block int

const (
	single block = iota
	printed
	list
	table
)

// writer makes the plain text and the Markdown side by side. Past the limit it takes no more.
type writer struct {
	plain, markdown strings.Builder
	open            block
	// depth is that of the last list item.
	depth                 int
	topHeading, firstLine string
}

var (
	inlineMarks = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", `\<`, "|", `\|`, "~", `\~`, "&", `\&`)
	blockMark   = regexp.MustCompile(`^(?:\d{1,9}[.)](?: |$)|[-+=#>:])`)
	ordinal     = regexp.MustCompile(`^\d{1,9}[.)]$`)
	// fileName matches what programs put for the title of a file that was given none.
	fileName = regexp.MustCompile(`(?i)^(?:untitled.{0,12}|powerpoint presentation|microsoft \w+ - .*|.*\.(?:docx?|xlsx?|pptx?|pdf|dvi|tex|indd|qxd|rtf|od[tsp]))$`)
)

// escape keeps a line from being read as markup.
func escape(line string) string {
	line = inlineMarks.Replace(line)
	if mark := strings.TrimSpace(blockMark.FindString(line)); mark != "" {
		return line[:len(mark)-1] + `\` + line[len(mark)-1:]
	}
	return line
}

// Full reports whether the text is past its limit. Marks and escapes may double it.
func (w *writer) Full() bool { return w.plain.Len() > MaxText || w.markdown.Len() > 2*MaxText }

func (w *writer) add(kind block, plain, markdown string) {
	if w.Full() {
		return
	}
	if w.markdown.Len() > 0 && (kind == single || kind != w.open) {
		w.markdown.WriteByte('\n')
	}
	w.open, w.firstLine = kind, cmp.Or(w.firstLine, plain)
	w.plain.WriteString(plain + "\n")
	w.markdown.WriteString(markdown + "\n")
}

func (w *writer) endBlock() { w.open = single }

// Heading adds a heading of a level from 1.
func (w *writer) Heading(level int, text string) {
	if text = clean(text); text != "" {
		if w.plain.Len() < maxTitle {
			w.topHeading = cmp.Or(w.topHeading, text)
		}
		w.add(single, text, strings.Repeat("#", min(max(level, 1), 6))+" "+strings.ReplaceAll(inlineMarks.Replace(text), "#", `\#`))
	}
}

// Paragraph adds a paragraph, and keeps the line breaks in it.
func (w *writer) Paragraph(text string) {
	var plain, marked []string
	for line := range strings.Lines(text) {
		if line = clean(line); line != "" {
			plain, marked = append(plain, line), append(marked, escape(line))
		}
	}
	if len(plain) > 0 {
		w.add(single, strings.Join(plain, "\n"), strings.Join(marked, "\\\n"))
	}
}

// Item adds a list's item at a depth from 0. Its label is like "2." or "(b)", or "" for a bullet.
func (w *writer) Item(depth int, label, text string) {
	if text = clean(text); text == "" {
		return
	}
	if w.open != list {
		w.depth = -1
	}
	w.depth = min(max(depth, 0), w.depth+1) // Markdown takes a deeper one for code
	indent := strings.Repeat("    ", w.depth)
	switch label = clean(label); {
	case label == "":
		w.add(list, "- "+text, indent+"- "+escape(text))
	case ordinal.MatchString(label):
		w.add(list, label+" "+text, indent+label+" "+escape(text))
	default:
		w.add(list, label+" "+text, indent+"- "+escape(label+" "+text))
	}
}

// Table adds a table, less its empty rows. Markdown needs a header, which the first row becomes.
func (w *writer) Table(rows [][]string) {
	w.endBlock()
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = clean(cell)
		}
		if !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) {
			continue
		}
		marked := "| " + strings.ReplaceAll(inlineMarks.Replace(strings.Join(cells, "\t")), "\t", " | ") + " |"
		if w.open != table {
			marked += strings.Repeat("  |", width-len(cells)) + "\n|" + strings.Repeat(" --- |", width)
		}
		w.add(table, strings.TrimRight(strings.Join(cells, "\t"), "\t"), marked)
	}
}

// printedLine adds a clean line of a PDF.
func (w *writer) printedLine(line string) {
	if item, ok := strings.CutPrefix(strings.TrimLeft(line, "•◦▪‣●\uF0B7\uF0A7"), " "); ok {
		w.add(printed, "- "+item, "- "+escape(item))
	} else if line != "" {
		w.add(printed, line, escape(line))
	}
}

func (w *writer) text(title string, pages int) (Text, error) {
	switch {
	case w.Full():
		return Text{}, errTooMuchText
	case w.plain.Len() == 0:
		return Text{}, errNoText
	}
	if title = clean(title); title == "" || fileName.MatchString(title) {
		title, _, _ = strings.Cut(cmp.Or(w.topHeading, w.firstLine), "\n")
	}
	title = clean(title[:min(len(title), maxTitle)])
	return Text{title, strings.TrimSuffix(w.plain.String(), "\n"), strings.TrimSuffix(w.markdown.String(), "\n"), pages}, nil
}
