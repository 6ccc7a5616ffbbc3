package locate

// This file finds the words that name an element for a reader: labels and headers.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/elem"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/tree"
	"github.com/trawl/trawl/shared/workflow"
)

// BareLabel is the least cost of words that nothing shows to be a label. They may be the value before.
const BareLabel = 4.2

const (
	costLabel = 0.6
	// costLikelyLabel is for words that are only styled as a label, or are the first of a pair among other pairs.
	costLikelyLabel = 1.8
	maxLabelWords   = 6
	maxBareWords    = 3
	maxHeaderRows   = 3
)

// wording is a text that may be a label.
type wording struct {
	text string
	// cost is lower the more its markup shows that it is one.
	cost float64
}

// Labels returns the labels and headers that name a node, or the value that follows a label within it.
// Those that markup or a colon shows to be labels come first. A nil scope is the page.
func Labels(doc *workflow.Document, scope, node *html.Node) (labels []string) {
	scope = cmp.Or(scope, doc.Root)
	for _, l := range labelsOf(doc, scope, node) {
		if slices.ContainsFunc(find(doc, config.Field{Label: l.text}, scope), func(value *html.Node) bool { return isValue(value, node) }) {
			labels = append(labels, l.text)
		}
	}
	return labels
}

// labelsOf returns the texts that may be a node's labels, untried.
func labelsOf(doc *workflow.Document, scope, node *html.Node) []wording {
	if doc.IsXML {
		return nil
	}
	var marked, bare []wording
	seen := map[string]bool{}
	for _, l := range wordsAround(scope, node) {
		l.text = strings.TrimSpace(strings.TrimRight(l.text, ":：* "))
		if seen[l.text] || !strings.ContainsFunc(l.text, unicode.IsLetter) && l.cost > costLabel || l.text == "" ||
			len(strings.Fields(l.text)) > maxLabelWords || strings.Contains(l.text, "${") {
			continue
		}
		seen[l.text] = true
		if l.cost < BareLabel {
			marked = append(marked, l)
		} else {
			bare = append(bare, l)
		}
	}
	return append(marked, bare...)
}

// isValue reports whether what a label found is the node, or near enough. A value that is no element of its own is a copy.
func isValue(value, node *html.Node) bool {
	if value.Parent != nil {
		return elem.Holds(value, node) || elem.Holds(node, value)
	}
	found, own := elem.Text(value), elem.Text(node)
	return found != "" && own != "" && (strings.Contains(own, found) || strings.Contains(found, own))
}

// wordsAround returns what stands at a node's start, before it and above it.
func wordsAround(scope, node *html.Node) (all []wording) {
	if first := filled(node.FirstChild, nextOf); first != nil {
		if words, _, ok := strings.Cut(strings.ReplaceAll(briefText(first), "：", ":"), ":"); ok {
			all = append(all, wording{words, costLabel})
		} else if isLabelElement(first) && filled(first.NextSibling, nextOf) != nil {
			all = append(all, wording{briefText(first), BareLabel})
		}
	}
	for up, n := 0, node; up < 4 && n != scope && n.Parent != nil; up, n = up+1, n.Parent {
		before := filled(n.PrevSibling, previousOf)
		for i := 0; i < maxSiblings && before != nil && n.Data == "dd" && before.Data == "dd"; i++ {
			before = filled(before.PrevSibling, previousOf)
		}
		if before != nil && len(all) < 2 {
			text := briefText(before)
			if cost := labelCost(scope, before, n); cost < BareLabel || len(strings.Fields(text)) <= maxBareWords && !strings.ContainsFunc(text, unicode.IsDigit) {
				all = append(all, wording{text, cost})
			}
		}
		if elem.IsCell(n) {
			return append(headersOf(n), all...)
		}
	}
	return all
}

// labelCost judges what stands before a value as its label.
func labelCost(scope, before, value *html.Node) float64 {
	text := briefText(before)
	switch {
	case strings.HasSuffix(text, ":"), strings.HasSuffix(text, "："):
		return costLabel
	case elem.IsCell(value) && value.Parent == scope: // the cell before is another of the item's values
		return BareLabel
	case isPair(value), before.Type == html.ElementNode && slices.Contains([]string{"dt", "th", "label"}, before.Data):
		return costLabel
	case isLabelElement(before):
		return costLikelyLabel
	}
	return BareLabel
}

