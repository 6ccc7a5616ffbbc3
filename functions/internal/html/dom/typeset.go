package dom

import (
	"slices"
	"strings"
)

// maxTabs bounds what a run of empty cells adds to a line.
const maxTabs = 64

// setting is a part of Tree.Text that a reader is to be shown differently. Text keeps the plain
// form, in which prices and labels are sought.
type setting struct {
	span
	// tabs stand for the space between two cells. With none, the part is a raised number.
	tabs int
}

var raise = strings.NewReplacer("0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹", "-", "⁻", "−", "⁻", "+", "⁺")

// Typeset writes a part of Text with a tab for each step between a row's cells, and with a number
// that is raised after another in superscript, so that 10<sup>6</sup> does not read as 106.
func (t *Tree) Typeset(out *strings.Builder, from, to int32) {
	first, _ := slices.BinarySearchFunc(t.settings, from, func(s setting, at int32) int { return int(s.from - at) })
	for _, s := range t.settings[first:] {
		if s.to > to {
			break
		}
		out.WriteString(t.Text[from:s.from])
		if from = s.to; s.tabs > 0 {
			out.WriteString(strings.Repeat("\t", s.tabs))
		} else {
			_, _ = raise.WriteString(out, t.Text[s.from:s.to]) // a Builder never fails
		}
	}
	out.WriteString(t.Text[from:to])
}

// noteRaised looks at the text that has just been laid out.
func (b *builder) noteRaised(n *Node) {
	if b.Nodes[n.Parent].Tag == Sup && n.From > 0 && b.buf[n.From-1]-'0' < 10 && strings.Trim(string(b.buf[n.From:n.To]), "0123456789+-−") == "" {
		b.set = append(b.set, setting{span: span{n.From, n.To}})
	}
}

var gutterClasses = []string{"ln", "lnt", "lineno", "linenos", "line-number", "linenumber", "gutter", "rouge-gutter"}

// isGutter reports whether preformatted text is the numbers that a highlighter sets beside code.
func (b *builder) isGutter(text string) bool {
	const reach = 4 // elements around the text
	if digits := strings.TrimLeft(text, " \n"); digits == "" || strings.TrimLeft(digits, "0123456789 \r\n") != "" {
		return false
	}
	for _, around := range b.open[max(len(b.open)-reach, 0):] {
		// Some mark the whole block with the same word, to say that it has such numbers.
		if class := b.Attr(around.id, "class"); (around.tag == Span || around.tag == Td) && len(class) < 64 &&
			slices.ContainsFunc(gutterClasses, func(name string) bool { return HasWord(class, name) }) {
			return true
		}
	}
	return false
}
