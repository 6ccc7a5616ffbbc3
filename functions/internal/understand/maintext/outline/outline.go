// Package outline cuts a page's text into lines, and the boxes that hold them, and chooses the lines
// that are content. It has all that extraction shares with the program that fits its model.
//
// Sizes are in bytes and never in words, so that a language without spaces counts in full.
package outline

// Span is a part of the tree's text.
type Span struct{ From, To int32 }

func (s Span) holds(l *Line) bool { return s.From <= l.From && l.From < s.To }

// Line is a line of the tree's text, or a whole preformatted block. It is kept or dropped as one.
type Line struct {
	Span
	// Box is the innermost that holds it.
	Box int32
	// Weight is how far its first words speak for content.
	Weight int32
	Kept   bool

	// size and separators are as measure gives them.
	size, separators int32
	opening          opening
	// kind is as kindOf gives it.
	kind uint8
	// skips is set if it starts with a link that is named for skipping to a part of the page.
	skips bool
	// coded is set if any of it is marked up as code.
	coded bool
	// These count the bytes in links, in links within the page, and in bold or italics.
	linked, anchored, stressed int32
	// images counts those since the line before began.
	images int32
}

// Box is an element that holds whole lines, together with the wrappers that hold nothing else.
// Box 0 is the document. A box comes after its parent.
type Box struct {
	Span
	Parent int32
	// Weight is how far its tags and names speak for content.
	Weight int32

	// It holds Lines[first:end].
	first, end int32
	children   int32
	// within has its own marks and those of all that holds it.
	marks, within Mark
	// shape is alike for boxes with the same tags and names.
	shape uint32
}

// Use is a word met in a box's markup or in a line's text.
type Use struct {
	Word Word
	// At is the box or the line.
	At int32
}

// Page is the outline of one page. It can be used for one page after another.
type Page struct {
	Text  string
	Lines []Line
	Boxes []Box
	// Cuts are the parts of lines that are never content, in order.
	Cuts []Span
	// Uses is filled only if Record is set.
	Uses   []Use
	Record bool

	// skipped counts the bytes of navigation, footers and banners, which have no lines.
	skipped int32
	scratch
}
