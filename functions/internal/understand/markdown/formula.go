package markdown

import (
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// formula adds TeX. One that is displayed is a paragraph of its own, where there can be one.
func (c *converter) formula(tex string, display bool, s setting) {
	if display = display && !s.flat; display {
		c.endBlock()
	}
	s.marks = 0
	c.line.add(piece{setting: c.afford(s), formula: true}, delimitTeX(tex, display, s.link != ""))
	if c.line.spaced = false; display {
		c.endBlock()
	}
}

// inert parts what a parser that knows no math would take for HTML or a link. TeX ignores the spaces.
var inert = strings.NewReplacer("< ", "< ", "<", "< ", "](", "] (")

// delimitTeX sets TeX between dollar signs, and in a code span too if it could upset what is around it.
func delimitTeX(tex string, display, linked bool) string {
	switch {
	case strings.ContainsAny(tex, "`$") || linked && strings.ContainsAny(tex, "[]"):
		return "$" + string(appendCode(nil, strings.ReplaceAll(tex, "]:", "] :"))) + "$"
	case display:
		return "$$" + inert.Replace(tex) + "$$"
	}
	return "$" + strings.TrimSpace(inert.Replace(tex)) + "$"
}

// texDelimiters are those that MathJax and KaTeX look for in a page's text.
var texDelimiters = [...]struct {
	open, end string
	display   bool
}{{`\(`, `\)`, false}, {`\[`, `\]`, true}, {"$$", "$$", true}, {"$", "$", false}}

// prose adds a run of text, in which a page's scripts may be meant to find formulas.
func (c *converter) prose(text string, s setting) {
	mayHold := !s.code && (strings.IndexByte(text, '\\') >= 0 || strings.IndexByte(text, '$') >= 0) && c.typesetsMath()
	for mayHold {
		before, tex, after, display := cutTeX(text)
		if tex == "" {
			break
		}
		c.line.addText(before, c.afford(s))
		c.formula(tex, display, s)
		text = after
	}
	c.line.addText(text, c.afford(s))
}

// cutTeX finds the first formula in text. After a delimiter that is left open there is none.
func cutTeX(text string) (before, tex, after string, display bool) {
	for at := range len(text) {
		for _, d := range texDelimiters {
			rest, opens := strings.CutPrefix(text[at:], d.open)
			if !opens {
				continue
			}
			inner, after, closed := strings.Cut(rest, d.end)
			if !closed && d.open != "$" {
				return text, "", "", false
			}
			// Between two prices, as in "$5 or $6" and "$5-$6", is no formula.
			if tex = strings.TrimSpace(inner); closed && tex != "" && (d.open != "$" || tex == inner && (after == "" || after[0]-'0' > 9)) {
				return text[:at], tex, after, d.display
			}
		}
	}
	return text, "", "", false
}

// typesetsMath reports whether the page loads a library for formulas.
func (c *converter) typesetsMath() bool {
	if c.math == nil {
		c.math = new(false)
		for id := range dom.ID(len(c.tree.Nodes)) {
			if c.tree.Nodes[id].Tag == dom.Script {
				script := c.tree.Raw(id)
				script = strings.ToLower(c.tree.Attr(id, "src") + script[:min(len(script), 300)])
				*c.math = *c.math || strings.Contains(script, "mathjax") || strings.Contains(script, "katex")
			} else if class := c.tree.Attr(id, "class"); strings.HasPrefix(class, "math ") || class == "math" || class == "arithmatex" {
				*c.math = true
			}
		}
	}
	return *c.math
}
