package outline

import (
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// element takes in an element that has text, and reports whether to go on into it.
func (r *reader) element(id dom.ID, n *dom.Node) bool {
	startsLine := n.From >= r.lineEnd
	switch n.Tag {
	case dom.A:
		if !startsLine && n.To == r.lineEnd && isPermalink(r.Text[n.From:n.To]) {
			r.Cuts = append(r.Cuts, Span{n.From, n.To})
			return false
		}
		if href, ok := r.tree.Lookup(id, "href"); ok {
			if r.linkEnd = max(r.linkEnd, n.To); strings.HasPrefix(href, "#") {
				r.anchorEnd = n.To
				if startsLine && isNamedSkipLink(r.tree.Attr(id, "class")) {
					r.skipEnd = n.To
				}
			}
		}
	case dom.B, dom.Strong, dom.Em, dom.I:
		r.stressEnd = max(r.stressEnd, n.To)
	case dom.Code, dom.Tt, dom.Kbd, dom.Samp:
		r.codeEnd = max(r.codeEnd, n.To)
	case dom.Span:
		if !startsLine && n.To <= r.lineEnd && hides(r.tree.Attr(id, "style")) {
			r.Cuts = append(r.Cuts, Span{n.From, n.To})
			return false
		}
	}
	if !n.Tag.IsBlock() && (!startsLine || int(n.To) < len(r.Text) && r.Text[n.To] != '\n') {
		return true
	}
	return r.openBox(id, n)
}

// isPermalink reports whether text is the sign with which manuals link a heading to itself.
func isPermalink(text string) bool {
	return text == "¶" || text == "#" || text == "§" || text == "🔗" || text == "\u200b"
}

// maxNotice is the most text in a noscript that is taken for a plea to turn scripts on.
const maxNotice = 200

func (r *reader) openBox(id dom.ID, n *dom.Node) bool {
	r.closeBoxes(n.From)
	span, uses := Span{n.From, n.To}, len(r.Uses)
	r.shape = 0
	marks, weight := r.describe(id, n.Tag)
	around := r.Boxes[r.box].within
	isComments := r.isCommentForm(id, n, marks)
	if isComments {
		r.disownHeading(n)
	}
	if isComments || r.neverContent(n, marks, around) {
		r.Uses, r.skipped = r.Uses[:uses], r.skipped+n.To-n.From
		return false
	}
	if marks&(isUnseen|isFold) != 0 || r.followsControl() {
		if marks &^= isFold; r.tree.IsFold(id) {
			marks = r.unfold(marks)
		}
	}
	if marks&misleading != 0 && r.isMostOfPage(n) {
		marks &^= misleading
	}
	if marks&(isArticle|isMain) != 0 && around&isDiscussion == 0 {
		marks &^= isDiscussion // as in "comments-open"
	}
	if around&(isQuote|isFigure) != 0 {
		marks &^= isFooter // it names a source
	}
	if n.Tag == dom.Noscript && n.To-n.From < maxNotice {
		marks |= isUnseen
	}
	if marks&namedNote != 0 {
		marks &^= isAside
	}
	if marks&isMain != 0 {
		around &^= namedMenu | namedExtra
	}
	if r.box == 0 || r.Boxes[r.box].Span != span {
		r.Boxes[r.box].children++
		r.Boxes = append(r.Boxes, Box{Span: span, Parent: r.box, first: int32(len(r.Lines)), within: around, shape: r.shape})
		r.box = int32(len(r.Boxes) - 1)
	}
	box := &r.Boxes[r.box]
	box.marks, box.within, box.Weight = box.marks|marks, around|marks, box.Weight+weight
	for i := range r.Uses[uses:] {
		r.Uses[uses+i].At = r.box
	}
	if marks&isCode == 0 && n.Tag != dom.Textarea {
		return true
	}
	// The first line's indentation lies before the element's text.
	for span.From > r.lineEnd && (r.Text[span.From-1] == ' ' || r.Text[span.From-1] == '\t') {
		span.From--
	}
	r.addLine(span)
	r.Lines[len(r.Lines)-1].coded = true
	return false
}

// lookUp returns the entry of a word in the markup of the element being described.
func (r *reader) lookUp(w Word) *entry {
	if r.Record {
		r.Uses = append(r.Uses, Use{Word: w})
	}
	if w >= asTag || r.shape < 1<<16 {
		r.shape = r.shape<<8 + uint32(w*0x9e3779b97f4a7c15>>56) // the tag and the first two words
	}
	return r.lexicon.find(w)
}
