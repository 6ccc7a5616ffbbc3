package dom

// This file finds code that is in no pre, and the line numbers that highlighters set beside code.

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// styling is how an element that is no pre keeps its white space.
type styling uint8

const (
	unstyled styling = iota
	// asWritten keeps all of it.
	asWritten
	// inRows has an element for each line, so the line breaks of the markup mean nothing.
	inRows
)

// stylingOf looks at an element whose content starts at the given place in the document.
func (b *builder) stylingOf(tag Tag, c *cues, content int) styling {
	switch {
	case b.preformatted > 0 || b.options.literal:
	case tag != Code && drawsRows(c.class, b.doc[content:]):
		return inRows
	case tag != Table && styledAsCode(tag, c), tag == Code && b.standsAlone(content):
		return asWritten
	}
	return unstyled
}

// drawsRows knows the highlighters and editors whose style sheets make code of a div or a table.
func drawsRows(class, content string) bool {
	if class == "" || class[0] != 's' && class[0]|0x20 != 'c' && class[0] != 'u' && class[0] != 'h' && class[0] != 'f' {
		return false
	}
	switch first, rest, _ := strings.Cut(class, " "); first {
	case "syntaxhighlighter", "crayon-pre", "urvanov-syntax-highlighter-pre", "cm-content", "CodeMirror-code":
		return true
	case "highlight":
		return strings.HasPrefix(rest, "tab-size")
	case "fragment":
		return strings.HasPrefix(content, `<div class="line"`)
	}
	return false
}

// styledAsCode goes by an inline style or a utility class. Prose often has pre-wrap, so that needs a second sign.
func styledAsCode(tag Tag, c *cues) bool {
	_, value, found := strings.Cut(c.style, "white-space:")
	if !found && (tag == Code || strings.HasPrefix(c.class, "code") || strings.HasPrefix(c.class, "font-mono")) {
		_, value, found = strings.Cut(c.class, "whitespace-")
	}
	if !found {
		return false
	}
	rest, ok := strings.CutPrefix(strings.TrimLeft(value, " "), "pre")
	return ok && (tag == Code || !strings.HasPrefix(rest, "-") || strings.Contains(c.style, "monospace") || containsAny(c.class, "code", "mono"))
}

// standsAlone reports whether a code element has several lines and a box to itself, which a style sheet then keeps.
func (b *builder) standsAlone(content int) bool {
	if parent := b.top().Tag; b.gap&line == 0 || parent != Div && parent != Figure || content < b.codeEnd {
		return false
	}
	b.codeEnd = indexFrom(b.doc, content, "</code>")
	after := skipSpace(b.doc, min(b.codeEnd+len("</code>"), len(b.doc)))
	return strings.HasPrefix(b.doc[after:], "</") && strings.Contains(strings.TrimSpace(b.doc[content:b.codeEnd]), "\n")
}

// endStyled makes a Pre of such an element, if it has lines of its own.
func (b *builder) endStyled(id ID, how styling) {
	b.preformatted--
	b.inRows = false
	n := &b.Nodes[id]
	before := bytes.TrimRight(b.buf[:n.From], " \t")
	if n.From < n.To && (how == inRows || bytes.IndexByte(b.laidOut(id), '\n') >= 0) && (len(before) == 0 || before[len(before)-1] == '\n' || b.buf[n.From] == '\n') {
		n.Tag = Pre
		b.separate(line)
	}
}

// inRow returns a text of code that is drawn in rows, where no-break spaces make the indents.
func inRow(text string) string {
	if skipSpace(text, 0) == len(text) && strings.Contains(text, "\n") {
		return ""
	}
	return strings.ReplaceAll(text, "\u00a0", " ")
}

// isNumbering reports whether text has only what line numbers are written with.
func isNumbering(text string) bool {
	return strings.TrimLeft(text, "0123456789 \t\r\n.:|\u00a0") == ""
}

// suspectGutter watches the elements that may be a gutter, if text begins a line with a number.
func (b *builder) suspectGutter(text string) {
	const reach = 5 // elements around the text
	before := bytes.TrimRight(b.buf[max(len(b.buf)-16, 0):], " ")
	if b.gap&line == 0 && len(before) > 0 && before[len(before)-1] != '\n' || !isNumbering(text) {
		return
	}
	// Above a pre or a code, the same names say only that the block has such numbers.
	outer, block := len(b.open), 0
	for outer > max(len(b.open)-reach, 1) && b.open[outer-1].id >= b.textless {
		if outer--; block == 0 && (b.open[outer].tag == Pre || b.open[outer].tag == Code) {
			block = outer
		}
	}
	for depth := outer; depth < len(b.open); depth++ {
		o := &b.open[depth]
		isBeside := o.tag == Pre && depth > outer && b.opens[Td] > 0 && slices.ContainsFunc(b.open[outer:depth], func(o opened) bool { return o.tag == Tr })
		if isBeside || (o.tag == Td || o.tag == Pre || depth > block) && b.namesGutter(o.id) && (b.preformatted > 0 || b.inListing()) {
			o.watched = b.watch(o.id, ofGutter) || o.watched
		}
	}
}

// maxNamed is the longest start tag whose names are looked at, which may happen for every line within it.
const maxNamed = 1000

func (b *builder) namesGutter(id ID) bool {
	if b.Weight(id) > maxNamed {
		return false
	}
	class := b.Attr(id, "class")
	if b.preformatted > 0 && b.Nodes[id].Tag != Pre {
		if _, unquoted := b.Lookup(id, "data-nosnippet"); unquoted || b.Attr(id, "aria-hidden") == "true" ||
			containsAny(b.Attr(id, "style"), "user-select:none", "user-select: none") || containsAny(class, "select-none", "unselectable") {
			return true
		}
	}
	if class == "" {
		return false
	}
	class = strings.ToLower(class)
	return !HasWord(class, "code-line") && (HasWord(class, "ln") || HasWord(class, "lnt") || HasWord(class, "lnr") ||
		containsAny(class, "lineno", "line-no", "linenum", "line-num", "line_num", "gutter", "ln-num", "blob-num", "crayon-num", "highlighter-num", "listing_lines"))
}

// inListing reports whether a near element is named for code. Buses and poems have line numbers too.
func (b *builder) inListing() bool {
	const reach = 8
	return slices.ContainsFunc(b.open[max(len(b.open)-reach, 0):], func(o opened) bool {
		if b.Weight(o.id) > maxNamed {
			return false
		}
		class := strings.ToLower(b.Attr(o.id, "class"))
		return containsAny(class, "highlight", "syntax", "language-", "crayon", "-code", "code-", "codeblock", "codemirror", "cm-", "ace_") || HasWord(class, "code")
	})
}

// isGutter judges a suspected element. A pre might be a program's output, unless its numbers count lines.
func (b *builder) isGutter(id ID) bool {
	text := string(b.laidOut(id))
	if !isNumbering(text) || b.Nodes[id].Tag != Pre {
		return isNumbering(text)
	}
	count, last := 0, 0
	for field := range strings.FieldsSeq(text) {
		n, err := strconv.Atoi(field)
		if err != nil || count > 0 && n != last+1 {
			return false
		}
		count, last = count+1, n
	}
	return count > 1 && strings.Count(strings.TrimSpace(text), "\n") == count-1
}
