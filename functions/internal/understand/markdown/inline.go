package markdown

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// mark is a set of the things that may enclose a run of pieces.
type mark uint8

const (
	struck mark = 1 << iota
	strong
	emphasis
	linked

	delimited = struck | strong | emphasis
)

var delimiters = [...]string{struck: "~~", strong: "**", emphasis: "*"}

// flank is the kind of character next to a delimiter, which decides whether that opens or closes.
type flank uint8

const (
	space flank = iota
	punctuation
	letter
	// closer is the end of another delimiter, with which a new one would merge.
	closer
)

func flankOf(c rune, _ int) flank {
	if unicode.IsPunct(c) || unicode.IsSymbol(c) {
		return punctuation
	}
	return letter
}

// inline writes one line's pieces. Emphasis that a parser would not read as such is left out.
type inline struct {
	text string
	out  []byte
	// before is what the next delimiter would follow.
	before flank
	// nested is set within delimiters.
	nested bool
}

// write writes pieces for which the marks in done have been dealt with, and which after follows.
func (w *inline) write(pieces []piece, done mark, after flank) {
	for i := 0; i < len(pieces); {
		if i > 0 && pieces[i].spaced {
			w.out, w.before = append(w.out, ' '), space
		}
		m, n := longestRun(pieces[i:], done)
		run, next := pieces[i:i+n], after
		if i += n; i < len(pieces) {
			if next = space; !pieces[i].spaced {
				next, _ = w.ends(&pieces[i], done|delimited)
			}
		}
		switch m {
		case 0:
			w.piece(&run[0])
		case linked:
			w.link(run, done|m)
		default:
			w.delimit(run, m, done|m, next)
		}
	}
}

// longestRun returns the mark of the first piece that most of the next ones share, and how many have it.
func longestRun(pieces []piece, done mark) (longest mark, length int) {
	first := &pieces[0]
	for m := struck; m <= linked; m <<= 1 {
		n := 0
		for m&done == 0 && n < len(pieces) && pieces[n].all()&m != 0 && (m != linked || pieces[n].link == first.link) {
			n++
		}
		if n > length {
			longest, length = m, n
		}
	}
	return longest, max(length, 1)
}

func (p *piece) all() mark {
	if p.link != "" {
		return p.marks | linked
	}
	return p.marks
}

// ends returns what a piece starts and ends with, when all but the marks in done are written.
func (w *inline) ends(p *piece, done mark) (first, last flank) {
	if w.isCode(p) || p.formula || p.image != "" || p.all()&^done != 0 {
		return punctuation, punctuation
	}
	text := w.text[p.from:p.to]
	return flankOf(utf8.DecodeRuneInString(text)), flankOf(utf8.DecodeLastRuneInString(text))
}

func (w *inline) delimit(run []piece, m, done mark, after flank) {
	alone := !w.nested
	for i := range run {
		alone = alone && run[i].marks&^done == 0
	}
	first, _ := w.ends(&run[0], done)
	_, last := w.ends(&run[len(run)-1], done)
	// Some parsers take even an escaped tilde for a part of the next run.
	end := &run[len(run)-1]
	meetsTilde := bytes.HasSuffix(w.out, []byte("~")) || strings.HasSuffix(w.text[end.from:end.to], "~")
	if m == struck && meetsTilde || !holds(w.before, first, alone) || !holds(after, last, alone) {
		w.write(run, done, after)
		return
	}
	nested := w.nested
	w.out, w.before, w.nested = append(w.out, delimiters[m]...), space, true
	w.write(run, done, space)
	w.out, w.before, w.nested = append(w.out, delimiters[m]...), closer, nested
}

// holds reports whether a delimiter faces inwards. One that faces both ways is safe only when it is
// alone, with no other pair around or within its own.
func holds(outside, inside flank, alone bool) bool {
	return outside == space || outside == punctuation && inside == letter || alone && outside == inside
}

func (w *inline) link(run []piece, done mark) {
	if last := len(w.out) - 1; last >= 0 && w.out[last] == '!' { // or it would be an image
		w.out = append(w.out[:last], `\!`...)
	}
	w.out, w.before = append(w.out, '['), punctuation
	w.write(run, done, punctuation)
	w.out, w.before = appendTarget(w.out, run[0].link), punctuation
}

func (w *inline) piece(p *piece) {
	switch text := w.text[p.from:p.to]; {
	case p.image != "":
		w.out = appendTarget(appendEscaped(append(w.out, "!["...), text), p.image)
	case p.formula:
		w.out = append(w.out, text...)
	case w.isCode(p):
		w.out = appendCode(w.out, text)
	default:
		w.out = appendEscaped(w.out, text)
	}
	_, w.before = w.ends(p, delimited|linked)
}

// isCode leaves out the code that would make its link a definition, as in "[`a]: b`](c)".
func (w *inline) isCode(p *piece) bool {
	return p.code && (p.link == "" || !strings.Contains(w.text[p.from:p.to], "]:"))
}
