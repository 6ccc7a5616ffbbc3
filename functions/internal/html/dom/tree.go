// Package dom parses HTML into a flat tree, and lays out its visible text in the same pass.
//
// Nodes are in document order, so an element's descendants are a range of them, and its text is a
// range of the page's. Time and memory are linear in the size of any input. The tokens are the HTML
// standard's; the tree follows its common repairs, and never moves or copies a node to make one.
//
// The text is a reader's: a formula is there once, as TeX, and a table's rows are whole, while line numbers
// and a heading's controls are hidden. revise.go says how text is taken back.
package dom

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/trawl/trawl/shared/charref"
)

// ID is a node's place in Tree.Nodes.
type ID = int32

// Root is the document, which holds every other node. As nobody's child it also stands for "none".
const Root ID = 0

// Node is an element or a run of text.
type Node struct {
	Tag Tag
	// Hidden is set on what a browser without a style sheet does not show: scripts, templates, the
	// head's title, elements with the hidden attribute, and all that they hold. It has no laid-out text.
	Hidden bool
	// Foreign is set on an svg element and within it.
	Foreign bool
	Role    Role
	// End is the first node after its descendants.
	Parent, End ID
	// From and To are its part of Tree.Text, with no gap at either end.
	From, To int32

	source span // the name of an element, or a text as it was written
	attrs  span // of Tree.attrs
}

type span struct{ from, to int32 }

type attr struct{ name, value span }

// Tree is one parsed document. The strings that it gives may share memory with all of it, so clone
// a small one that is to be kept.
type Tree struct {
	Nodes []Node
	// Text has a line to a block, and white space collapsed except where it is preformatted.
	Text string
	// Cut is set if the document has more than MaxNodes, and the rest of it was not read.
	Cut bool

	doc         string
	attrs       []attr
	settings    []setting
	ignoreMarks bool
	// scratch is kept for the next parse.
	scratch []byte
	open    []opened
}

// Options says how a document is to be read.
type Options struct {
	// XML makes <script/> an empty element, and a CDATA section text.
	XML bool
	// Scripted hides the content of <noscript>.
	Scripted bool
	// IgnoreMarks reads a rendered page without what the browser noted of its styles and frames.
	IgnoreMarks bool
	// literal lays out the document's own text, with nothing added or taken back, as the standard would.
	literal bool
}

var spare = sync.Pool{New: func() any { return new(Tree) }}

// A tree that an unusual page grew beyond these sizes is not used again.
const (
	maxSpareNodes = 1 << 15
	maxSpareText  = 1 << 20
)

// Parse reads a document in UTF-8 of under 2 GB.
func Parse(doc string, options Options) *Tree {
	t, _ := spare.Get().(*Tree)
	t.doc, t.ignoreMarks = doc, options.IgnoreMarks
	// Room for a usual page of this size, since growing by quarters would copy it all five times over.
	tags := min(strings.Count(doc, "<"), MaxNodes)
	t.Nodes, t.attrs, t.scratch = slices.Grow(t.Nodes, tags), slices.Grow(t.attrs, tags/2), slices.Grow(t.scratch, min(len(doc)/3, maxSpareText/2))
	b := builder{Tree: t, options: options, layout: layout{buf: t.scratch}}
	b.run()
	t.Text, t.scratch, t.settings = string(b.buf), b.buf[:0], b.set
	return t
}

// Release lets the next Parse use the tree's memory. The strings that it gave stay valid.
func (t *Tree) Release() {
	if cap(t.Nodes) <= maxSpareNodes && cap(t.attrs) <= 2*maxSpareNodes && cap(t.scratch) <= maxSpareText {
		*t = Tree{Nodes: t.Nodes[:0], attrs: t.attrs[:0], scratch: t.scratch, open: t.open[:0]}
		spare.Put(t)
	}
}

// Source returns the document as it was written.
func (t *Tree) Source() string { return t.doc }

