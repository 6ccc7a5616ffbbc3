package workflow

import (
	"html"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// longestReference is that of a character reference that is worth decoding here.
const longestReference = 16

// glyphs yields the characters that a reader sees in HTML or plain text, each with its place there.
// It passes over tags, white space and characters of no width.
func glyphs(text string) iter.Seq2[rune, [2]int] {
	return func(yield func(rune, [2]int) bool) {
		lastClose := strings.LastIndexByte(text, '>')
		for at := 0; at < len(text); {
			r, size := utf8.DecodeRuneInString(text[at:])
			switch {
			case r == '<' && at < lastClose && opensTag(text[at+1]):
				r, size = ' ', strings.IndexByte(text[at:], '>')+1
			case r == '&':
				if end := strings.IndexByte(text[at:min(at+longestReference, len(text))], ';'); end > 0 {
					decoded := html.UnescapeString(text[at : at+end+1])
					if one, n := utf8.DecodeRuneInString(decoded); n == len(decoded) {
						r, size = one, end+1
					}
				}
			}
			if !isBlank(r) && !yield(r, [2]int{at, at + size}) {
				return
			}
			at += size
		}
	}
}

func opensTag(c byte) bool { return c == '/' || c == '!' || 'a' <= c|0x20 && c|0x20 <= 'z' }

func isBlank(r rune) bool {
	return r <= ' ' || r >= utf8.RuneSelf && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r))
}

// squeeze returns a text's glyphs with nothing between them.
func squeeze(text string) string {
	out := make([]byte, 0, len(text)/2)
	for r := range glyphs(text) {
		out = utf8.AppendRune(out, r)
	}
	return string(out)
}

// replaceSplit puts mark in the place of each run of glyphs that spells want and is accepted. The
// tags within a run stay, after the mark.
func replaceSplit(text, want, mark string, accept func(from, to int) bool) string {
	var (
		out  strings.Builder
		done int
		// rest is the squeezed text from the next glyph on.
		rest = squeeze(text)
		run  [][2]int
	)
	length := utf8.RuneCountInString(want)
	for r, place := range glyphs(text) {
		if len(run) > 0 || strings.HasPrefix(rest, want) {
			run = append(run, place)
		}
		if rest = rest[utf8.RuneLen(r):]; len(run) < length {
			continue
		}
		if accept(run[0][0], place[1]) {
			out.WriteString(text[done:run[0][0]] + mark)
			for i := 1; i < len(run); i++ {
				if between := text[run[i-1][1]:run[i][0]]; strings.Contains(between, "<") {
					out.WriteString(between)
				}
			}
			done = place[1]
		}
		run = run[:0]
	}
	return out.String() + text[done:]
}
