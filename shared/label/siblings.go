package label

// This file judges a label by what stands around it.

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/shared/tree"
)

// maxSiblings is how many nodes on each side of a label are looked at.
const maxSiblings = 32

// ownsNextLine reports whether next, which is below the label n, is its value and not just what comes after a blank.
func ownsNextLine(n, next *html.Node, colon bool) bool {
	switch n.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header:
		return true
	}
	switch next.DataAtom {
	case atom.Ul, atom.Ol, atom.Dl, atom.Table:
		return true
	}
	alike := isBlock(n) && isAlike(n, next)
	if n.Type != html.ElementNode || !colon && !isBold(n) && !isTwin(n, n) {
		return true
	} else if alike && !colon && isBold(next) {
		return false
	}
	if below, beside := siblingValues(n); below+beside > 0 {
		return below >= beside
	}
	return !alike || !colon || isCard(n, next)
}

// siblingValues counts the labels around n, and marked up as it is, by where they have their values.
func siblingValues(n *html.Node) (below, beside int) {
	for _, step := range []func(*html.Node) *html.Node{filledBefore, filledAfter} {
		for i, other := 0, step(n); other != nil && i < maxSiblings; i, other = i+1, step(other) {
			if !isAlike(n, other) || isBlock(n) && !startsWithLabel(other) && !isBold(other) {
				continue
			}
			next := filledAfter(other)
			switch {
			case isBlock(n) && !isOnlyLabel(other):
				beside++
			case next == nil || next == n || startsWithLabel(next), !isBlock(n) && !isLabel(other) && !isTwin(n, other):
			case isBlock(n) || isBlock(next) || next.DataAtom == atom.Br:
				below++
			default:
				beside++
			}
		}
	}
	return below, beside
}

// isOnlyLabel reports whether a block that starts with a label has no more.
func isOnlyLabel(block *html.Node) bool {
	text := textOf(block)
	if text.long || hasColon(text.text) {
		return !text.long
	}
	for n := range block.Descendants() {
		if n.DataAtom == atom.B || n.DataAtom == atom.Strong {
			return textOf(n) == text
		}
	}
	return false
}

// isCard reports whether an element holds just a label and what follows it. Two paragraphs or list items
// may do so by chance, so their element must be one of several.
func isCard(label, next *html.Node) bool {
	card := label.Parent
	if card.DataAtom == atom.Body || filledBefore(label) != nil || filledAfter(next) != nil {
		return false
	}
	return label.DataAtom != atom.P && label.DataAtom != atom.Li || isAlike(card, filledBefore(card)) || isAlike(card, filledAfter(card))
}

// isWithinValue reports whether n, which has no colon, goes on with what began earlier in its line, as a unit does.
// An element may yet be the next label of a line of pairs.
func isWithinValue(n *html.Node) (within bool) {
	if isBlock(n) {
		return false
	}
	before := filledBefore(n)
	for i := 0; before != nil && i < maxSiblings && !isBlock(before) && before.DataAtom != atom.Br; i, before = i+1, filledBefore(before) {
		text := textOf(before).text
		opensValue := hasDigit(text) || isLabel(before) || hasColon(text)
		if i > 0 && !opensValue && isAlike(n, before) {
			return false
		}
		within = within || opensValue || n.Type == html.TextNode && strings.ContainsFunc(text, unicode.IsLetter)
	}
	return within
}

// isAlike reports whether the element a has the name and the class of b, which may be nil.
func isAlike(a, b *html.Node) bool {
	return b != nil && a.Type == html.ElementNode && b.Type == a.Type && a.Data == b.Data && tree.Attr(a, "class") == tree.Attr(b, "class")
}

func filledBefore(n *html.Node) *html.Node {
	return nextFilled(n, func(n *html.Node) *html.Node { return n.PrevSibling })
}

func filledAfter(n *html.Node) *html.Node {
	return nextFilled(n, func(n *html.Node) *html.Node { return n.NextSibling })
}

// nextFilled steps over white space, lone colons and marks.
func nextFilled(n *html.Node, step func(*html.Node) *html.Node) *html.Node {
	for range maxSiblings {
		if n = step(n); n == nil || !isFiller(n) && !isMark(n) {
			return n
		}
	}
	return nil
}
