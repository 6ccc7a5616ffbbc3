package dom

// A browser leaves two marks in a page that it has rendered, so that the archived body says what was shown.
const (
	// hiddenMark is on the top of each part that the page's styles hide for good.
	hiddenMark = "data-trawl-hidden"
	// frameMark is on an iframe that holds its document's body, as markup with no iframe in it.
	frameMark = "data-trawl-frame"
)

// StyledAway reports whether an element is the top of a part that a browser found hidden for good.
func (t *Tree) StyledAway(id ID) bool { return t.marked(id, hiddenMark) }

func (t *Tree) marked(id ID, mark string) bool {
	_, ok := t.Lookup(id, mark)
	return ok && !t.ignoreMarks
}

// enterFrame reports whether the iframe that has just been opened holds its body. If so the iframe is
// left empty, and the body goes into a Div that follows it and has its attributes.
func (b *builder) enterFrame() bool {
	frame := b.open[len(b.open)-1].id
	if b.frameDepth > 0 || !b.marked(frame, frameMark) {
		return false
	}
	b.popTo(len(b.open) - 1)
	b.makeWay(Div)
	b.frameDepth = len(b.open)
	b.start(Div, b.Nodes[frame].source, b.Nodes[frame].attrs, len(b.doc), false)
	return true
}

// leaveFrame reports whether an iframe's end tag has ended such a body.
func (b *builder) leaveFrame() bool {
	if b.frameDepth == 0 || b.top().Tag == Iframe {
		return false
	}
	b.popTo(b.frameDepth)
	b.frameDepth = 0
	return true
}