func isLabelElement(n *html.Node) bool {
	if n.Type != html.ElementNode {
		return false
	}
	return slices.Contains([]string{"dt", "th", "label", "b", "strong"}, n.Data) ||
		slices.ContainsFunc(Words(tree.Attr(n, "class")), func(word string) bool { return word == "label" || word == "key" || word == "term" })
}

func inCellOrDefinition(n *html.Node) bool {
	for up := 0; up < 4 && n != nil; up, n = up+1, n.Parent {
		if elem.IsCell(n) || n.Data == "dd" {
			return true
		}
	}
	return false
}

func isPair(n *html.Node) bool { return elem.IsCell(n) && len(firstElements(n.Parent)) == 2 }

func nextOf(n *html.Node) *html.Node     { return n.NextSibling }
func previousOf(n *html.Node) *html.Node { return n.PrevSibling }

// filled returns n, or the first node from it that is no white space, comment, line break or lone colon.
func filled(n *html.Node, move func(*html.Node) *html.Node) *html.Node {
	for i := 0; n != nil && i < maxSiblings; i, n = i+1, move(n) {
		if n.Type == html.ElementNode && n.Data != "br" || n.Type == html.TextNode && strings.Trim(strings.TrimSpace(n.Data), ":：") != "" {
			return n
		}
	}
	return nil
}

// headersOf returns the texts at the top of a cell's column, and beside it, since spans from above may have moved either.
func headersOf(cell *html.Node) (all []wording) {
	table := cell.Parent
	for table != nil && table.Data != "table" {
		table = table.Parent
	}
	if table == nil {
		return nil
	}
	column := 0
	for _, n := range firstElements(cell.Parent) {
		if n == cell {
			break
		}
		column += span(n)
	}
	var rows []*html.Node
	for _, group := range firstElements(table) {
		rows = append(rows, firstElements(group)...)
	}
	var above string
	var moved []wording
	for i, row := range rows[:min(len(rows), maxHeaderRows)] {
		if row == cell.Parent {
			break
		}
		at := 0
		for _, header := range firstElements(row) {
			text, marked := briefText(header), header.Data == "th" || row.Parent.Data == "thead"
			switch covers := at <= column && column < at+span(header); {
			case !marked && (i > 0 || isPair(cell)):
			case covers:
				all = append([]wording{{text, costLabel}, {strings.TrimSpace(above + " " + text), costLabel}}, all...)
				above = text
			case marked && at >= column-2 && at <= column+2:
				moved = append(moved, wording{text, costLabel})
			}
			at += span(header)
		}
	}
	return append(all, moved...)
}

func span(cell *html.Node) int {
	count, _ := strconv.Atoi(tree.Attr(cell, "colspan"))
	return min(max(count, 1), 1000)
}

// labelled returns the labels of the first target.
func (w *writer) labelled() (all []Candidate) {
	for i, l := range labelsOf(w.doc, w.scope, w.targets[0]) {
		cost := l.cost
		if cost == BareLabel && w.isPaired(w.targets[0], l.text) {
			cost = costLikelyLabel
		}
		if w.many { // a label gives a list only as several cells or definitions
			if cost++; !inCellOrDefinition(w.targets[0]) {
				cost += costLikelyLabel
			}
		}
		all = append(all, Candidate{Field: config.Field{Label: l.text}, Cost: cost + 0.05*float64(i)})
	}
	return all
}

// isPaired reports whether a node and a label make up one of several like lines, as in a table made of divs.
func (w *writer) isPaired(n *html.Node, label string) bool {
	for up := 0; up < 3 && w.inside(n.Parent); up, n = up+1, n.Parent {
		line := n.Parent
		if pair := firstElements(line); len(pair) == 2 && briefText(pair[0]) == label {
			return slices.ContainsFunc(firstElements(line.Parent), func(other *html.Node) bool {
				return other != line && other.Data == line.Data && tree.Attr(other, "class") == tree.Attr(line, "class") && len(firstElements(other)) == 2
			})
		}
	}
	return false
}
