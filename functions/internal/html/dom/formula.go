package dom

// This file reads a formula once, as TeX, from whichever of its forms a page has.

import (
	"cmp"
	"strings"
)

// maxFormula is the most TeX that is taken for a formula, and not for an element that was left open.
const maxFormula = 16 << 10

func isFormulaName(name string) bool {
	return name == "mjx-container" || strings.HasSuffix(name, ":math")
}

// wrapsFormula knows the elements in which KaTeX, MathJax and wikis set several forms of one formula.
func wrapsFormula(tag Tag, class string) bool {
	if class == "" || class[0] != 'k' && class[0]|0x20 != 'm' {
		return false
	}
	switch first, _, _ := strings.Cut(class, " "); first {
	case "katex", "katex-display":
		return tag == Span
	case "mwe-math-element", "MathJax", "MathJax_Preview", "MathJax_Display", "MathJax_SVG", "MathJax_SVG_Display", "MathJax_CHTML", "mjx-chtml":
		return true
	}
	return false
}

// picturesFormula reports whether an image is of a formula, and has its source for a description.
func (b *builder) picturesFormula(id ID, class string) bool {
	alt := b.Attr(id, "alt")
	switch {
	case alt == "":
		return false
	case class == "latex", class == "tex", strings.HasPrefix(class, "mwe-math"), class == "formulaInl", class == "formulaDsp":
		return true
	case !strings.ContainsAny(alt, `\^={`):
		return class == "math" && !strings.Contains(alt, " ")
	}
	return containsAny(strings.ToLower(class+" "+b.Attr(id, "src")), "math", "latex", "formula", "equation")
}

func (b *builder) inFormula() bool {
	return len(b.watches) > 0 && b.watches[len(b.watches)-1].suspicion == ofFormula
}

// redraws reports whether an element is another form of the formula just before it. MathJax 2 sets a
// preview, a drawing and the script with the source side by side, and a picture may follow MathML.
func (b *builder) redraws(id ID) bool {
	last := b.drawing.id
	if last == Root || b.drawing.redrawn == 2 || b.drawingEnd != id || b.Nodes[last].Parent != b.Nodes[id].Parent {
		return false
	}
	class := b.Attr(last, "class")
	switch b.Nodes[id].Tag {
	case Script:
		return containsAny(class, "MathJax", "mjx-")
	case Img:
		return b.Nodes[last].Tag == Math && b.Nodes[id-1].Role != 0 && string(b.laidOut(id-1)) == bareTeX(b.Attr(id, "alt"))
	}
	return strings.HasPrefix(class, "MathJax_Preview")
}

func (b *builder) judgeFormula(w *watch) {
	tex, display := b.texOf(w.id)
	if tex = bareTeX(tex); tex != "" && len(tex) <= maxFormula {
		b.retract(w)
		if display {
			b.separate(line)
			b.insert(tex, DisplayFormula)
			b.separate(line)
		} else {
			b.insert(tex, Formula)
		}
	}
	b.drawing, b.drawingEnd = *w, ID(len(b.Nodes))
}

// texOf returns the best source that an element holds, or "" if it is no single formula.
func (b *builder) texOf(id ID) (tex string, display bool) {
	var math ID
	var source, described string
	for at := id; at < b.Nodes[id].End; at++ {
		switch n := &b.Nodes[at]; {
		case n.Tag == Text:
			continue
		case n.Tag == P || n.Tag.Level() > 0:
			return "", false
		case n.Tag == Script:
			kind := b.Attr(at, "type")
			if strings.HasPrefix(kind, "math/tex") {
				source, display = b.Raw(at), strings.Contains(kind, "display")
				source = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(source), "% <![CDATA["), "%]]>")
			}
		case n.Tag == Img:
			described = b.Attr(at, "alt")
		case b.localName(at) == "math":
			if math != Root {
				return "", false
			}
			math, described = at, cmp.Or(described, b.Attr(at, "alttext"))
		case b.localName(at) == "annotation" && strings.Contains(strings.ToLower(b.Attr(at, "encoding")), "tex") && !strings.HasPrefix(b.Attr(at, "encoding"), "text/"):
			source = b.written(at)
		case n.Tag == Other && source == "":
			source = b.Attr(at, "data-latex")
		}
		if at == id || at == math || b.Nodes[at].Tag == Img {
			mode := b.Attr(at, "display")
			display = display || mode == "block" || mode == "true" || containsAny(b.Attr(at, "class"), "-display", "_Display", "formulaDsp")
		}
	}
	if tex = cmp.Or(strings.TrimSpace(source), described); tex == "" && math != Root {
		tex = b.fromMathML(math)
	}
	return tex, display
}

// bareTeX returns TeX on one line, without comments, delimiters, or the style that wikis wrap it in.
func bareTeX(tex string) string {
	if strings.Contains(tex, "%") && strings.Contains(tex, "\n") {
		lines := strings.Split(tex, "\n")
		for i, line := range lines[:len(lines)-1] {
			if at := strings.Index(strings.ReplaceAll(line, `\%`, "  "), "%"); at >= 0 {
				lines[i] = line[:at]
			}
		}
		tex = strings.Join(lines, " ")
	}
	tex = OneLine(tex)
	for _, pair := range [...][2]string{{`{\displaystyle`, "}"}, {`{\textstyle`, "}"}, {"$$", "$$"}, {"$", "$"}, {`\(`, `\)`}, {`\[`, `\]`}} {
		if rest, ok := strings.CutPrefix(tex, pair[0]); ok && strings.HasSuffix(rest, pair[1]) && !strings.Contains(rest, pair[0]+" ") {
			return OneLine(strings.TrimSuffix(rest, pair[1]))
		}
	}
	return tex
}

// localName returns an element's name without the prefix of its namespace.
func (t *Tree) localName(id ID) string {
	name := t.Name(id)
	return name[strings.IndexByte(name, ':')+1:]
}

// written returns all the text in an element, as the document has it.
func (t *Tree) written(id ID) string {
	var text strings.Builder
	for at := id; at < t.Nodes[id].End; at++ {
		if t.Nodes[at].Tag == Text {
			text.WriteString(t.Decoded(at))
		}
	}
	return text.String()
}
