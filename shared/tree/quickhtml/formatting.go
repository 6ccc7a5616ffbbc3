package quickhtml

// Elements such as a and b go on after a block that has ended them, until their own end tags come.

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

func (b *builder) startFormatting() {
	if b.tag == atom.A && b.activeFormatting() >= 0 {
		b.endFormatting()
	}
	b.resumeFormatting()
	if len(b.attrs) > 1 { // as x/net/html leaves them
		slices.SortFunc(b.attrs, func(x, y html.Attribute) int { return strings.Compare(x.Key, y.Key) })
	}
	alike := 0
	for _, n := range slices.Backward(b.formatting) {
		if n == nil {
			break
		} else if n.DataAtom == b.tag && slices.Equal(n.Attr, b.attrs) {
			alike++
		}
	}
	b.start()
	if b.formatting = append(b.formatting, b.top()); alike >= 3 { // the standard would forget the first
		b.giveUp()
	}
}

// activeFormatting returns the place in the list of the current tag's element, or -1.
func (b *builder) activeFormatting() int {
	for i := len(b.formatting) - 1; i >= 0 && b.formatting[i] != nil; i-- {
		if b.formatting[i].DataAtom == b.tag {
			return i
		}
	}
	return -1
}

func (b *builder) endFormatting() {
	i := b.activeFormatting()
	if i < 0 {
		b.endInline()
		return
	}
	if depth := b.depthOf(b.formatting[i]); depth > 0 {
		if slices.ContainsFunc(b.open[depth+1:], func(n *html.Node) bool { return isSpecial(n.DataAtom) }) {
			b.giveUp() // the standard would move that block
		}
		b.open = b.open[:depth]
	}
	b.formatting = slices.Delete(b.formatting, i, i+1)
}

// resumeFormatting opens a copy of each element that was ended by another's end.
func (b *builder) resumeFormatting() {
	first := len(b.formatting)
	for first > 0 && b.formatting[first-1] != nil && b.depthOf(b.formatting[first-1]) == 0 {
		first--
	}
	for i := first; i < len(b.formatting); i++ {
		ended := b.formatting[i]
		b.push(b.addElement(ended.DataAtom, ended.Data, ended.Attr))
		b.formatting[i] = b.top()
	}
}

// depthOf returns 0 for an element that is not open.
func (b *builder) depthOf(n *html.Node) int {
	depth := len(b.open) - 1
	for depth > 0 && b.open[depth] != n {
		depth--
	}
	return depth
}

// markFormatting keeps the formatting so far out of a cell or its like, and clearFormatting keeps the cell's own in.
func (b *builder) markFormatting() { b.formatting = append(b.formatting, nil) }

func (b *builder) clearFormatting() {
	for i, n := range slices.Backward(b.formatting) {
		if b.formatting = b.formatting[:i]; n == nil {
			return
		}
	}
}
