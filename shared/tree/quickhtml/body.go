package quickhtml

import (
	"slices"

	"golang.org/x/net/html/atom"
)

func (b *builder) bodyText() {
	text := b.data
	if b.phase > inBody && !isBlank(text) {
		b.phase = inBody
	}
	if top := b.top(); top.FirstChild == nil && top.DataAtom == atom.Pre {
		text = withoutFirstBreak(text)
	}
	if text != "" {
		b.resumeFormatting()
		b.addText(b.top(), text)
	}
}

func (b *builder) bodyStart() {
	if b.tag != atom.Html {
		b.phase = inBody
	}
	switch tag := b.tag; {
	case isFormatting(tag):
		b.startFormatting()
	case isBlock(tag), tag == atom.P:
		b.endParagraph()
		b.start()
	case tag == atom.Li, tag == atom.Dd, tag == atom.Dt:
		b.endListItem()
		b.endParagraph()
		b.start()
	case isHeading(tag):
		if b.endParagraph(); isHeading(b.top().DataAtom) {
			b.pop()
		}
		b.start()
	case isTablePart(tag):
		b.tablePartInContent()
	case isMetadata(tag):
		b.addMetadata()
	default:
		b.otherStart()
	}
}

// otherStart has the tags with a rule of their own, and those with none.
func (b *builder) otherStart() {
	switch b.tag {
	case atom.Area, atom.Br, atom.Embed, atom.Img, atom.Keygen, atom.Wbr:
		b.resumeFormatting()
		b.addEmpty()
	case atom.Param, atom.Source, atom.Track:
		b.addEmpty()
	case atom.Hr:
		if b.endParagraph(); b.inScope(atom.Select) > 0 {
			b.endImplied(0)
		}
		b.addEmpty()
	case atom.Table:
		if !b.quirks {
			b.endParagraph()
		}
		b.start()
	case atom.Form, atom.Input, atom.Button, atom.Select, atom.Option, atom.Optgroup:
		b.controlStart()
	case atom.Textarea, atom.Iframe, atom.Noembed:
		b.addRaw()
	case atom.Noscript:
		if b.scripted {
			b.addRaw()
		} else {
			b.startInline()
		}
	case atom.Object:
		b.startInline()
		b.markFormatting()
	case atom.Template:
		b.start()
		b.markFormatting()
	case atom.Svg:
		b.resumeFormatting()
		b.startInSVG()
	case atom.Html:
		if !b.inTemplate() {
			b.mergeInto(b.open[1])
		}
	case atom.Body:
		if !b.inTemplate() {
			b.mergeInto(b.open[2])
		}
	case atom.Head, atom.Frame:
	case atom.Applet, atom.Frameset, atom.Image, atom.Listing, atom.Marquee, atom.Math, atom.Nobr, atom.Plaintext,
		atom.Rb, atom.Rp, atom.Rt, atom.Rtc, atom.Xmp:
		b.giveUp()
	default:
		b.startInline()
	}
}

func (b *builder) startInline() {
	b.resumeFormatting()
	b.start()
}

func (b *builder) bodyEnd() {
	b.phase = inBody
	switch tag := b.tag; {
	case tag == atom.Template:
		if b.end(tag) {
			b.clearFormatting()
		} else if b.inTemplate() {
			b.giveUp()
		}
	case b.top().DataAtom == atom.Template:
		b.giveUp()
	case isFormatting(tag):
		b.endFormatting()
	case isBlock(tag), tag == atom.Dd, tag == atom.Dt, tag == atom.Button, tag == atom.Select:
		b.end(tag)
	case tag == atom.Li:
		b.end(tag, atom.Ol, atom.Ul)
	case tag == atom.P:
		if !b.endParagraph() {
			b.addElement(tag, b.data, nil)
		}
	case isHeading(tag):
		b.endHeading()
	case isTablePart(tag), tag == atom.Table:
		b.tablePartInContent()
	case tag == atom.Form:
		b.endForm()
	case tag == atom.Br:
		b.resumeFormatting()
		b.addElement(tag, b.data, nil)
	case tag == atom.Object:
		if b.end(tag) {
			b.clearFormatting()
		}
	case tag != atom.Body && tag != atom.Html:
		b.endInline()
	case b.inScope(atom.Body) == 0:
	case tag == atom.Body:
		b.phase = afterBody
	default:
		b.phase = afterHTML
	}
}

func (b *builder) endParagraph() bool { return b.end(atom.P, atom.Button) }

// endListItem ends the item that a new one follows.
func (b *builder) endListItem() {
	for depth, n := range slices.Backward(b.open) {
		switch open := n.DataAtom; {
		case open == b.tag, b.tag != atom.Li && (open == atom.Dd || open == atom.Dt):
			b.open = b.open[:depth]
			return
		case isSpecial(open) && open != atom.Address && open != atom.Div && open != atom.P:
			return
		}
	}
}

// endHeading ends the open heading, whatever its level.
func (b *builder) endHeading() {
	for depth, n := range slices.Backward(b.open) {
		if isHeading(n.DataAtom) {
			b.open = b.open[:depth]
			return
		} else if boundsScope(n.DataAtom) {
			return
		}
	}
}

// endInline ends the current tag's element, unless a special one is open within it.
func (b *builder) endInline() {
	for depth, n := range slices.Backward(b.open) {
		if n.Data == b.data {
			b.open = b.open[:depth]
			return
		} else if isSpecial(n.DataAtom) {
			return
		}
	}
}

// endImplied ends the innermost elements whose end tags may be left out, as far as one of the given tag.
func (b *builder) endImplied(except atom.Atom) {
	for endsUnsaid(b.top().DataAtom) && b.top().DataAtom != except {
		b.pop()
	}
}
