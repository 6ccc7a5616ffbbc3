package quickhtml

import (
	"slices"

	"golang.org/x/net/html/atom"
)

// controlStart starts a form, or a control that may end another.
func (b *builder) controlStart() {
	switch b.tag {
	case atom.Form:
		if b.inTemplate() {
			b.giveUp()
		} else if b.form == nil {
			b.endParagraph()
			b.start()
			b.form = b.top()
		}
	case atom.Input:
		b.end(atom.Select)
		b.resumeFormatting()
		b.addEmpty()
	case atom.Button:
		b.end(atom.Button)
		b.startInline()
	case atom.Select:
		if !b.end(atom.Select) {
			b.startInline()
		}
	default:
		b.endOption()
		b.startInline()
	}
}

// endOption comes before an option or a group of them.
func (b *builder) endOption() {
	switch inSelect := b.inScope(atom.Select) > 0; {
	case inSelect && b.tag == atom.Option:
		b.endImplied(atom.Optgroup)
	case inSelect:
		b.endImplied(0)
	case b.top().DataAtom == atom.Option:
		b.pop()
	}
}

// endForm leaves open what is open within the form.
func (b *builder) endForm() {
	if b.inTemplate() {
		b.giveUp()
	} else if depth := b.inScope(atom.Form); depth > 0 && b.open[depth] == b.form {
		b.endImplied(0)
		b.open = slices.Delete(b.open, depth, depth+1)
	}
	b.form = nil
}
