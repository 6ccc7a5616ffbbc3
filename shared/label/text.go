package label

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/unicode/norm"

	"github.com/trawl/trawl/shared/tree"
)

const (
	// A label has at most this many bytes, and nodes.
	maxLabelBytes = 400
	maxLabelNodes = 64

	colons = ":："
	// marks stand around a label and are no part of it.
	marks = colons + "*＊†‡¹²³⁴⁵⁶⁷⁸⁹⁰▲▼△▽▴▾▵▿↑↓↕⇅⇵⬆⬇⬍⇧⇩⏶⏷ⓘ•\ufe0e\ufe0f"
)

var footnote = regexp.MustCompile(`\[(?:\d{1,3}|[a-z]|(?:note|nb|n)\d{1,3}|edit)\]`)

// Same reports whether two texts are one label.
func Same(a, b string) bool { return keyOf(a) == keyOf(b) }

// keyOf returns what two spellings of one label have in common.
func keyOf(text string) string {
	key := strings.Map(func(c rune) rune {
		switch {
		case unicode.IsSpace(c), c > unicode.MaxASCII && unicode.In(c, unicode.Cf, unicode.Co):
			return -1
		case c == '’':
			return '\''
		}
		return unicode.ToLower(unicode.ToUpper(c))
	}, text)
	if strings.Contains(key, "[") {
		key = footnote.ReplaceAllString(key, "")
	}
	return norm.NFKC.String(strings.Trim(key, marks))
}

// shortText is a node's text, if that is short enough for a label.
type shortText struct {
	text string
	long bool
}

func (t shortText) plus(text string) shortText {
	return t.join(shortText{text: strings.TrimSpace(text)})
}

func (t shortText) join(next shortText) shortText {
	if t.long || next.long || len(t.text)+len(next.text) > maxLabelBytes {
		return shortText{long: true}
	}
	return shortText{text: t.text + next.text}
}

func (t shortText) is(key string) bool { return t.text != "" && keyOf(t.text) == key }

func (t shortText) isBlank() bool { return t.text == "" && !t.long }

// textOf returns n's text without white space between its parts, in bounded time.
func textOf(n *html.Node) (text shortText) {
	room := maxLabelNodes
	var add func(*html.Node)
	add = func(n *html.Node) {
		if room--; room < 0 {
			text = shortText{long: true}
		} else if n.Type == html.TextNode {
			text = text.plus(n.Data)
		}
		for child := n.FirstChild; child != nil && !text.long; child = child.NextSibling {
			if !isUnread(child) && !isMark(child) {
				add(child)
			} else if room--; room < 0 {
				text = shortText{long: true}
			}
		}
	}
	add(n)
	return text
}

// hasColon reports whether a colon closes text.
func hasColon(text string) bool {
	text = strings.TrimRightFunc(text, func(c rune) bool { return unicode.IsSpace(c) || c == '*' })
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// isUnread reports whether n holds no words that could be a label.
func isUnread(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Head, atom.Script, atom.Style, atom.Template, atom.Svg, atom.Select, atom.Textarea:
		return true
	case atom.Noscript: // a parser may leave its markup as text
		return n.FirstChild != nil && n.FirstChild.Type == html.TextNode && strings.Contains(n.FirstChild.Data, "<")
	}
	return n.Type == html.CommentNode || n.Type == html.DoctypeNode
}

// isMark reports whether n is a footnote's mark, an icon or a control for sorting.
func isMark(n *html.Node) bool {
	if n.DataAtom == atom.Sup { // but not the 2 of "(km2)"
		next := n.NextSibling
		return next == nil || next.Type != html.TextNode || keyOf(next.Data) == ""
	}
	if n.Type != html.ElementNode || len(n.Attr) == 0 {
		return false
	}
	class := tree.Attr(n, "class")
	return tree.Attr(n, "aria-hidden") == "true" || slices.ContainsFunc(markClasses, func(c string) bool { return strings.Contains(class, c) })
}

var markClasses = []string{"sortoptions", "sort-icon", "sort-indicator", "material-icons", "material-symbols"}
