package outline

import (
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// Write returns the kept lines as text, and the parts of the page's text that it is made of, in order.
func (p *Page) Write(tree *dom.Tree) (string, []Span) {
	var (
		size, count int
		last        *Line
	)
	for i := range p.Lines {
		if l := &p.Lines[i]; l.Kept {
			size, count = size+int(l.To-l.From)+1, count+1
		}
	}
	var text strings.Builder
	text.Grow(size)
	spans, cuts := make([]Span, 0, count), p.Cuts
	for i := range p.Lines {
		l := &p.Lines[i]
		if !l.Kept {
			continue
		}
		if last != nil {
			text.WriteByte(p.separator(last, l))
		}
		last = l
		rest := l.Span
		for ; len(cuts) > 0 && cuts[0].From < l.To; cuts = cuts[1:] {
			if cut := cuts[0]; cut.From >= l.From {
				to := cut.From
				if to > rest.From && p.Text[to-1] == ' ' && (cut.To == l.To || p.Text[cut.To] == ' ') {
					to--
				}
				tree.Typeset(&text, rest.From, to)
				spans, rest.From = append(spans, Span{rest.From, cut.From}), cut.To
			}
		}
		tree.Typeset(&text, rest.From, rest.To)
		spans = append(spans, rest)
	}
	return text.String(), spans
}

// separator keeps a row of data on one line even if its cells hold blocks.
func (p *Page) separator(before, after *Line) byte {
	if row := p.dataRow(before); row != 0 && row == p.dataRow(after) {
		return '\t'
	}
	return '\n'
}

// dataRow returns the row of which a line is a whole cell, if no cell of it has several lines, or else 0.
func (p *Page) dataRow(l *Line) int32 {
	id, box := l.Box, &p.Boxes[l.Box]
	if box.within&isRow == 0 || box.marks&isCode != 0 {
		return 0
	}
	if box.marks&isRow == 0 && box.end-box.first == 1 {
		id, box = box.Parent, &p.Boxes[box.Parent]
	}
	if box.marks&isRow == 0 || box.marks&isCell != 0 || box.children != box.end-box.first {
		return 0
	}
	return id
}
