package dom

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxTabs bounds what a run of empty cells adds to a line.
const maxTabs = 64

// setting is a part of Tree.Text that a reader is to be shown differently. Text keeps the plain
// form, in which prices and labels are sought.
type setting struct {
	span
	// tabs stand for the space between two cells. With none, the part is raised.
	tabs int
	// caret is set if it cannot be written in superscript.
	caret bool
}

var raise = strings.NewReplacer("0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹", "-", "⁻", "−", "⁻", "+", "⁺")

// Typeset writes a part of Text with a tab for each step between a row's cells, and with an exponent
// in superscript or after a caret, so that 10<sup>6</sup> does not read as 106.
func (t *Tree) Typeset(out *strings.Builder, from, to int32) {
	first, _ := slices.BinarySearchFunc(t.settings, from, func(s setting, at int32) int { return int(s.from - at) })
	for _, s := range t.settings[first:] {
		if s.to > to {
			break
		}
		out.WriteString(t.Text[from:s.from])
		switch part := t.Text[s.from:s.to]; {
		case s.tabs > 0:
			out.WriteString(strings.Repeat("\t", s.tabs))
		case !s.caret:
			_, _ = raise.WriteString(out, part) // a Builder never fails
		case utf8.RuneCountInString(part) == 1 || part[0] == '(':
			out.WriteString("^" + part)
		default:
			out.WriteString("^(" + part + ")")
		}
		from = s.to
	}
	out.WriteString(t.Text[from:to])
}

// noteRaised looks at a sup that has ended. It leaves alone what is no exponent, such as "1st" or "[2]".
func (b *builder) noteRaised(n *Node) {
	const longest = 16
	if n.From == 0 || n.From == n.To || n.To-n.From > longest {
		return
	}
	base, size := utf8.DecodeLastRune(b.buf[:n.From])
	before, _ := utf8.DecodeLastRune(b.buf[:int(n.From)-size])
	if !unicode.IsLetter(base) && !unicode.IsDigit(base) && base != ')' {
		return
	}
	// In a tower of powers, this one ends where the next begins.
	raised, at := setting{span: span{n.From, n.To}}, len(b.set)
	for at > 0 && b.set[at-1].from >= n.From {
		at--
		raised.to = b.set[at].from
	}
	text := string(b.buf[raised.from:raised.to])
	raised.caret = raised.to < n.To || strings.Trim(text, "0123456789+-−") != ""
	// A longer word has a footnote's mark or a brand's, and is no variable.
	isVariable := !unicode.IsLetter(base) || !unicode.IsLetter(before) || strings.ContainsAny(text, "+-−")
	if text != "" && (!raised.caret || isVariable && isExponent(text)) {
		b.set = slices.Insert(b.set, at, raised)
	}
}

// isExponent tells a variable or an expression from the ending of an ordinal or an abbreviation.
func isExponent(text string) bool {
	letters, others := 0, 0
	for i, c := range text {
		switch {
		case unicode.IsLetter(c):
			letters++
		case unicode.IsDigit(c), strings.ContainsRune("+-−(", c), i > 0 && strings.ContainsRune("./) ", c):
			others++
		default:
			return false
		}
	}
	return others > 0 && !strings.HasSuffix(text, ".") || letters == 1 && others == 0 && !strings.ContainsAny(text, "aeodrèºªAEOR")
}
