package field

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/shared/tree"
)

// VisibleText returns the text that a reader sees in an element, with its white space collapsed.
// Blocks are parted by a space, or with lines set by a line break. A script or a style is left out
// unless it is the very element that was selected, as JSON-LD is. Unlike a page's own text, it has that
// of hidden elements, since a field may well be in a closed tab.
func VisibleText(element *html.Node, lines bool) string {
	w := textWriter{lines: lines}
	w.children(element, element.DataAtom == atom.Pre)
	return w.out.String()
}

type textWriter struct {
	out   strings.Builder
	lines bool
	// gap is owed before the next character; it is 0 for none.
	gap byte
}

func (w *textWriter) children(n *html.Node, preformatted bool) {
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			w.write(child.Data, preformatted)
		case child.Type == html.ElementNode && !IsUnseen(child.DataAtom):
			gap := gapAround(child.DataAtom)
			if child.PrevSibling != nil && tree.InXML(child) && tree.InXML(child.PrevSibling) { // two values, not one word
				gap = ' '
			}
			w.part(gap)
			w.children(child, preformatted || child.DataAtom == atom.Pre)
			w.part(gap)
		}
	}
}

func (w *textWriter) write(text string, preformatted bool) {
	for text != "" {
		end := len(text)
		if !preformatted || !w.lines {
			end = tidyPrefix(text)
		}
		if end == 0 {
			w.part(' ')
			text = strings.TrimLeftFunc(text, unicode.IsSpace)
			continue
		}
		if w.gap != 0 && w.out.Len() > 0 {
			w.out.WriteByte(w.gap)
		}
		w.gap = 0
		w.out.WriteString(text[:end])
		text = text[end:]
	}
}

// tidyPrefix returns the length of the words that start text with one space between them, which can
// be copied as they are.
func tidyPrefix(text string) (end int) {
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if r > ' ' && r < utf8.RuneSelf || !unicode.IsSpace(r) {
			end = i + size
		} else if r != ' ' || i == 0 || i != end {
			break
		}
		i += size
	}
	return end
}

func (w *textWriter) part(gap byte) {
	switch {
	case gap == '\n' && w.lines:
		w.gap = gap
	case gap != 0 && w.gap == 0:
		w.gap = ' '
	}
}

// IsUnseen reports whether an element shows no text.
func IsUnseen(tag atom.Atom) bool {
	return tag == atom.Script || tag == atom.Style || tag == atom.Template || tag == atom.Noscript || tag == atom.Head || tag == atom.Iframe
}

func gapAround(tag atom.Atom) byte {
	switch tag {
	case atom.Td, atom.Th, atom.Option:
		return ' '
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Br, atom.Caption, atom.Dd, atom.Details,
		atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Form,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hr, atom.Li, atom.Main,
		atom.Nav, atom.Ol, atom.P, atom.Pre, atom.Section, atom.Summary, atom.Table, atom.Tr, atom.Ul:
		return '\n'
	}
	return 0
}
