package dom

import (
	"strings"
	"unicode/utf8"
)

// texForms say how MathML's layouts are written in TeX. A digit stands for the child of that number.
var texForms = map[string]string{
	"msup": "0^1", "msub": "0_1", "msubsup": "0_1^2", "munder": "0_1", "munderover": "0_1^2",
	"mover": `\overset{1}{0}`, "mfrac": `\frac{0}{1}`, "mroot": `\sqrt[1]{0}`,
}

// texLists say what goes before, between and after the children of the layouts that take any number.
var texLists = map[string][3]string{
	"msqrt": {`\sqrt{`, "", "}"}, "mtable": {`\begin{matrix}`, ` \\ `, `\end{matrix}`}, "mtr": {"", " & ", ""}, "mfenced": {"(", ",", ")"},
}

// texSigns escapes what TeX would act on, and drops MathML's invisible operators.
var texSigns = strings.NewReplacer("{", `\{`, "}", `\}`, "%", `\%`, "#", `\#`, "&", `\&`, "$", `\$`, "_", `\_`, "\u2061", " ", "\u2062", "", "\u2063", "", "\u2064", "")

// fromMathML writes presentation MathML as TeX, so that a fraction or a power is not read as a row of digits.
func (t *Tree) fromMathML(id ID) string {
	if t.Nodes[id].Tag == Text {
		return texSigns.Replace(strings.TrimSpace(t.Decoded(id)))
	}
	name := t.localName(id)
	switch name {
	case "annotation", "annotation-xml", "mphantom", "script", "style":
		return ""
	case "mspace":
		return " "
	case "mtext":
		return `\text{` + texSigns.Replace(t.written(id)) + "}"
	}
	var parts []string
	size := 0
	for child := range t.Children(id) {
		if part := t.fromMathML(child); part != "" || t.Nodes[child].Tag != Text {
			parts, size = append(parts, part), size+len(part)
		}
		if size > maxFormula {
			break // it will be refused
		}
	}
	if form, ok := texForms[name]; ok {
		return filled(form, parts)
	}
	list := texLists[name]
	if open, ok := t.Lookup(id, "open"); ok && name == "mfenced" {
		list[0], list[2] = texSigns.Replace(open), texSigns.Replace(t.Attr(id, "close"))
	}
	return list[0] + strings.Join(parts, list[1]) + list[2]
}

func filled(form string, parts []string) string {
	var tex strings.Builder
	for i := range len(form) {
		switch n := int(form[i] - '0'); {
		case n > 9:
			tex.WriteByte(form[i])
		case n >= len(parts):
		case i > 0 && (form[i-1] == '^' || form[i-1] == '_') && utf8.RuneCountInString(parts[n]) != 1:
			tex.WriteString("{" + parts[n] + "}")
		default:
			tex.WriteString(parts[n])
		}
	}
	return tex.String()
}
