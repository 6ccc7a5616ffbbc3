package obstacle

import (
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

const (
	// maxElements is more than any obstacle's content has.
	maxElements = 3000
	// usualElements is about how many are read before a real page's text passes the limit.
	usualElements = 128
)

// reader makes an outline of a tree. It reads hidden elements too, since a gate is often hidden
// until a script shows it, but not those that a browser found hidden.
type reader struct {
	outline
	limit int
	words strings.Builder
	// folded is room for one run of text.
	folded []byte
	// pending is where in words the unfinished sentence starts, and holder the element that it starts in.
	pending, holder int
}

// readOutline gives up on a page with more than limit bytes of content.
func readOutline(tree *dom.Tree, limit int) (*outline, bool) {
	r := &reader{outline: outline{tree: tree}, limit: limit}
	r.elements = make([]element, 1, 1+min(len(tree.Nodes)/3, usualElements))
	r.words.Grow(min(len(tree.Text), limit) + 2)
	r.words.WriteByte(' ')
	if r.readChildren(dom.Root, 0, false); r.isTooLong() {
		return nil, false
	}
	r.endSentence()
	r.text, r.elements[0].end = r.words.String(), r.words.Len()
	for id := range tree.Nodes {
		if s, ok := scriptAt(tree, dom.ID(id)); ok {
			r.scripts = append(r.scripts, s)
		}
	}
	return &r.outline, true
}

func (r *reader) isTooLong() bool {
	return r.words.Len()+len(r.noscript) > r.limit || len(r.elements) > maxElements
}

// readChildren adds what a node holds to the outline's element at the index parent.
func (r *reader) readChildren(node dom.ID, parent int, inSection bool) {
	for id := range r.tree.Children(node) {
		if r.isTooLong() {
			return
		}
		switch tag := r.tree.Nodes[id].Tag; {
		case tag == dom.Text:
			r.readText(r.tree.Decoded(id), parent)
		case tag == dom.HTML, tag == dom.Head, tag == dom.Body:
			r.readChildren(id, parent, inSection)
		case tag == dom.Title:
			r.rawTitle = r.tree.Line(id)
			r.title = fold(r.rawTitle)
		case tag == dom.Noscript:
			r.readNoscript(id)
		case tag == dom.Meta:
			r.refresh = r.refresh || r.attr(id, "http-equiv") == "refresh"
		case !isNeverContent(tag) && !r.tree.StyledAway(id) && !r.isSiteWide(id, inSection):
			r.readElement(id, parent, inSection)
		}
	}
}

func (r *reader) readElement(id dom.ID, parent int, inSection bool) {
	e, index := r.describe(id), len(r.elements)
	if !isInline(e.tag) {
		r.endSentence()
		defer r.endSentence()
	}
	e.parent, e.start = parent, r.words.Len()-1
	r.elements = append(r.elements, e)
	r.readChildren(id, index, inSection || isSection(e.tag) || e.floats())
	r.elements[index].end = r.words.Len()
	r.elements[parent].media += r.elements[index].media
	r.elements[parent].fields += r.elements[index].fields
}

func (r *reader) readNoscript(node dom.ID) {
	for id := range r.tree.Children(node) {
		if tag := r.tree.Nodes[id].Tag; tag == dom.Text && !r.isTooLong() {
			r.noscript += strings.TrimSuffix(fold(r.tree.Decoded(id)), " ")
		} else if !isNeverContent(tag) && tag != dom.Nav {
			r.readNoscript(id)
		}
	}
}

func (r *reader) readText(text string, holder int) {
	for text != "" {
		if r.words.Len()-1 == r.pending {
			r.holder = holder
		}
		stop := strings.IndexAny(text, ".?!")
		if stop < 0 {
			r.write(text)
			return
		}
		r.write(text[:stop])
		if text = text[stop+1:]; text == "" || text[0] <= ' ' {
			r.endSentence()
		}
	}
}

func (r *reader) write(text string) {
	r.folded = appendFolded(append(r.folded[:0], ' '), text)
	r.words.Write(r.folded[1:])
}

func (r *reader) endSentence() {
	if end := r.words.Len() - 1; end > r.pending {
		r.sentences = append(r.sentences, sentence{r.holder, r.words.String()[r.pending:]})
		r.pending = end
	}
}
