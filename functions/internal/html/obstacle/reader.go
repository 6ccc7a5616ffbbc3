package obstacle

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/functions/internal/html/markup"
)

// maxElements is more than any obstacle's content has.
const maxElements = 3000

// zone says where an element's text goes.
type zone int

const (
	content zone = iota
	aside        // nowhere
	inTitle
	inNoscript
	inScript
)

type frame struct {
	name string
	zone zone
	// element is the frame's own if owns is set, and else the nearest around it.
	element int
	owns    bool
	// scoped says that a header or footer here is a part's and not the page's.
	scoped bool
}

type reader struct {
	outline
	scan  *markup.Scanner
	words strings.Builder
	// pending is where in words the unfinished sentence starts, and holder the element that it starts in.
	pending, holder int
	stack           []frame
	// open counts the stack's frames by name, so that a stray end tag costs no search.
	open map[string]int
}

// readOutline gives up on a page with more than limit bytes of content.
func readOutline(doc []byte, limit int) (*outline, bool) {
	r := &reader{scan: markup.NewScanner(doc), open: map[string]int{}, stack: []frame{{owns: true}}}
	r.elements = []element{{}}
	r.words.WriteByte(' ')
	for r.words.Len()+len(r.noscript) <= limit && len(r.elements) <= maxElements {
		switch kind := r.scan.Next(); kind {
		case html.ErrorToken:
			for len(r.stack) > 0 {
				r.pop()
			}
			r.endSentence()
			r.text = r.words.String()
			return &r.outline, true
		case html.TextToken:
			r.readText()
		case html.StartTagToken, html.SelfClosingTagToken:
			r.push(kind == html.SelfClosingTagToken)
		case html.EndTagToken:
			for name, open := r.scan.Name(), r.open[string(r.scan.Name())]; open > 0 && r.open[string(name)] == open; {
				r.pop()
			}
		case html.CommentToken, html.DoctypeToken:
		}
	}
	return nil, false
}

func (r *reader) top() frame { return r.stack[len(r.stack)-1] }

func (r *reader) push(selfClosing bool) {
	tag := atom.Lookup(r.scan.Name())
	if tag == atom.Html || tag == atom.Head || tag == atom.Body {
		return
	}
	outer := r.top()
	f := frame{name: tag.String(), zone: r.zoneOf(tag, outer), element: outer.element, scoped: outer.scoped}
	if tag == 0 {
		f.name = string(r.scan.Name())
	}
	if f.zone == content {
		if !isInline(tag) {
			r.endSentence()
		}
		e := r.describe(tag)
		e.parent, e.start = outer.element, r.words.Len()-1
		f.element, f.owns = len(r.elements), true
		f.scoped = f.scoped || isSection(tag) || e.floats()
		r.elements = append(r.elements, e)
	}
	r.stack = append(r.stack, f)
	r.open[f.name]++
	if isVoid(tag) || selfClosing && (tag == atom.Svg || f.zone == aside) {
		r.pop()
	}
}

func (r *reader) pop() {
	f := r.top()
	r.stack = r.stack[:len(r.stack)-1]
	r.open[f.name]--
	if !f.owns {
		return
	}
	e := &r.elements[f.element]
	e.end = r.words.Len()
	if !isInline(e.tag) {
		r.endSentence()
	}
	if f.element > 0 {
		r.elements[e.parent].media += e.media
		r.elements[e.parent].fields += e.fields
	}
}

func (r *reader) readText() {
	switch r.top().zone {
	case inTitle:
		r.title = fold(string(r.scan.Text()))
	case inNoscript:
		r.noscript += strings.TrimSuffix(fold(string(r.scan.Text())), " ")
	case inScript:
		r.scripts[len(r.scripts)-1].code = string(r.scan.Raw())
	case content:
		for text := r.scan.Text(); len(bytes.TrimSpace(text)) > 0; {
			stop := bytes.IndexAny(text, ".?!")
			if stop < 0 {
				r.write(text)
				return
			}
			r.write(text[:stop])
			if text = text[stop+1:]; len(text) == 0 || markup.IsSpace(text[0]) {
				r.endSentence()
			}
		}
	case aside:
	}
}

func (r *reader) write(text []byte) {
	if r.words.Len()-1 == r.pending {
		r.holder = r.top().element
	}
	r.words.WriteString(fold(string(text))[1:])
}

func (r *reader) endSentence() {
	if end := r.words.Len() - 1; end > r.pending {
		r.sentences = append(r.sentences, sentence{r.holder, r.words.String()[r.pending:]})
		r.pending = end
	}
}
