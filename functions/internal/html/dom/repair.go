package dom

import "strings"

// makeWay ends the elements whose end tags a start tag implies.
func (b *builder) makeWay(tag Tag) {
	if top := b.top(); top.Tag == Head && !tag.is(inHead) || tag == Body && b.opens[Head] > 0 {
		b.endOpen(Head, Head, 0)
	} else if top.Foreign && !top.Tag.is(holdsHTML) && tag.is(line) { // an image that was left open
		for b.top().Foreign && !b.top().Tag.is(holdsHTML) {
			b.popTo(len(b.open) - 1)
		}
	}
	if tag.is(endsP) {
		b.endOpen(P, P, special)
	}
	switch tag {
	case Li:
		b.endOpen(Li, Li, special)
	case Dd, Dt:
		b.endOpen(Dd, Dt, special)
	case Option:
		b.endOpen(Option, Option, special)
	case Optgroup:
		b.endOpen(Option, Option, special)
		b.endOpen(Optgroup, Optgroup, special)
	case A, Button:
		b.close(tag, span{})
	case H1, H2, H3, H4, H5, H6:
		if b.top().Tag.Level() > 0 {
			b.popTo(len(b.open) - 1)
		}
	case Td, Th, Tr, Tbody, Thead, Tfoot:
		b.endTableParts(tag)
	default:
	}
}

// endOpen ends the innermost element with either tag, unless one with the barrier's traits is inside it.
func (b *builder) endOpen(tag, other Tag, barrier trait) {
	if b.opens[tag]+b.opens[other] == 0 {
		return
	}
	for depth := len(b.open) - 1; depth > 0; depth-- {
		switch found := b.open[depth].tag; {
		case found == tag || found == other:
			b.popTo(depth)
			return
		case found.is(barrier) && found != Div && found != P && found != Address:
			return
		}
	}
}

// endTableParts ends all in the innermost table that cannot hold the part which starts.
func (b *builder) endTableParts(tag Tag) {
	for depth := len(b.open) - 1; depth > 0 && b.opens[Table] > 0; depth-- {
		found := b.open[depth].tag
		section := found == Tbody || found == Thead || found == Tfoot
		if found == Table || found == Template || found == Tr && (tag == Td || tag == Th) || section && (tag == Tr || tag == Td || tag == Th) {
			b.popTo(depth + 1)
			return
		}
	}
}

// close handles an end tag.
func (b *builder) close(tag Tag, name span) {
	top := b.open[len(b.open)-1].tag
	switch {
	case tag == Body || tag == HTML: // what follows them is still shown
	case tag == Iframe && b.leaveFrame():
	case b.excess > 0 && name.to > 0 && !top.is(raw|unseen):
		b.excess--
		b.separate(tags[tag].traits)
	case tag == top && tag != Other:
		b.popTo(len(b.open) - 1)
	case b.opens[tag] > 0 || tag.Level() > 0:
		b.closeOuter(tag, name)
	case (tag == P || tag == Br) && !b.top().Hidden:
		b.separate(line)
	}
}

func (b *builder) closeOuter(tag Tag, name span) {
	blocked := false
	for depth := len(b.open) - 1; depth > 0; depth-- {
		found := &b.open[depth]
		switch {
		case !found.ended && (found.tag == tag && (tag != Other || strings.EqualFold(b.Name(found.id), b.slice(name))) || tag.Level() > 0 && found.tag.Level() > 0):
			if found.ended = blocked; !blocked {
				b.popTo(depth)
			}
			return
		case found.tag == Template, tag != Template && found.tag.is(tabular) && (found.tag == Table || !tag.is(tabular)):
			return
		case found.tag.is(special) && (!tag.is(special) && tag != Noscript && tag != SVG || tag == Form):
			blocked = true
		}
	}
}
