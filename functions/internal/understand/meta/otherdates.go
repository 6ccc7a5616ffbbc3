package meta

// This file tells the dates that a page speaks of from its own.

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

func saysPublished(text string) bool {
	return containsAny(strings.ToLower(text), "publi", "posted", "written", "veröffentlicht", "terbit", "diposting")
}

var events = []string{"founded", "established", "born", "died", "opened", "built", "deadline", "expires", "starts", "ends", "received", "accepted"}

// namesEvent reports whether a label is that of something which happened to the page's subject.
func namesEvent(label string) bool {
	return len(label) < 20 && slices.Contains(events, strings.ToLower(strings.Trim(label, " :")))
}

// isProse reports whether a line is a sentence of the story, and no note on when it came out.
func isProse(line string) bool {
	const leastWords = 3 // that begin in lower case
	if last, _ := utf8.DecodeLastRuneInString(line); len(line) <= maxByline && !strings.ContainsRune(".!?。]", last) {
		return false
	}
	line = line[:min(len(line), maxName)]
	_, signed := cutBy(line)
	words := strings.Fields(line)
	opening := strings.ToLower(strings.Join(words[:min(len(words), 2)], " "))
	if signed && signature(line) != "" || saysPublished(opening) || containsAny(line, "Published", "Posted") ||
		slices.Contains([]string{"this entry", "this post", "this article", "this story"}, opening) {
		return false
	}
	lower := 0
	for _, word := range words {
		if first, _ := utf8.DecodeRuneInString(word); unicode.IsLower(first) {
			lower++
		}
	}
	return lower >= leastWords || strings.Contains(line, "。")
}

// lineAround returns the line of the tree's text that a node is in, or as much as is near.
func (r *reader) lineAround(n *dom.Node) string {
	text := r.tree.Text
	from := max(0, int(n.From)-maxName)
	line, _, _ := strings.Cut(text[from+strings.LastIndexByte(text[from:n.From], '\n')+1:min(int(n.To)+maxName, len(text))], "\n")
	return line
}

// nodeAt returns the innermost node that has the given place in the tree's text.
func (r *reader) nodeAt(at int32) (found dom.ID) {
	nodes := r.tree.Nodes
	for id := dom.Root + 1; id < nodes[found].End; {
		if n := &nodes[id]; n.From <= at && at < n.To {
			found, id = id, id+1
		} else {
			id = n.End
		}
	}
	return found
}

// isFact reports whether a node is in an infobox, a table of data, or a definition with another label than publication.
func (r *reader) isFact(id dom.ID) bool {
	nodes, label := r.tree.Nodes, ""
	for ; id != dom.Root && (r.Headline == dom.Root || !r.tree.Holds(id, r.Headline)); id = nodes[id].Parent {
		n := &nodes[id]
		if class := r.tree.Attr(id, "class"); n.Tag != dom.Body && containsAny(strings.ToLower(class[:min(len(class), maxName)]), "infobox", "factbox", "fact-box", "factfile") {
			return true
		}
		switch n.Tag {
		case dom.Dd:
			if term := r.before(id); nodes[term].Tag == dom.Dt && !isOwnLabel(r.tree.Visible(term)) {
				return true
			}
		case dom.Td, dom.Th:
			if cell := r.before(id); cell != id && n.To-n.From <= maxByline {
				label = r.tree.Visible(cell)
			}
		case dom.Table:
			return r.isDataTable(id, label)
		default:
		}
	}
	return false
}

// isOwnLabel reports whether a term may introduce the page's own date.
func isOwnLabel(term string) bool {
	term = strings.ToLower(strings.Trim(term[:min(len(term), maxByline)], " :"))
	return saysPublished(term) || slices.Contains([]string{"", "date", "datum", "fecha", "created", "details"}, term)
}

// isDataTable tells a table of facts from one that lays out a byline. label is the cell before the date's.
func (r *reader) isDataTable(table dom.ID, label string) bool {
	const reach, bylineRows = 200, 3
	rows, headed := 0, false
	for _, n := range r.tree.Nodes[table:min(table+reach, r.tree.Nodes[table].End)] {
		if headed = headed || n.Tag == dom.Th; n.Tag == dom.Tr {
			rows++
		}
	}
	label = label[:min(len(label), maxByline)]
	if signature(label) != "" || saysPublished(label) && rows <= bylineRows {
		return false
	}
	return headed || rows > 1 && label != ""
}

// before returns a node's last earlier sibling, or the node itself if it is the first.
func (r *reader) before(id dom.ID) dom.ID {
	parent, sibling := r.tree.Nodes[id].Parent, id-1
	if sibling == parent {
		return id
	}
	for r.tree.Nodes[sibling].Parent != parent {
		sibling = r.tree.Nodes[sibling].Parent
	}
	return sibling
}
