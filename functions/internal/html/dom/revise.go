package dom

import "strings"

// Role says what a node stands for, where its tag does not.
type Role uint8

// The roles. No node that has one is in the document.
const (
	// Formula and DisplayFormula are runs of TeX, each after the hidden element that it stands for.
	Formula Role = iota + 1
	DisplayFormula
	// Repeated is a cell that stands for one which reaches down from an earlier row.
	Repeated
)

// suspicion is what an element may turn out to be, once all that it holds is known.
type suspicion uint8

const (
	unsuspected suspicion = iota
	ofFormula
	ofGutter
	ofMask
	// ofControl is a heading's link to itself, or to its editor.
	ofControl
)

// watch holds what is needed to take back the text of a suspected element.
type watch struct {
	suspicion
	// id is the element. first is that too, or else an earlier sibling which is to go with it.
	id, first ID
	// redrawn counts the forms of a formula that came before this one.
	redrawn int
	// layout and textless are as they were before first had any text.
	layout   layout
	textless ID
}

// maxWatches bounds how many times a node is taken back.
const maxWatches = 4

// cues are the attributes that decide whether an element needs a closer look, found in one pass.
type cues struct {
	class, style         string
	hides, spans, masked bool
}

func (b *builder) cuesOf(attrs span) (c cues) {
	for _, a := range b.attrs[attrs.from:attrs.to] {
		switch a.name.to - a.name.from {
		case int32(len("class")):
			if first := b.doc[a.name.from] | 0x20; first == 'c' {
				c.class = b.slice(a.value)
			} else if first == 's' {
				c.style = b.slice(a.value)
			}
		case int32(len("hidden")), int32(len(hiddenMark)):
			c.hides = true
		case int32(len("rowspan")):
			c.spans = true
		case int32(len(maskAttr)):
			c.masked = c.masked || b.slice(a.name) == maskAttr
		}
	}
	return c
}

// suspect looks at an element that has just been added.
func (b *builder) suspect(id ID, tag Tag, c *cues) suspicion {
	switch {
	case c.masked:
		return ofMask
	case tag == Math, tag == Script && strings.HasPrefix(b.Attr(id, "type"), "math/tex"), tag == Img && b.picturesFormula(id, c.class),
		tag == Other && isFormulaName(b.Name(id)), (tag == Span || tag == Div) && wrapsFormula(tag, c.class):
		return ofFormula
	case (tag == A || tag == Span) && (b.headings > 0 || namesControl(c.class)):
		return ofControl
	}
	return unsuspected
}

// watch begins to watch an element that has no text yet, and reports whether it could.
func (b *builder) watch(id ID, s suspicion) bool {
	if n := len(b.watches); b.options.literal || n == maxWatches || n > 0 && (b.inFormula() || b.watches[n-1].id >= id) {
		return false
	}
	w := watch{suspicion: s, id: id, first: id, layout: b.layout, textless: b.textless}
	if s == ofFormula && b.redraws(id) {
		w = b.drawing
		w.id, w.redrawn = id, w.redrawn+1
	}
	b.watches = append(b.watches, w)
	return true
}

// judge ends the last watch, whose element has ended.
func (b *builder) judge() {
	w := b.watches[len(b.watches)-1]
	b.watches = b.watches[:len(b.watches)-1]
	switch w.suspicion {
	case ofFormula:
		b.judgeFormula(&w)
	case ofMask:
		if address := Unmask(b.Attr(w.id, maskAttr)); address != "" {
			b.retract(&w)
			b.insert(address, 0)
		}
	case ofGutter:
		if b.isGutter(w.id) {
			b.retract(&w)
		}
	case ofControl:
		if b.isControl(w.id) {
			b.retract(&w)
		}
	default:
	}
}

// retract hides a watched element, and takes its text out.
func (b *builder) retract(w *watch) {
	buf, set := b.buf[:len(w.layout.buf)], b.set[:len(w.layout.set)]
	b.layout, b.textless = w.layout, w.textless
	b.buf, b.set = buf, set
	at := int32(b.textEnd)
	for id := int(w.first); id < len(b.Nodes); id++ {
		n := &b.Nodes[id]
		n.Hidden, n.From, n.To = true, at, at
	}
	for i := len(b.open) - 1; i >= 0 && b.open[i].id >= b.textless; i-- {
		n := &b.Nodes[b.open[i].id]
		n.From, n.To = at, at
	}
}

// insert adds a run of text that the document does not have as such.
func (b *builder) insert(text string, role Role) {
	n := b.add(Text, span{}, span{})
	n.Role = role
	b.place(n, b.write(text, false))
}

// laidOut returns the text of an element that has ended. It is valid until more is written.
func (b *builder) laidOut(id ID) []byte { return b.buf[b.Nodes[id].From:b.Nodes[id].To] }

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
