package page

import (
	"bytes"

	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/functions/internal/markup"
)

// gap is what separates two pieces of text. Of several in a row, the widest is written.
type gap uint8

const (
	noGap gap = iota
	wordGap
	lineGap
)

// textBuilder lays out text. A gap is written only once text follows it.
type textBuilder struct {
	buf     []byte
	pending gap
}

func (t *textBuilder) separate(g gap) { t.pending = max(t.pending, g) }

// write adds text, collapsing its white space and dropping NULs.
func (t *textBuilder) write(text []byte) {
	for i := 0; i < len(text); {
		if c := text[i]; c <= ' ' {
			if markup.IsSpace(c) {
				t.separate(wordGap)
			}
			i++
			continue
		}
		// Words with single spaces between them are copied as one run.
		start := i
		for i < len(text) && (text[i] > ' ' || text[i] == ' ' && i+1 < len(text) && text[i+1] > ' ') {
			i++
		}
		t.writeGap()
		t.buf = append(t.buf, text[start:i]...)
	}
}

// writeVerbatim adds preformatted text.
func (t *textBuilder) writeVerbatim(text []byte) {
	if t.pending == lineGap {
		text = bytes.TrimPrefix(text, []byte("\n")) // the line break after <pre> is not content
	}
	t.writeGap()
	for piece := range bytes.SplitSeq(text, []byte{0}) {
		t.buf = append(t.buf, piece...)
	}
}

func (t *textBuilder) writeGap() {
	if t.pending != noGap && len(t.buf) > 0 && t.buf[len(t.buf)-1] != '\n' {
		if t.pending == lineGap {
			t.buf = append(t.buf, '\n')
		} else {
			t.buf = append(t.buf, ' ')
		}
	}
	t.pending = noGap
}

func (t *textBuilder) String() string { return string(bytes.TrimRight(t.buf, markup.Space)) }

// oneLine returns text with all its white space collapsed.
func oneLine(text []byte) string {
	t := textBuilder{buf: make([]byte, 0, len(text))}
	t.write(text)
	return string(t.buf)
}

// gapAround follows the default style sheet of browsers.
func gapAround(tag atom.Atom) gap {
	switch tag {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Br, atom.Caption, atom.Center,
		atom.Dd, atom.Details, atom.Dialog, atom.Dir, atom.Div, atom.Dl, atom.Dt, atom.Fieldset,
		atom.Figcaption, atom.Figure, atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5,
		atom.H6, atom.Header, atom.Hgroup, atom.Hr, atom.Legend, atom.Li, atom.Listing, atom.Main, atom.Menu,
		atom.Nav, atom.Ol, atom.Optgroup, atom.Option, atom.P, atom.Plaintext, atom.Pre, atom.Search,
		atom.Section, atom.Summary, atom.Table, atom.Textarea, atom.Tr, atom.Ul, atom.Xmp:
		return lineGap
	case atom.Td, atom.Th, atom.Button, atom.Select, atom.Input, atom.Img, atom.Svg, atom.Iframe:
		return wordGap
	default:
		return noGap
	}
}