// Size returns the length of the document.
func (t *Tree) Size() int { return len(t.doc) }

// Weight returns about how much of the document a node takes up, apart from its children.
func (t *Tree) Weight(id ID) int {
	n := &t.Nodes[id]
	weight := 1 + n.source.to - n.source.from
	if n.attrs.to > n.attrs.from {
		last := t.attrs[n.attrs.to-1]
		weight += max(last.name.to, last.value.to) - t.attrs[n.attrs.from].name.from
	}
	return int(weight)
}

// Children yields a node's children in order.
func (t *Tree) Children(id ID) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		child := id + 1
		for child < t.Nodes[id].End && yield(child) {
			child = t.Nodes[child].End
		}
	}
}

// Holds reports whether inner is outer or lies within it.
func (t *Tree) Holds(outer, inner ID) bool { return outer <= inner && inner < t.Nodes[outer].End }

// Visible returns a node's laid-out text, at no cost.
func (t *Tree) Visible(id ID) string { return t.Text[t.Nodes[id].From:t.Nodes[id].To] }

// Raw returns what a script or a style holds, as it was written.
func (t *Tree) Raw(id ID) string {
	if id+1 == t.Nodes[id].End {
		return ""
	}
	return t.slice(t.Nodes[id+1].source)
}

// Decoded returns a run of text with its white space as it was written, even if it is hidden.
func (t *Tree) Decoded(id ID) string { return charref.InText(t.slice(t.Nodes[id].source)) }

// Line returns a node's text on one line. A hidden node has that of all but its scripts and styles.
func (t *Tree) Line(id ID) string {
	if !t.Nodes[id].Hidden {
		return OneLine(t.Visible(id))
	}
	var text strings.Builder
	for _, n := range t.Nodes[id:t.Nodes[id].End] {
		if parent := t.Nodes[n.Parent].Tag; n.Tag == Text && parent != Script && parent != Style {
			text.WriteString(charref.InText(t.slice(n.source)))
		} else if n.Tag.IsBlock() {
			text.WriteByte(' ')
		}
	}
	return OneLine(text.String())
}

// Name returns an element's name as it was written.
func (t *Tree) Name(id ID) string { return t.slice(t.Nodes[id].source) }

// Attr returns the decoded value of an element's attribute, whose name is in lower case.
func (t *Tree) Attr(id ID, name string) string {
	value, _ := t.Lookup(id, name)
	return value
}

// Lookup is Attr that also tells an empty attribute from a missing one.
func (t *Tree) Lookup(id ID, name string) (value string, ok bool) {
	own := t.Nodes[id].attrs
	for _, a := range t.attrs[own.from:own.to] {
		if int(a.name.to-a.name.from) == len(name) && equalLower(t.slice(a.name), name) {
			return UnescapeAttr(t.slice(a.value)), true
		}
	}
	return "", false
}

// Attrs yields an element's attributes as they were written, which is quicker than asking for several.
func (t *Tree) Attrs(id ID) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		own := t.Nodes[id].attrs
		for _, a := range t.attrs[own.from:own.to] {
			if !yield(t.slice(a.name), t.slice(a.value)) {
				return
			}
		}
	}
}

// HasWord reports whether a list, such as a rel attribute, holds word in any case.
func HasWord(list, word string) bool {
	for field := range strings.FieldsFuncSeq(list, func(c rune) bool { return c == ',' || c <= ' ' }) {
		if strings.EqualFold(field, word) {
			return true
		}
	}
	return false
}

func (t *Tree) slice(s span) string { return t.doc[s.from:s.to] }

// equalLower reports whether s, in lower case, is lower, which has the same length.
func equalLower(s, lower string) bool {
	for i := range len(lower) {
		if c := s[i]; c != lower[i] && (c < 'A' || c > 'Z' || c|0x20 != lower[i]) {
			return false
		}
	}
	return true
}
