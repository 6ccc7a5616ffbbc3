package outline

import (
	"slices"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// maxCommentForm is the most text that a form for comments has, with its notices.
const maxCommentForm = 1000

// isCommentForm reports whether an element is a small form with an empty box to write in, or is named for holding one.
func (r *reader) isCommentForm(id dom.ID, n *dom.Node, marks Mark) bool {
	if n.Tag != dom.Form && marks&namedRespond == 0 || n.To-n.From > maxCommentForm || r.keepAll {
		return false
	}
	const reach = 300
	found := false
	for at := id; at < min(n.End, id+reach); at++ {
		switch inner := &r.tree.Nodes[at]; inner.Tag {
		case dom.H1, dom.Main, dom.Article, dom.Pre:
			return false
		case dom.Textarea:
			found = found || inner.From == inner.To
		}
	}
	return found
}

// disownHeading makes a part of a form the lesser heading that comes right before it, such as "Leave a reply".
func (r *reader) disownHeading(form *dom.Node) {
	if len(r.Lines) == 0 || form.From > r.lineEnd+1 {
		return
	}
	if box := &r.Boxes[r.Lines[len(r.Lines)-1].Box]; box.marks&(isHeading|isH1) == isHeading {
		box.marks, box.within = box.marks|isControl|isForm, box.within|isControl|isForm
	}
}

func isNamedSkipLink(class string) bool {
	return strings.Contains(class, "skip") || strings.Contains(class, "jump-link")
}

// dropSkipLinks drops the short lines that only lead a keyboard past the menus, unless they are all there is.
func (p *Page) dropSkipLinks() {
	isSkipLink := func(l *Line) bool {
		if l.anchored == 0 || l.linked > l.anchored || l.size > 2*label || l.size-l.anchored > label/2 || p.Boxes[l.Box].within&isHeading != 0 {
			return false
		}
		start := p.Text[l.From:min(l.To, l.From+int32(len("skip to")))]
		return l.skips || strings.EqualFold(start, "skip to") || strings.EqualFold(start, "jump to")
	}
	if !slices.ContainsFunc(p.Lines, func(l Line) bool { return l.Kept && !isSkipLink(&l) }) {
		return
	}
	for i := range p.Lines {
		if l := &p.Lines[i]; l.Kept && isSkipLink(l) {
			l.Kept = false
		}
	}
}

// dropCopies drops the sentences that another part of the page has said already, as carousels, quoted
// posts and layouts for two sizes of screen do. Data and answers may repeat themselves.
func (p *Page) dropCopies() {
	const shortest = 50
	containers := map[string]int32{}
	for i := range p.Lines {
		l := &p.Lines[i]
		if !l.Kept || l.size < shortest || l.coded || p.Boxes[l.Box].within&(isRow|isDefinitions|isFold) != 0 {
			continue
		}
		if container, isCopy := containers[p.text(l)]; isCopy {
			l.Kept = container == p.container(l)
		} else {
			containers[p.text(l)] = p.container(l)
		}
	}
}

// dropCards drops the links from a product's page to other products.
func (p *Page) dropCards() {
	for i := range p.Lines {
		if l := &p.Lines[i]; l.linked-l.anchored > l.size/2 && p.Boxes[l.Box].within&(isRow|isDefinitions) == 0 {
			l.Kept = false
		}
	}
}
