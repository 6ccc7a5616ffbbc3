// Package tree parses HTML and XML into one kind of tree, so that the same selectors read both.
package tree

import (
	"bytes"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/shared/tree/quickhtml"
)

// minQuick is the least text for quickhtml. A feed may hold thousands of fragments, and each would leave most of a block of nodes unused.
const minQuick = 4 << 10

// HTML builds the standard's tree of UTF-8 text, as a browser with or without scripts would.
// A fragment's bare rows and cells, whose tags the standard drops, are put in a table.
func HTML(text []byte, scripted bool) (*html.Node, error) {
	root, _, err := BorrowHTML(text, scripted)
	return root, err
}

// BorrowHTML is HTML for a tree that is soon done with. After release, other pages use its nodes, though not its strings.
func BorrowHTML(text []byte, scripted bool) (root *html.Node, release func(), err error) {
	if at, ok := firstBareRow(text); ok {
		text = slices.Concat(text[:at], []byte("<table>"), text[at:])
	}
	return parseHTML(text, scripted)
}

// StandardHTML is HTML with no repair of a fragment. It refuses a text whose tree would be huge.
func StandardHTML(text []byte, scripted bool) (*html.Node, error) {
	root, _, err := parseHTML(text, scripted)
	return root, err
}

func parseHTML(text []byte, scripted bool) (root *html.Node, release func(), err error) {
	if len(text) >= minQuick {
		if quick := quickhtml.Parse(string(text), scripted); quick != nil {
			return quick.Root, quick.Release, nil
		}
	}
	root, err = parseWithin(text, scripted, maxTreeBytes)
	return root, func() {}, err
}

// firstBareRow returns where a fragment has a part of a table before any table.
func firstBareRow(text []byte) (at int, ok bool) {
	tokens := html.NewTokenizer(bytes.NewReader(text))
	for templates := 0; ; {
		kind := tokens.Next()
		size := len(tokens.Raw())
		switch kind {
		case html.ErrorToken, html.DoctypeToken:
			return 0, false
		case html.EndTagToken:
			if name, _ := tokens.TagName(); atom.Lookup(name) == atom.Template {
				templates = max(templates-1, 0)
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			switch name, _ := tokens.TagName(); atom.Lookup(name) {
			case atom.Html, atom.Head, atom.Body, atom.Table:
				return 0, false
			case atom.Template: // it may hold rows as they are
				templates++
			case atom.Tr, atom.Td, atom.Th, atom.Tbody, atom.Thead, atom.Tfoot, atom.Caption, atom.Colgroup:
				if templates == 0 {
					return at, true
				}
			}
		}
		at += size
	}
}
