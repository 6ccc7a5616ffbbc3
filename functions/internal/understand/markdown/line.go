package markdown

import (
	"strings"
	"unicode"
)

// line gathers inline content. It is written once it is whole, since whether a delimiter works
// depends on what follows it.
type line struct {
	pieces []piece
	// text holds that of all the pieces.
	text []byte
	// spaced is set if a space is due before the next piece.
	spaced bool
}

// piece is a run of text in one setting, or an image with its description as text.
type piece struct {
	setting
	from, to int
	image    string
	spaced   bool
	// formula is set if the text is Markdown already.
	formula bool
}

func (l *line) addText(text string, s setting) {
	// A delimiter does not work next to any kind of space, so none is left at a piece's ends.
	rest := strings.TrimLeftFunc(text, unicode.IsSpace)
	words := strings.TrimRightFunc(rest, unicode.IsSpace)
	l.spaced = l.spaced || len(rest) < len(text)
	if words == "" {
		return
	}
	if last := len(l.pieces) - 1; last >= 0 && l.pieces[last].joins(s, l.spaced) {
		if l.spaced {
			l.text = append(l.text, ' ')
		}
		l.text = append(l.text, words...)
		l.pieces[last].to = len(l.text)
	} else {
		l.add(piece{setting: s}, words)
	}
	l.spaced = len(words) < len(rest)
}

// joins reports whether text goes on with the piece. Code that touches code always does, or their
// backticks might run together.
func (p *piece) joins(s setting, spaced bool) bool {
	return p.image == "" && !p.formula && p.link == s.link && p.code == s.code && (p.marks == s.marks || s.code && !spaced)
}

func (l *line) add(p piece, text string) {
	p.from, p.spaced = len(l.text), l.spaced && len(l.pieces) > 0
	l.text = append(l.text, text...)
	p.to = len(l.text)
	l.pieces = append(l.pieces, p)
}

// take returns the line as Markdown, and empties it.
func (l *line) take() string {
	if len(l.pieces) == 0 {
		return ""
	}
	w := inline{text: string(l.text), out: make([]byte, 0, len(l.text)+len(l.text)/4)}
	w.write(l.pieces, 0, space)
	l.pieces, l.text = l.pieces[:0], l.text[:0]
	return string(w.out)
}
