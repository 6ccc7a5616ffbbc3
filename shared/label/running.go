package label

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// separators part one "Label: value" from the next.
const separators = "|;,·•\n，；、"

// span is where a text has a label, with its colon.
type span struct{ from, to int }

// inText adds the values of the label where it is only a part of the text n, as in "Label: value".
func (s *search) inText(n *html.Node) {
	text, pre := n.Data, isPreformatted(n)
	at, ok := firstLabel(text, s.key)
	for ok {
		matches := at.to-at.from <= maxLabelBytes && keyOf(text[at.from:at.to]) == s.key
		text = text[at.to:]
		at, ok = nextLabel(text, false)
		if !matches {
			continue
		}
		value, ended := text, ok
		if ok {
			value = text[:at.from]
		}
		if before, _, found := strings.Cut(value, "\n"); pre && found {
			value, ended = before, true
		}
		nodes := []*html.Node{textNode(value)}
		if ended {
			nodes = withoutSeparator(nodes, ok)
		} else if next := n.NextSibling; next != nil {
			nodes = append(nodes, line(next, n)...)
		}
		s.marked.add(holder(nodes))
	}
}

// colonIn returns the first colon in text that may close a label: not a time's, nor a URL's.
func colonIn(text string) (span, bool) {
	for from := 0; ; {
		i := strings.IndexAny(text[from:], colons)
		if i < 0 {
			return span{}, false
		}
		i += from
		_, size := utf8.DecodeRuneInString(text[i:])
		from = i + size
		inNumber := i > 0 && from < len(text) && text[i-1]-'0' < 10 && text[from]-'0' < 10
		if !inNumber && !strings.HasPrefix(text[from:], "//") {
			return span{i, from}, true
		}
	}
}

// firstLabel returns the first label in a text. It starts with the text if that makes it key, or else with its clause.
func firstLabel(text, key string) (span, bool) {
	colon, ok := colonIn(text)
	if !ok || (shortText{}).plus(text[:colon.from]).is(key) {
		return span{0, colon.to}, ok
	}
	return span{clauseStart(text[:colon.from]), colon.to}, true
}

// clauseStart returns the place after the last separator in text, or 0.
func clauseStart(text string) (start int) {
	text = strings.TrimRightFunc(text, unicode.IsSpace)
	if i := strings.LastIndexAny(text, separators); i >= 0 {
		_, size := utf8.DecodeRuneInString(text[i:])
		start = i + size
	}
	for _, gap := range []string{". ", " - ", " – ", " — ", " / ", "  ", "\t", "\u00a0\u00a0", " \u00a0", "。"} {
		if i := strings.LastIndex(text, gap); i >= 0 {
			start = max(start, i+len(gap))
		}
	}
	return start
}

// nextLabel returns the label that ends the value with which text begins, or which has begun before it.
func nextLabel(text string, begun bool) (span, bool) {
	const maxWords = 5
	for from := 0; ; {
		colon, ok := colonIn(text[from:])
		if !ok {
			return span{}, false
		}
		before, to := text[from:from+colon.from], from+colon.to
		start := clauseStart(before)
		words := len(strings.Fields(before[start:]))
		if (start > 0 || begun && from == 0) && words > 0 && words <= maxWords && (start > 0 || words <= 2) &&
			(strings.TrimSpace(before[:start]) != "" || begun || strings.Contains(before[:start], "\n")) {
			return span{from + start, to}, true
		}
		if start, ok := capitalStart(before, text[to:]); ok {
			return span{from + start, to}, true
		}
		from = to
	}
}

// joiners come before a capital inside a title.
var joiners = []string{"a", "an", "and", "at", "for", "in", "of", "on", "the", "to", "de", "la", "le", "der", "die", "das", "und"}

// capitalStart returns where a label begins that only its capital parts from the value before it, as in
// "red Size: L". A title with a subtitle, which has capitals all around its colon, is left whole.
func capitalStart(before, after string) (int, bool) {
	const maxWords = 3
	rest := strings.TrimRightFunc(before, unicode.IsSpace)
	for range maxWords {
		i := strings.LastIndexByte(rest, ' ')
		if i < 0 {
			break
		}
		word := rest[i+1:]
		if rest = strings.TrimRightFunc(rest[:i], unicode.IsSpace); rest == "" {
			break
		}
		if isCapital(word) {
			previous := rest[strings.LastIndexByte(rest, ' ')+1:]
			inTitle := isCapital(previous) || slices.Contains(joiners, previous)
			return i + 1, !inTitle || !isCapital(strings.TrimLeftFunc(after, unicode.IsSpace))
		}
	}
	return 0, false
}

func isCapital(word string) bool {
	c, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(c)
}
