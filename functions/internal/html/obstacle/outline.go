package obstacle

import (
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// outline is the content of a short page: what is left without its head, its navigation and footer,
// and the choices of its menus.
type outline struct {
	tree     *dom.Tree
	rawTitle string
	// title, text and noscript are folded.
	title, text, noscript string
	// elements are in document order, so a parent comes before its children. The first is the page.
	elements  []element
	sentences []sentence
	scripts   []script
	// personal is set by a field of a login, sign-up or contact form.
	personal bool
	refresh  bool
}

type element struct {
	node   dom.ID
	parent int
	tag    dom.Tag
	// custom is set if HTML has no such tag.
	custom bool
	// id and names are in lower case. names also holds the class, the role and a custom element's tag.
	id, names string
	// start and end bound its words in the outline's text, with a space on either side.
	start, end int
	// media weighs the images and players in it, and fields counts its form controls.
	media, fields int
	// control is set if it can be clicked, and value is the folded label of one that has no text.
	control bool
	value   string
	birth   bool
}

// sentence is folded text, up to a full stop or the end of a block.
type sentence struct {
	// element holds its first word.
	element int
	text    string
}

func (o *outline) textOf(e element) string { return o.text[e.start:e.end] }

func (o *outline) has(test func(element) bool) bool {
	for _, e := range o.elements[1:] {
		if test(e) {
			return true
		}
	}
	return false
}

func (e element) named(parts ...string) bool { return mentions(e.names, parts...) }

// floats reports whether e is by its name laid over a page.
func (e element) floats() bool {
	return e.tag == dom.Dialog || e.named("dialog", "modal", "overlay", "popup", "banner", "cookie", "consent", "gate")
}

// size is the length of folded text without its outer spaces.
func size(text string) int { return len(strings.TrimSpace(text)) }
