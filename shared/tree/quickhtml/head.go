package quickhtml

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

func (b *builder) doctype() {
	if b.phase > inBody {
		b.giveUp()
	}
	if b.phase != atStart {
		return
	}
	n := b.add(b.Root, html.DoctypeNode, "html")
	if b.phase, b.quirks = beforeHTML, false; b.data == "<!DOCTYPE html>" || b.data == "<!doctype html>" {
		return
	}
	// x/net/html knows the old doctypes. Their one quirk is that a paragraph may hold a table.
	probe, err := html.Parse(strings.NewReader(b.data + "<p><table>"))
	if err != nil {
		b.giveUp()
		return
	}
	paragraph := probe.LastChild.LastChild.FirstChild
	n.Data, n.Attr, b.quirks = probe.FirstChild.Data, probe.FirstChild.Attr, paragraph.FirstChild != nil
}

// advanceTo makes up for the tags of html, head and body that a page has left out before a phase.
func (b *builder) advanceTo(goal phase) {
	for ; b.phase < goal; b.phase++ {
		switch b.phase {
		case beforeHTML:
			b.imply(atom.Html)
		case beforeHead:
			b.imply(atom.Head)
			b.head = b.top()
		case inHead:
			b.open = b.open[:2]
		case afterHead:
			b.imply(atom.Body)
		default:
		}
	}
}

func (b *builder) beforeBody() {
	switch {
	case b.kind == html.StartTagToken:
		b.headStart()
	case b.kind == html.TextToken:
		b.headText()
	case b.tag == atom.Br, b.tag == atom.Body, b.tag == atom.Html:
		b.giveUp()
	case b.tag == b.top().DataAtom && b.tag == atom.Noscript:
		b.pop()
	case b.tag == atom.Head && b.top().DataAtom != atom.Noscript:
		b.advanceTo(afterHead)
	default:
		b.advanceTo(beforeHTML)
	}
}

func (b *builder) headText() {
	blank := skip(b.data, 0, space)
	if blank < len(b.data) && b.top().DataAtom == atom.Noscript {
		b.pop()
	}
	if b.phase >= inHead {
		b.addText(b.top(), b.data[:blank])
	}
	if b.data = b.data[blank:]; b.data != "" {
		b.advanceTo(inBody)
		b.bodyText()
	}
}

func (b *builder) headStart() {
	if b.top().DataAtom == atom.Noscript {
		switch b.tag {
		case atom.Basefont, atom.Bgsound, atom.Link, atom.Meta, atom.Noframes, atom.Style, atom.Html:
		case atom.Head, atom.Noscript:
			return
		default:
			b.pop()
		}
	}
	switch {
	case b.tag == atom.Html && b.phase <= beforeHTML:
		b.start()
		b.phase = beforeHead
	case b.tag == atom.Html:
		b.mergeInto(b.open[1])
	case b.tag == atom.Head:
		if b.advanceTo(beforeHead); b.phase == beforeHead {
			b.start()
			b.head, b.phase = b.top(), inHead
		}
	case b.tag == atom.Body:
		b.advanceTo(afterHead)
		b.start()
		b.phase = inBody
	case b.tag == atom.Template:
		b.giveUp()
	case b.tag == atom.Noscript && b.phase <= inHead:
		if b.advanceTo(inHead); b.scripted {
			b.addRaw()
		} else {
			b.start()
		}
	case isMetadata(b.tag) && b.phase == afterHead:
		b.push(b.head)
		b.addMetadata()
		b.pop()
	case isMetadata(b.tag):
		b.advanceTo(inHead)
		b.addMetadata()
	default:
		b.advanceTo(inBody)
		b.bodyStart()
	}
}

func (b *builder) addMetadata() {
	if b.tag == atom.Script || b.tag == atom.Style || b.tag == atom.Title || b.tag == atom.Noframes {
		b.addRaw()
	} else {
		b.addEmpty()
	}
}

// mergeInto gives html or body the new attributes of a second start tag.
func (b *builder) mergeInto(n *html.Node) {
	for _, a := range b.attrs {
		if !hasAttr(n.Attr, a.Key) {
			n.Attr = append(n.Attr, a)
		}
	}
	if len(n.Attr) > maxAttrs {
		b.giveUp()
	}
}
