package quickhtml

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// inTable takes a token that comes between a table's parts.
func (b *builder) inTable() {
	switch top := b.top(); {
	case b.kind == html.TextToken && isBlank(b.data):
		b.addText(top, b.data)
	case b.kind == html.TextToken:
		b.giveUp()
	case top.DataAtom == atom.Colgroup:
		b.inColumnGroup()
	case b.kind == html.EndTagToken:
		b.tableEnd()
	case isTablePart(b.tag):
		b.startTablePart()
	case b.tag == atom.Script, b.tag == atom.Style:
		b.addRaw()
	case b.tag == atom.Input && slices.ContainsFunc(b.attrs, isHiddenType):
		b.addEmpty()
	case b.tag != atom.Form || b.inTemplate():
		b.giveUp()
	case b.form == nil:
		b.form = b.addEmpty()
	}
}

func isHiddenType(a html.Attribute) bool {
	return a.Key == "type" && strings.EqualFold(a.Val, "hidden")
}

func (b *builder) inColumnGroup() {
	switch {
	case b.tag == atom.Template:
		b.giveUp()
	case b.tag != atom.Col:
		b.pop()
		b.inTable()
	case b.kind == html.StartTagToken:
		b.addEmpty()
	}
}

// startTablePart ends and implies parts until the open one can hold the new one.
func (b *builder) startTablePart() {
	isCell := b.tag == atom.Td || b.tag == atom.Th
	if !isCell && b.top().DataAtom == atom.Tr {
		b.pop()
	}
	inRows := isCell || b.tag == atom.Tr
	switch atTable := b.top().DataAtom == atom.Table; {
	case inRows && atTable:
		b.imply(atom.Tbody)
	case !inRows && !atTable:
		b.pop()
	}
	if isCell && b.top().DataAtom != atom.Tr {
		b.imply(atom.Tr)
	}
	if b.tag == atom.Col {
		b.imply(atom.Colgroup)
		b.addEmpty()
	} else if b.start(); isCell || b.tag == atom.Caption {
		b.markFormatting()
	}
}

func (b *builder) tableEnd() {
	switch {
	case isTablePart(b.tag), b.tag == atom.Table:
		b.end(b.tag)
	case b.tag == atom.Form && !b.inTemplate():
		b.form = nil
	case b.tag == atom.P, b.tag == atom.Br, b.tag == atom.Form, b.tag == atom.Template, isFormatting(b.tag) && b.activeFormatting() >= 0:
		b.giveUp()
	}
}

// tablePartInContent takes the tag of a table's part that comes in a cell, in a caption, or in no table.
func (b *builder) tablePartInContent() {
	depth := len(b.open) - 1
	for depth > 0 && !holdsTableContent(b.open[depth].DataAtom) {
		depth--
	}
	if depth == 0 {
		return
	}
	holder := b.open[depth]
	switch {
	case b.kind == html.EndTagToken && b.tag == holder.DataAtom:
		b.open = b.open[:depth]
		b.clearFormatting()
	case holder.DataAtom == atom.Template, holder.DataAtom == atom.Caption:
		b.giveUp()
	case b.kind == html.StartTagToken, b.tag == atom.Table, b.tag == atom.Tr, b.tag == holder.Parent.Parent.DataAtom:
		b.open = b.open[:depth]
		b.clearFormatting()
		b.inTable()
	}
}
